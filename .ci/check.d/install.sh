# Installs testvet in each documented way, outside the checkout, and lints a sample with it.
work=$(mktemp -d)
modules=$(go env GOMODCACHE)
cleanup() {
  local fetched=("$modules"/github.com/testvet/testvet@v0.0.0-*)
  chmod -R u+w "$work" "${fetched[@]}" 2>/dev/null || true
  rm -rf "$work" "${fetched[@]}"
}
trap cleanup EXIT

# The working tree as a repository of its own, so that uncommitted changes are checked too.
commit_all() { git -C "$1" init -q && git -C "$1" add -A && git -C "$1" -c user.name=ci -c user.email=ci@example.com commit -qm snapshot; }
mkdir "$work/source"
git ls-files -coz --exclude-standard | tar --null --ignore-failed-read -T - -cf - | tar -C "$work/source" -xf -
commit_all "$work/source"
cp -R testdata/hosts/sample "$work/sample"
commit_all "$work/sample"

# finds_both COMMAND... checks that a command fails the sample for its Go and TypeScript waits.
finds_both() {
  local output status=0
  output=$(cd "$work/sample" && TESTVET_CACHE=$(mktemp -d -p "$work") "$@" 2>&1) || status=$?
  if [ "$status" != 1 ] || [[ $output != *kettle_test.go:11:* || $output != *kettle.test.ts:7:* ]]; then
    printf '%s exited with %s:\n%s\n' "$*" "$status" "$output" >&2
    return 1
  fi
}

echo "-- the release archive"
.ci/release 0.0.1-ci "$work/dist"
(cd "$work/dist" && sha256sum --check checksums.txt)
tar -C "$work" -xzf "$work"/dist/testvet_*.tar.gz
unpacked=$(echo "$work"/testvet_0.0.1-ci_*)
for program in testvet testvet-go; do
  layout=$(readelf --program-headers --section-headers "$unpacked/$program")
  [[ $layout != *INTERP* ]] || { echo "$program is not static" >&2; exit 1; }
  [[ $layout != *.symtab* ]] || { echo "$program is not stripped" >&2; exit 1; }
done
[[ $("$unpacked/testvet" --version) == *v0.0.1-ci ]]
finds_both "$unpacked/testvet"

echo "-- the npm package"
(cd "$work/sample" && echo '{"private": true}' >package.json &&
  npm install --save-dev --offline --ignore-scripts --no-audit --no-fund --loglevel=error "$work"/dist/testvet-0.0.1-ci.tgz)
finds_both npx --no-install testvet

echo "-- the GitLab job of the manual"
finds_both bash -c "$(sed -n 's/^ *- \(npx .*gitlab:.*\)/\1/p' docs/ci.md)"
grep -q '"check_name": *"flaky/fixed-wait"' "$work/sample/$(sed -n 's/^ *codequality: //p' docs/ci.md)"

echo "-- go install from a git URL"
GOBIN=$work/gobin GOPRIVATE=github.com/testvet GONOSUMDB=github.com/testvet GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 \
  GIT_CONFIG_KEY_0="url.file://$work/source.insteadOf" GIT_CONFIG_VALUE_0=https://github.com/testvet/testvet \
  go install "github.com/testvet/testvet/cmd/testvet@$(git -C "$work/source" rev-parse HEAD)"
finds_both "$work/gobin/testvet"

echo "-- pre-commit"
export PRE_COMMIT_HOME=$work/pre-commit GOMODCACHE=$modules
pre-commit validate-manifest .pre-commit-hooks.yaml
finds_both pre-commit try-repo "$work/source" testvet --all-files
PATH=$unpacked:$PATH finds_both pre-commit try-repo "$work/source" testvet-system --all-files
