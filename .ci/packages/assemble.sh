#!/usr/bin/env bash
# Makes the packages of $VERSION from the archives in FOLDER/out, and puts them there too.
set -euo pipefail
work=$1 out=$1/out
sources=$(cd "$(dirname "$0")" && pwd)
description="Finds the tests that will flake, mislead or rot"
# Each target, under Go's names and Node's.
declare -A platforms=(
  [linux_amd64]=linux-x64 [linux_arm64]=linux-arm64 [darwin_amd64]=darwin-x64 [darwin_arm64]=darwin-arm64 [windows_amd64]=win32-x64
)

# folder_for NAME FILE... prints a new folder with the licence and the files.
folder_for() { mkdir "$work/$1" && cp -R "$sources/../../LICENSE" "${@:2}" "$work/$1/" && echo "$work/$1"; }
program_of() { echo "$work"/dist/testvet_"$1"*/testvet*; }

# npm_pack FOLDER NAME FIELDS
npm_pack() {
  cat >"$1/package.json" <<JSON
{
  "name": "$2",
  "version": "$VERSION",
  "description": "$description",
  "license": "MIT",
  "repository": { "type": "git", "url": "git+$REPOSITORY.git" },
  $3
}
JSON
  (cd "$1" && npm pack --silent --pack-destination "$out" >/dev/null)
}

npm_packages() {
  local target platform folder optional=""
  for target in "${!platforms[@]}"; do
    platform=${platforms[$target]}
    folder=$(folder_for "npm-$platform" "$(program_of "$target")" "$work/THIRD-PARTY-LICENSES")
    npm_pack "$folder" "@testvet/$platform" "\"os\": [\"${platform%-*}\"], \"cpu\": [\"${platform#*-}\"], \"preferUnplugged\": true"
    optional+="${optional:+, }\"@testvet/$platform\": \"$VERSION\""
  done
  folder=$(folder_for npm "$sources/npm/testvet.js" "$sources/../../README.md")
  npm_pack "$folder" testvet "\"bin\": { \"testvet\": \"testvet.js\" }, \"optionalDependencies\": { $optional }"
}

# Composer cannot choose a package by platform, so one holds all the programs.
composer_package() {
  local target folder
  folder=$(folder_for composer "$sources/composer/testvet" "$sources/../../README.md" "$work/THIRD-PARTY-LICENSES")
  for target in "${!platforms[@]}"; do
    install -D -t "$folder/programs/$target" "$(program_of "$target")"
  done
  cat >"$folder/composer.json" <<JSON
{
  "name": "testvet/testvet",
  "version": "$VERSION",
  "description": "$description",
  "keywords": ["dev", "static analysis", "testing"],
  "license": "MIT",
  "require": { "php": ">=7.4" },
  "bin": ["testvet"]
}
JSON
  (cd "$folder" && tar --owner=0 --group=0 -czf "$out/testvet-composer-$VERSION.tar.gz" -- *)
}

homebrew_formula() {
  local system processor archive
  printf 'class Testvet < Formula\n  desc "%s"\n  homepage "%s"\n  version "%s"\n  license "MIT"\n' "$description" "$REPOSITORY" "$VERSION"
  for system in macos:darwin linux:linux; do
    printf '\n  on_%s do\n' "${system%:*}"
    for processor in arm:arm64 intel:amd64; do
      archive=testvet_${VERSION}_${system#*:}_${processor#*:}.tar.gz
      printf '    on_%s do\n      url "%s"\n      sha256 "%s"\n    end\n' "${processor%:*}" \
        "$REPOSITORY/releases/download/v$VERSION/$archive" "$(sha256sum <"$out/$archive" | cut -d' ' -f1)"
    done
    printf '  end\n'
  done
  cat <<'RUBY'

  def install
    bin.install "testvet", "testvet-go"
    doc.install "THIRD-PARTY-LICENSES"
    generate_completions_from_executable(bin/"testvet", "completion")
  end

  test do
    (testpath/"a.test.js").write "test.only('a', () => { expect(run()).toBe(1) })\n"
    assert_match "design/focused-test", shell_output("#{bin}/testvet lint", 1)
  end
end
RUBY
}

vscode_extension() {
  local folder
  folder=$(folder_for vscode "$sources"/vscode/{package.json,extension.js,README.md})
  cd "$folder"
  npm pkg set "version=$VERSION" "repository.type=git" "repository.url=$REPOSITORY.git"
  npm pkg delete devDependencies
  npm install --ignore-scripts --prefer-offline --no-audit --no-fund --no-package-lock --loglevel=error >/dev/null
  printf '**/*.d.ts\n**/*.map\n' >.vscodeignore
  "$TOOLS/npm/vscode/node_modules/.bin/vsce" package --out "$out/testvet-$VERSION.vsix" >/dev/null
}

composer_package &
npm_packages
wait $!
homebrew_formula >"$out/testvet.rb"
vscode_extension
