# Runs the parser's C code under AddressSanitizer: its tests, and then fuzzing that holds the direct path to the
# runtime's trees. One binary serves both, unoptimised, because compiling the grammars takes most of the time.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd treesitter/internal/native
CGO_CFLAGS='-O0 -g1' go test -asan -vet=off -fuzz . -c -o "$scratch/native.test"
"$scratch/native.test"
# A count, as a time limit can end Go's fuzzing with a false failure. A failing input is saved under testdata/fuzz.
"$scratch/native.test" -test.run '^$' -test.fuzz . -test.fuzztime 20000x -test.fuzzminimizetime 0 -test.fuzzcachedir "$scratch/corpus"
