# shellcheck shell=bash
# What .ci/release builds with.
npm_install .ci/packages/vscode &
conda_install zig=0.15.2
conda_install goreleaser=2.11.2
wait $!
