#!/usr/bin/env bash
# Writes parser.c and parser.h from grammar.js, into the given folder or beside this script.
# Needs tree-sitter-cli 0.26.7 (conda-forge has it).
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
out=${1:-$here}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The runtime that we link reads ABI 14 at most.
cp "$here/grammar.js" "$work"
(cd "$work" && tree-sitter generate --abi 14 --js-runtime native)

# Go neither vendors C files in subfolders nor notices when they change.
sed 's|"tree_sitter/parser.h"|"parser.h"|' "$work/src/parser.c" >"$out/parser.c"
cp "$work/src/tree_sitter/parser.h" "$out/parser.h"
