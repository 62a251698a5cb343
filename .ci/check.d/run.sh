#!/usr/bin/env bash
# Runs the real runners on the labelled sample projects, and scores the classification.
needs_shared projects
shared=$(cd ../shared && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset SAMPLE_SHOP_REGION

# copy_of PROJECT prints the path of a fresh, writable copy.
copy_of() {
  local copy
  copy=$(mktemp -d "$work/XXXXXX") && cp -R "$shared/projects/$1/." "$copy" && chmod -R u+w "$copy" && echo "$copy"
}

# score PROJECT EXPECTED [ARGUMENT...] runs a fresh copy, whose tests must fail.
score() {
  local project=$1 expected=$2 copy status=0
  shift 2
  copy=$(copy_of "$project")
  [ ! -f "$copy/package.json" ] || ln -s "$TOOLS/npm/runners/node_modules" "$copy/node_modules"
  (cd "$copy" && "$TESTVET" run --yes --keep-going --format json --output "$copy.json" "$@" 2>"$copy.log") || status=$?
  [ "$status" = 1 ] || { cat "$copy.log"; echo "$project: exit code $status, want 1"; return 1; }
  printf '%s %s: ' "$project" "$expected"
  "$shared/tools/score-run" "$copy.json" "$copy/$expected"
}

score go expected.json -- -timeout=2s
score vitest expected.json
score jest expected.json
score phpunit expected.json
score phpunit expected-invalid.json tests/Invalid
score playwright expected.json
score playwright expected-setup.json -- -c playwright.setup.config.ts
SAMPLE_TEST_DIR=e2e-invalid score playwright expected-invalid.json

# recorded PROJECT REPORT... scores what a project's recorded reports read as.
recorded() {
  local project=$1 copy
  shift
  copy=$(copy_of "$project")
  (cd "$copy" && "$TESTVET" run --format json --output "$copy.json" --from "${@/#/$shared/reports/$project/}" 2>/dev/null) || true
  printf '%s, recorded: ' "$project"
  "$shared/tools/score-run" "$copy.json" "$copy/expected.json"
}

recorded vitest {unit,integration}.{json,xml}
recorded jest {unit,integration}.json
recorded phpunit {unit,integration}.xml
recorded playwright e2e.json
recorded playwright e2e.xml

# Other projects' JUnit reports give the listed numbers of tests, failures, skips and retries.
awk -F'\t' '$1 ~ /xml$/ && $6 > 0 { print $1, $6, $7, $8, $9 }' "$shared/reports/public/SOURCES.tsv" | while read -r report want; do
  got=$(cd "$work" && { "$TESTVET" run --format json --from "$shared/reports/public/$report" || true; } | python3 -c '
import json, sys
run = json.load(sys.stdin)
print(len(run["tests"]), *(run["summary"][count] for count in ("failed", "skipped", "retried")))')
  [ "$got" = "$want" ] || { echo "$report reads as $got, want $want"; exit 1; }
done

# Every recorded report is understood. Those without an executed test are no pass, but still read.
find "$shared/reports" -type f ! -name '*.tsv' ! -name '*.txt' | while read -r report; do
  rm -f "$work/read.json"
  (cd "$work" && "$TESTVET" run --from "$report" --format json --output read.json 2>/dev/null) || true
  if [ ! -s "$work/read.json" ] || grep -q 'cannot read the report' "$work/read.json"; then
    echo "$report was not read"
    exit 1
  fi
done
