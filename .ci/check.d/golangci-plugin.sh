# Builds golangci-lint from .custom-gcl.yml, and runs it with .golangci.example.yml on a sample.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# `golangci-lint custom` clones its own repository. It gets a local one, made from the same
# release as the Go module proxy serves it, so that CI needs no other host.
version=$(sed -n 's/^version: *//p' .custom-gcl.yml)
(cd "$work" && go mod download "github.com/golangci/golangci-lint/v2@$version")
cp -R --no-preserve=mode "$(go env GOMODCACHE)/github.com/golangci/golangci-lint/v2@$version" "$work/upstream"
(cd "$work/upstream" && git init -q && git add -f go.mod go.sum cmd internal jsonschema pkg test &&
  git -c user.name=ci -c user.email=ci@example.com commit -qm "$version" && git tag "$version")
# Its 100 linters are compiled for one short run, so without optimisation; std comes from the build cache.
GOFLAGS="$(go env GOFLAGS) '-gcflags=all=-N -l -dwarf=false' -gcflags=std=" \
  GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/upstream.insteadOf" \
  GIT_CONFIG_VALUE_0=https://github.com/golangci/golangci-lint.git \
  golangci-lint custom --destination "$work"

cp -R testdata/hosts/golangci "$work/sample"
cp .golangci.example.yml "$work/sample/.golangci.yml"
cd "$work/sample"
export GOLANGCI_LINT_CACHE=$work/cache
status=0
"$work/custom-gcl" run --allow-parallel-runners --enable nolintlint --output.text.path "$work/found" --output.text.print-issued-lines=false || status=$?
cat "$work/found"
[ "$status" = 1 ]
diff <(grep -n '// want ' ./*_test.go | sed -E 's|^(\./)?||; s|:.*// want | |' | sort) \
  <(sed -E 's|^[^:]*:([0-9]+):[0-9]+: ([^:]+): .* \(testvet\)$|\1 \2|' "$work/found" | sort)

echo "-- a mistyped setting is refused"
sed -i 's|design/duplicate-name|design/duplicte-name|' .golangci.yml
if "$work/custom-gcl" run --allow-parallel-runners 2>"$work/refusal"; then exit 1; fi
grep 'design/duplicte-name' "$work/refusal"
