#!/usr/bin/env bash
# Scores the generated cases on a job with planted faults, and holds each report's first failure to
# the line that its fault breaks. `go test` does the same for the job in internal/batch/testdata.
if [ ! -d ../shared/batch/orders ]; then
  echo "../shared is absent: testvet batch is not scored on its planted faults"
  exit 0
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat >"$work/testvet" <<SCRIPT
#!/bin/sh
exec "$TESTVET" "\$@" >"$work/\${JOB_FAULT:-correct}.txt"
SCRIPT
chmod +x "$work/testvet"
# The job starts 3,500 times, and the system's Python starts several times as fast as a version manager's.
python=$(PATH=/usr/bin:$PATH command -v python3)
ln -s "$python" "$work/python3"
PATH=$work:$PATH TESTVET=$work/testvet ../shared/tools/score-batch ../shared/batch/orders

while read -r fault line; do
  first=$(grep -m1 -o '^SPEC\.md:[0-9]*' "$work/$fault.txt")
  [ "$first" = "SPEC.md:$line" ] || { cat "$work/$fault.txt"; echo "$fault: $first, want line $line"; exit 1; }
done <<'LINES'
chokes-on-bom 11
partial-store 16
drops-tail 18
loose-pattern 30
length-in-bytes 32
blank-customer 32
quote-in-sql 32
quantity-max 34
price-min 35
leap-day 36
rule-boundary 52
pair 55
ships-cancelled 62
places-twice 62
LINES
echo "each report points at the line that its fault breaks"
