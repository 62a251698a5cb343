name: testvet
description: Find the tests that will flake, mislead or rot, and upload them to code scanning
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: Files and folders to lint, one a line. By default, the whole repository.
    default: ""
  args:
    description: More arguments for `testvet lint`, separated by spaces or line breaks.
    default: ""
  fail-on:
    description: The lowest level that fails the step (note, warning or error), or never.
    default: warning
  upload:
    description: >-
      Whether to upload the findings to code scanning, which needs `security-events: write`.
      With `false`, they become annotations of the run instead.
    default: "true"
  category:
    description: The code-scanning category. Give each testvet step of a repository its own.
    default: testvet
  binary:
    description: An installed testvet to run. By default, the action downloads the release that it is pinned to, or builds its own revision.
    default: ""

outputs:
  sarif-file:
    description: The path of the SARIF log.
    value: ${{ steps.lint.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: download
      if: inputs.binary == ''
      shell: bash
      env:
        REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        status=0
        bash "$GITHUB_ACTION_PATH/.ci/packages/download" "$REPOSITORY" "$REF" "$RUNNER_TEMP/testvet-bin" || status=$?
        if [ "$status" = 3 ]; then echo build=true >>"$GITHUB_OUTPUT"; else exit "$status"; fi

    - if: steps.download.outputs.build == 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: build
      if: steps.download.outputs.build == 'true'
      shell: bash
      run: CGO_ENABLED=1 go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/testvet-bin/" ./cmd/testvet

    # Inputs reach the shell through the environment, so that none can become a command.
    - id: lint
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        FAIL_ON: ${{ inputs.fail-on }}
        UPLOAD: ${{ inputs.upload }}
      run: |
        sarif=$(mktemp -d "$RUNNER_TEMP/testvet.XXXXXX")/testvet.sarif
        command=("${BINARY:-$RUNNER_TEMP/testvet-bin/testvet}" lint --fail-on "$FAIL_ON" --format "sarif:$sarif")
        if [ "$UPLOAD" = true ]; then command+=(--format text); else command+=(--format github); fi
        set -f
        for argument in $ARGS; do command+=("$argument"); done
        command+=(--)
        while read -r path; do
          if [ -n "$path" ]; then command+=("$path"); fi
        done <<<"$PATHS"
        status=0
        "${command[@]}" || status=$?
        # Findings fail the last step, after the upload. A run that could not finish uploads nothing.
        if [ "$status" -gt 1 ]; then exit "$status"; fi
        printf 'sarif-file=%s\nstatus=%s\n' "$sarif" "$status" >>"$GITHUB_OUTPUT"

    - if: inputs.upload == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.lint.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - if: steps.lint.outputs.status != '0'
      shell: bash
      run: |
        echo "testvet found problems; they are listed above." >&2
        exit 1
