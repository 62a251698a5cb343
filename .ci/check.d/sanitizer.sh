# Runs the parser's C code under AddressSanitizer: its tests, with a longer run of the seeded fuzzing that holds the
# direct path to the runtime's trees. It is unoptimised, because compiling the grammars takes most of the time.
CGO_CFLAGS='-O0 -g1' go test -asan -vet=off -count=1 ./treesitter/internal/native -mutations 50000
