# Validates the golden SARIF logs, and what the binary writes for the rules' fixtures, against the OASIS schema.
schema=$PWD/../shared/sarif-schema-2.1.0.json
needs_shared sarif-schema-2.1.0.json
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
"$TESTVET" lint --preset all --fail-on never --format sarif --output "$logs/fixtures.sarif" testdata/rules
grep -q '"fixes"' "$logs/fixtures.sarif"
grep -q '"relatedLocations"' "$logs/fixtures.sarif"
TESTVET_SARIF_SCHEMA=$schema TESTVET_SARIF_LOGS=$logs go test -count=1 -run TestLogsMatchTheSchema ./sarif
