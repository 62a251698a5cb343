# shellcheck shell=bash
# Sourced by the checks of a release. It gives each a folder, $work, and the release $version in $dist.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The first check of a run builds the release, and the others wait for it.
export RELEASE_OPTIMISE=no
version=0.0.1 dist=$(dirname "$TESTVET")/dist
(
  flock 9
  [ -f "$dist/checksums.txt" ] || .ci/release $version "$dist"
) 9>"$dist.lock"

# unpack TARGET prints the folder that a target's archive unpacks to.
unpack() {
  local name=testvet_${version}_$1
  if [ -f "$dist/$name.zip" ]; then unzip -q -d "$work" "$dist/$name.zip"; else tar -C "$work" -xzf "$dist/$name.tar.gz"; fi
  echo "$work/$name"
}

# lints_alike FOLDER COMMAND... compares a program with this machine's, on the rules' fixtures, which it copies to a folder.
lints_alike() (
  cp -R testdata/rules "$1"
  cd "$1"
  shift
  find . -name .gitignore -delete # they need git, which Wine lacks
  arguments=(lint --preset all --no-cache --fail-on never --format json)
  "$TESTVET" "${arguments[@]}" >"$work/want.json"
  "$@" "${arguments[@]}" >"$work/got.json"
  grep -q flaky/fixed-wait "$work/want.json"
  diff "$work/want.json" "$work/got.json"
)
