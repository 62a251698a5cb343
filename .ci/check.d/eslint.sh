# shellcheck shell=bash
# Follows the migration guide in a project with ESLint 8, and in one with the newest.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sample=$PWD/testdata/hosts/eslint
guide=$(sed -n '/^```sh$/,/^```$/p' docs/eslint.md | sed '1d; /^```$/,$d')
PATH=$(dirname "$TESTVET"):$PATH
export npm_config_offline=true npm_config_audit=false npm_config_fund=false npm_config_loglevel=error

# Each prints the lines of code that a linter reports, since the guide moves their numbers.
eslint_finds() { { npx eslint --format json src || true; } | node -e '
  for (const file of JSON.parse(fs.readFileSync(0))) for (const m of file.messages) console.log(file.source.split("\n")[m.line - 1])' | sort -u; }
testvet_finds() { testvet lint --fail-on never --format json | node -e '
  for (const f of JSON.parse(fs.readFileSync(0)).findings) console.log(fs.readFileSync(f.file, "utf8").split("\n")[f.line - 1])' | sort -u; }

for setup in eslint8:.eslintrc.cjs eslint10:eslint.config.cjs; do (
  name=${setup%:*}
  echo "-- $name"
  cp -R "$sample" "$work/$name"
  cp -R "$TOOLS/npm/$name"/{package.json,node_modules} "$work/$name/"
  cd "$work/$name"
  mv "$name.cjs" "${setup#*:}"
  eslint_finds >before
  [ "$(wc -l <before)" = 3 ] || { cat before; exit 1; }

  bash -eo pipefail -c "$guide"
  [ ! -e node_modules/eslint-plugin-jest ]
  export WITHOUT_PLUGINS=1
  npx eslint --max-warnings 0 --report-unused-disable-directives src
  diff before <(testvet_finds)
  # The comments as they were do break it.
  if npx eslint --stdin --stdin-filename src/setup.js <"$sample/src/setup.js" >refusal; then exit 1; fi
  grep -q 'Definition for rule' refusal
) done
