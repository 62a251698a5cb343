# shellcheck shell=bash
# Installs testvet in each documented way, outside the checkout, and lints a sample with it.
source .ci/platforms/lib.sh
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

# follow_manual HEADING runs the commands under a heading of the manual in the sample, of which the last lints.
follow_manual() {
  local commands
  commands=$(sed -n "/^## $1\$/,/^\`\`\`\$/p" docs/install.md | sed "1,/^\`\`\`sh/d; \$d; s/1\.0\.0/$version/")
  finds_both bash -ec "$commands"
}

echo "-- the release archive"
(cd "$dist" && sha256sum --check --quiet checksums.txt)
unpacked=$(unpack linux_amd64)
for program in testvet testvet-go; do
  layout=$(readelf --program-headers --section-headers "$unpacked/$program")
  [[ $layout != *INTERP* ]] || { echo "$program is not static" >&2; exit 1; }
  [[ $layout != *.symtab* ]] || { echo "$program is not stripped" >&2; exit 1; }
done
[[ $("$unpacked/testvet" --version) == *v$version ]]
finds_both "$unpacked/testvet"

echo "-- the Composer package"
mkdir "$work/sample/tools"
cp "$dist"/testvet-composer-* "$work/sample/tools/"
echo '{"repositories": {"packagist.org": false}}' >"$work/sample/composer.json"
COMPOSER_HOME=$work/composer COMPOSER_ALLOW_SUPERUSER=1 COMPOSER_NO_INTERACTION=1 COMPOSER_DISABLE_NETWORK=1 follow_manual "With Composer"
finds_both php -d disable_functions=pcntl_exec vendor/bin/testvet

echo "-- the npm package"
cp "$dist"/*.tgz "$work/sample/"
echo '{"private": true}' >"$work/sample/package.json"
npm_config_offline=true npm_config_cache=$work/npm npm_config_audit=false follow_manual "With npm"
[ "$(ls "$work/sample/node_modules/@testvet")" = linux-x64 ]
grep -q '"node_modules/@testvet/darwin-arm64"' "$work/sample/package-lock.json"

echo "-- the VS Code extension, which finds that package"
unzip -q -d "$work/vsix" "$dist/testvet-$version.vsix"
NODE_PATH=$TOOLS/npm/vscode/node_modules node .ci/packages/vscode/check/drive.js "$work/vsix/extension" "$work/sample"

echo "-- the GitLab job of the manual"
finds_both bash -c "$(sed -n 's/^ *- \(npx .*gitlab:.*\)/\1/p' docs/ci.md)"
grep -q '"check_name": *"flaky/fixed-wait"' "$work/sample/$(sed -n 's/^ *codequality: //p' docs/ci.md)"

echo "-- the Homebrew formula and the workflow"
ruby -wc "$dist/testvet.rb"
diff <(awk -F'"' '/^ *url / { sub(".*/", "", $2); name = $2 } /^ *sha256 / { print $2 "  " name }' "$dist/testvet.rb" | sort) \
  <(grep ' testvet_.*\.tar\.gz$' "$dist/checksums.txt" | sort)
actionlint .github/workflows/release.yml

echo "-- go install from a git URL"
GOBIN=$work/gobin GOPRIVATE=github.com/testvet GONOSUMDB=github.com/testvet GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 \
  GIT_CONFIG_KEY_0="url.file://$work/source.insteadOf" GIT_CONFIG_VALUE_0=https://github.com/testvet/testvet \
  go install -gcflags='github.com/testvet/testvet/...=-N -l -dwarf=false' -ldflags=-s "github.com/testvet/testvet/cmd/testvet@$(git -C "$work/source" rev-parse HEAD)"
finds_both "$work/gobin/testvet"

echo "-- pre-commit: from PATH, built, and downloaded"
pre-commit validate-manifest .pre-commit-hooks.yaml
# hook ID REVISION runs a hook in a new clone.
hook() {
  printf 'repos: [{repo: "file://%s", rev: %s, hooks: [{id: %s}]}]\n' "$work/source" "$2" "$1" >"$work/hooks.yml"
  rm -rf "$work/pre-commit"
  PRE_COMMIT_HOME=$work/pre-commit finds_both pre-commit run --config "$work/hooks.yml" --all-files
}
git -C "$work/source" tag "v$version"
PATH=$unpacked:$PATH hook testvet-system "v$version"
# With the release's settings, the build only links.
(source .ci/packages/toolchain.sh && GOFLAGS+=" -ldflags=-s" CC="zig cc -target x86_64-linux-musl" hook testvet "v$version")
releases=$work/source/releases/download/v$version
mkdir -p "$releases"
cp "$dist"/{checksums.txt,*_linux_amd64.tar.gz} "$releases/"
hook testvet "v$version"
cmp "$work"/pre-commit/repo*/dist/hook/testvet "$unpacked/testvet"

echo "-- the Action's download"
# download_step REF runs the step as GitHub would.
download_step() {
  rm -rf "$work/testvet-bin" "$work/outputs"
  REPOSITORY=file://$work/source REF=$1 GITHUB_ACTION_PATH=$PWD RUNNER_TEMP=$work GITHUB_OUTPUT=$work/outputs \
    bash -eo pipefail -c "$(sed -n '/- id: download$/,/^$/p' action.yml | sed '1,/run: |/d')"
}
download_step "v$version"
finds_both "$work/testvet-bin/testvet"
for unreleased in main v9.9.9; do
  download_step $unreleased 2>/dev/null
  grep -qx build=true "$work/outputs"
done
echo changed >>"$(echo "$releases"/*.tar.gz)"
if download_step "v$version" 2>"$work/refusal"; then exit 1; fi
grep 'does not match the checksum' "$work/refusal"
[ ! -e "$work/testvet-bin/testvet" ]
