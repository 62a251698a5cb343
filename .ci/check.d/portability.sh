# Vets for macOS and Windows every package that builds without a C compiler.
# Vet compiles their imports for the types alone, so optimising them would only cost time.
packages=$(go list -test -f '{{.ImportPath}} {{join .Deps " "}}' ./... | awk '
  { name = $1; sub(/(_test|\.test)$/, "", name); all[name] }
  /\/treesitter|go-tree-sitter/ { cgo[name] }
  END { for (name in all) if (!(name in cgo)) print name }')
for target in darwin/arm64 windows/amd64; do
  echo "-- $target: $(wc -l <<<"$packages") packages"
  # shellcheck disable=SC2086
  CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} go vet -gcflags='all=-N -l -dwarf=false' $packages
done
