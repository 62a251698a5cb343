# The five archives. .ci/release runs this in a folder of its own, with the settings of toolchain.sh.
version: 2
project_name: testvet
gomod:
  dir: "@ROOT@"
snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - id: testvet
    dir: "@ROOT@"
    main: ./cmd/testvet
    binary: testvet
    targets: &targets [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    env:
      - CGO_ENABLED=1
      - >-
        CC=zig cc -target {{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-
        {{- if eq .Os "linux" }}linux-musl{{ else if eq .Os "darwin" }}macos.12.0{{ else }}windows-gnu{{ end }}
    ldflags:
      - -s -w -X github.com/testvet/testvet/internal/cli.releaseVersion=v{{ .Version }}
      - '{{ if eq .Os "linux" }}-linkmode external -extldflags -static{{ end }}'
      - '{{ if eq .Os "darwin" }}-extldflags "-L@WORK@/stubs -F@WORK@/stubs"{{ end }}'
  - id: testvet-go
    dir: "@ROOT@"
    main: ./cmd/testvet-go
    binary: testvet-go
    targets: *targets
    env: [CGO_ENABLED=0]
    ldflags: [-s -w]

archives:
  - wrap_in_directory: true
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, THIRD-PARTY-LICENSES]

# .ci/release sums the packages too.
checksum:
  disable: true
release:
  disable: true
