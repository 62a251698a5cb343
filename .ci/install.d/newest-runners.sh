#!/usr/bin/env bash
# The runners that Debian's stable release does not have: Vitest 5 with its Node, pytest, and PHPUnit 11.

# conda_env NAME SPEC... keeps its programs off the PATH, so that the tests choose between old and new.
conda_env() {
  local prefix=$TOOLS/conda/$1
  shift
  [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$*" ] || return 0
  rm -rf "$prefix"
  flock "$TOOLS/conda.lock" micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null
  echo "$*" >"$prefix/.installed"
}
conda_env nodejs nodejs=24.16.0
conda_env pytest pytest=9.1.1 pytest-xdist=3.8.0 pytest-cov=7.1.0
PATH=$TOOLS/conda/nodejs/bin:$PATH npm_install .ci/newest

# Debian 13's PHPUnit is plain PHP that runs on 8.2, so it is unpacked beside the system's.
phpunit=$TOOLS/phpunit11
if [ ! -x "$phpunit/bin/phpunit" ]; then
  apt_install php-cli debian-archive-keyring
  rm -rf "$phpunit" && mkdir -p "$phpunit"/{bin,apt/lists/partial} && cd "$phpunit/apt"
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$')
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >sources.list
  own=(-qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists" -o Dir::State::Status=/dev/null
    -o "Dir::Cache=$PWD" -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)")
  apt-get "${own[@]}" update
  apt-cache "${own[@]}" depends --recurse --important phpunit | grep -E '^(phpunit|php-)' |
    grep -vE '^php-(cli|common|json|mbstring|xml)$' | sort -u | xargs apt-get "${own[@]}" download
  for package in *.deb; do dpkg -x "$package" "$phpunit"; done
  grep -rlZ /usr/share/php "$phpunit/usr/share/php" | xargs -0 sed -i "s|/usr/share/php|$phpunit&|"
  printf '#!/bin/sh\nexec php -d include_path=%s/usr/share/php %s/usr/bin/phpunit "$@"\n' "$phpunit" "$phpunit" >"$phpunit/bin/phpunit"
  chmod +x "$phpunit/bin/phpunit"
  rm -rf "$phpunit/apt"
fi
