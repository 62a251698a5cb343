# shellcheck shell=bash
# Checks the release's programs for other platforms, and runs those that can be run here.
source .ci/platforms/lib.sh

echo "-- macOS, which is not run"
for target in darwin_amd64 darwin_arm64; do
  go version -m "$(unpack $target)/testvet" | tr -d '\n' | grep -q "GOARCH=${target#*_}.*GOOS=darwin"
done

echo "-- Linux on Arm, under qemu-user"
lints_alike "$work/rules" qemu-aarch64 "$(unpack linux_arm64)/testvet"

echo "-- Windows, under Wine"
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
trap 'wineserver --kill --wait || true; rm -rf "$work"' EXIT
wineboot --init 2>/dev/null
cc="zig cc -target x86_64-windows-gnu"
$cc -O2 -s -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" .ci/platforms/bcryptprimitives.c -ladvapi32
lints_alike "$WINEPREFIX/drive_c/rule fixtures" wine "$(unpack windows_amd64)/testvet.exe"

# Wine has no git and no shell, so the scripts that start other programs are left out.
scripts=$(cd testdata/scripts && grep -rLE '^(! )?(exec|chmod|symlink) ' . | sed -E 's|^\./(.*)/(.*)\.txtar$|TestScripts/^\1$/^\2$|' | paste -sd'|')
# With the release's settings, only the tests themselves are compiled.
source .ci/packages/toolchain.sh
export GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=$cc
under_wine=(go test -exec wine -vet=off -tags netgo,osusergo,wine -ldflags "-s -checklinkname=0" -count=1)
"${under_wine[@]}" ./internal/base/process
"${under_wine[@]}" ./cmd/testvet -run "Windows|$scripts"
