# shellcheck shell=bash
# Sourced by .ci/run, which passes all of it on to the scripts in install.d and check.d.

export TOOLS=${TOOLS:-$HOME/.cache/testvet-ci}
export PATH=$TOOLS/bin:$PATH
mkdir -p "$TOOLS/bin"

# apt_install PKG... installs the Debian packages that are missing, one caller at a time.
apt_install() (
  exec 9>"$TOOLS/apt.lock" && flock 9
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  [ -n "$(find "$TOOLS/apt-updated" -mmin -60 2>/dev/null)" ] || { "${as_root[@]}" apt-get update -qq && touch "$TOOLS/apt-updated"; }
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null 9>&-
)

# conda_install NAME=VERSION [PROGRAM...] installs a conda-forge package under $TOOLS/conda/NAME,
# and links its programs (NAME, unless others are named) into $TOOLS/bin.
conda_install() {
  local spec=$1 name=${1%%=*} program
  local prefix=$TOOLS/conda/$name
  shift
  if [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$spec" ]; then
    command -v micromamba >/dev/null || { echo "micromamba is needed to install $spec" >&2; return 1; }
    rm -rf "$prefix"
    flock "$TOOLS/conda.lock" micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$spec" >/dev/null
    echo "$spec" >"$prefix/.installed"
  fi
  for program in "${@:-$name}"; do
    ln -sf "$prefix/bin/$program" "$TOOLS/bin/$program"
  done
}

# npm_install DIR installs DIR/package.json under $TOOLS/npm/<basename of DIR>.
npm_install() {
  local tree
  tree=$TOOLS/npm/$(basename "$1")
  cmp -s "$1/package.json" "$tree/.installed" && return 0
  mkdir -p "$tree"
  cp "$1/package.json" "$tree/"
  (cd "$tree" && npm install --ignore-scripts --no-audit --no-fund --no-package-lock --maxsockets=40 --loglevel=error)
  cp "$1/package.json" "$tree/.installed"
}

# needs_shared PATH ends a check that cannot score without ../shared/PATH. In CI that is a failure.
needs_shared() {
  [ ! -e "../shared/$1" ] || return 0
  echo "not scored: ../shared/$1 is absent" >&2
  [ "${CI:-}" = true ] && exit 1 || exit 0
}

export -f needs_shared apt_install conda_install npm_install
