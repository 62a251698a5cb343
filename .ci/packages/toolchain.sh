# shellcheck shell=bash
# The compilers' settings for a release. With RELEASE_OPTIMISE=no, as in CI, the programs run
# several times slower, and build in about half the time.
if [ "${RELEASE_OPTIMISE:-yes}" = no ]; then
  export GOFLAGS="-trimpath -buildvcs=false -tags=netgo,osusergo '-gcflags=all=-dwarf=false -N -l'"
  export CGO_CFLAGS="-O0 -g0 -DNDEBUG -fno-sanitize=undefined"
else
  export GOFLAGS="-trimpath -buildvcs=false -tags=netgo,osusergo -gcflags=all=-dwarf=false"
  export CGO_CFLAGS="-O3 -g0 -DNDEBUG"
fi
# Without a level, zig would link a debug build of the C library.
export CGO_LDFLAGS="-O2 -s"
# Go's compiler spends a good part of its time collecting garbage.
export GOGC=400
