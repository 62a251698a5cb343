# Publishes a release for a tag such as v1.2.3. docs/install.md lists the secrets and repositories that it needs.
name: release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
permissions: {}
defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-go@v6
        with: { go-version-file: go.mod, cache: false }
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - uses: mamba-org/setup-micromamba@v2
      - run: go test ./...
      - run: REPOSITORY=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY .ci/release "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with: { name: dist, path: dist }

  # The programs meet their real systems before anything is published.
  try:
    needs: build
    strategy:
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.system }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/download-artifact@v5
        with: { name: dist, path: dist }
      - working-directory: testdata/hosts/sample
        run: |
          echo '{"private": true}' >package.json
          version=${GITHUB_REF_NAME#v} platform=$(node -p 'process.platform + "-" + process.arch')
          npm install --offline "../../../dist/testvet-$version.tgz" "../../../dist/testvet-$platform-$version.tgz"
          npx --no-install testvet lint --fail-on never . | tee "$RUNNER_TEMP/found"
          grep -q 'kettle.test.ts:7:' "$RUNNER_TEMP/found"

  github:
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: { name: dist, path: dist }
      - env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes --prerelease="$PRERELEASE"

  npm:
    needs: github
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with: { name: dist }
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          CHANNEL: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
        run: |
          registry=$(npm config get registry)
          echo "${registry#https:}:_authToken=\${NPM_TOKEN}" >>~/.npmrc
          # The platform packages go first, so that the main one never names what is not there.
          for package in ./testvet-{linux,darwin,win32}-*.tgz "./testvet-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish "$package" --access public --provenance --tag "$CHANNEL"
          done

  # Packagist reads a repository's tags. Each release is a commit without a parent, which keeps clones small.
  composer:
    needs: github
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with: { name: dist }
      - env:
          GH_TOKEN: ${{ secrets.PACKAGES_TOKEN }}
        run: |
          gh auth setup-git
          git init -q package && tar -C package -xzf testvet-composer-*.tar.gz && cd package
          git add -A
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" commit -qm "Release $GITHUB_REF_NAME"
          git push --atomic "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY_OWNER/testvet-composer" +HEAD:refs/heads/main "HEAD:refs/tags/$GITHUB_REF_NAME"

  homebrew:
    needs: github
    if: ${{ !contains(github.ref_name, '-') }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with: { name: dist }
      - env:
          GH_TOKEN: ${{ secrets.PACKAGES_TOKEN }}
        run: |
          gh auth setup-git
          git clone -q --depth 1 "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY_OWNER/homebrew-tap" tap
          install -D -m 644 testvet.rb tap/Formula/testvet.rb && cd tap
          git add -A
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" commit -qm "Update testvet to $GITHUB_REF_NAME"
          git push origin HEAD

  vscode:
    needs: github
    if: ${{ !contains(github.ref_name, '-') }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with: { name: dist }
      - env:
          VSCE_PAT: ${{ secrets.VSCE_PAT }}
        run: npx --yes @vscode/vsce@3.9.2 publish --packagePath testvet-*.vsix
