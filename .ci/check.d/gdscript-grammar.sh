# shellcheck shell=bash
# The committed parser is what grammar.js generates.
grammar=treesitter/internal/gdscript
fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
bash "$grammar/generate.sh" "$fresh"
for file in parser.c parser.h; do
  cmp "$fresh/$file" "$grammar/$file" || { echo "$file is out of date: run $grammar/generate.sh" >&2; exit 1; }
done
