#!/usr/bin/env bash
# Writes into a folder the stub libraries that linking for macOS needs and zig does not bring.
# A stub only names a library and its symbols, and Go's own source says which of them Go imports.
set -euo pipefail
out=$1
imports=$(cd "$(go env GOROOT)/src" && grep -rh '^//go:cgo_import_dynamic' crypto/x509/internal/macos internal/syscall/unix)

# stub FILE NAME writes the stub of the library whose path ends in NAME.
stub() {
  local lines
  lines=$(grep "/$2\"\$" <<<"$imports")
  mkdir -p "$(dirname "$out/$1")"
  cat >"$out/$1" <<TBD
--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '$(awk -F'"' 'NR == 1 { print $2 }' <<<"$lines")'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ $(awk '{ print "_" $3 }' <<<"$lines" | sort -u | paste -sd,) ]
...
TBD
}

stub libresolv.tbd libresolv.9.dylib
stub CoreFoundation.framework/CoreFoundation.tbd CoreFoundation
stub Security.framework/Security.tbd Security
