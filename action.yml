name: testvet
description: Find the tests that will flake, mislead or rot, or run them as the gate of a build
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: lint, run, or probe for `testvet flaky --probe`.
    default: lint
  paths:
    description: Files and folders, one a line. By default, the whole repository.
    default: ""
  args:
    description: More arguments for the command, separated by spaces or line breaks.
    default: ""
  fail-on:
    description: For lint, the lowest level that fails the step (note, warning or error), or never.
    default: warning
  upload:
    description: >-
      For lint, whether to upload the findings to code scanning, which needs `security-events: write`.
      With `false`, they become annotations of the run instead.
    default: "true"
  category:
    description: Names lint's upload to code scanning, or the history of run and probe. Give each suite of a repository its own.
    default: testvet
  history:
    description: For run and probe, `write` restores the history from the cache and saves it again, `read` only restores it, and `off` does neither.
    default: write
  summary:
    description: For run and probe, whether to write the job's summary and annotations. Shards leave that to their merge.
    default: "true"
  binary:
    description: An installed testvet to run. By default, the action downloads the release that it is pinned to, or builds its own revision.
    default: ""

outputs:
  sarif-file:
    description: The path of lint's SARIF log.
    value: ${{ steps.lint.outputs.sarif-file }}
  summary-file:
    description: The path of the Markdown summary of run or probe, which fits a pull-request comment.
    value: ${{ steps.test.outputs.summary-file }}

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
      if: inputs.command == 'lint'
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

    - if: inputs.command == 'lint' && inputs.upload == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.lint.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - if: inputs.command != 'lint' && inputs.history != 'off'
      uses: actions/cache/restore@v4
      with:
        path: .testvet/history
        key: testvet-history--${{ inputs.category }}--${{ github.run_id }}
        restore-keys: testvet-history--${{ inputs.category }}--

    - id: test
      if: inputs.command != 'lint'
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        COMMAND: ${{ inputs.command }}
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        HISTORY: ${{ inputs.history }}
        SUMMARY: ${{ inputs.summary }}
      run: |
        command=("${BINARY:-$RUNNER_TEMP/testvet-bin/testvet}")
        case $COMMAND in
          run) command+=(run --yes) ;;
          probe) command+=(flaky --probe) ;;
          *) echo "The input 'command' takes lint, run or probe." >&2; exit 2 ;;
        esac
        case $HISTORY in
          write | read | off) ;;
          *) echo "The input 'history' takes write, read or off." >&2; exit 2 ;;
        esac
        out=$(mktemp -d "$RUNNER_TEMP/testvet.XXXXXX")
        command+=(--format "markdown:$out/summary.md" --format "github:$out/annotations")
        while read -r path; do
          if [ -n "$path" ]; then command+=("${path/#-/./-}"); fi
        done <<<"$PATHS"
        set -f
        for argument in $ARGS; do command+=("$argument"); done
        # A failure waits for the last step, so that the history of a red build is saved too.
        status=0
        "${command[@]}" || status=$?
        if [ "$SUMMARY" = true ] && [ -f "$out/summary.md" ]; then
          cat "$out/summary.md" >>"$GITHUB_STEP_SUMMARY"
          cat "$out/annotations"
        fi
        printf 'summary-file=%s\nstatus=%s\nunique=%s\n' "$out/summary.md" "$status" "${out##*.}" >>"$GITHUB_OUTPUT"

    - if: inputs.command != 'lint' && inputs.history == 'write'
      uses: actions/cache/save@v4
      with:
        path: .testvet/history
        key: testvet-history--${{ inputs.category }}--${{ github.run_id }}-${{ steps.test.outputs.unique }}

    - if: steps.lint.outputs.status != '0' && steps.test.outputs.status != '0'
      shell: bash
      run: |
        echo "testvet found problems; they are listed above." >&2
        exit 1
