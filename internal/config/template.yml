## Settings for testvet. Every key is optional; remove one # from a line to use it.
version: 1

## recommended, compat (what the ESLint plugins report) or all.
preset: recommended

## off, on, note, warning or error, or a mapping of level and options. `testvet rules` lists the ids.
# rules:
#   flaky/fixed-wait: error
#   jest-dom/*: on
#   snapshot/too-large:
#     level: warning
#     max-lines: 50

## Other levels and options for some paths. Patterns work as in .gitignore, from this folder.
# overrides:
#   - files: [e2e/legacy]
#     rules:
#       flaky/fixed-wait: note

## Files that are tests although no runner's convention says so, and files to leave alone.
# tests: ["checks/**/*.ts"]
# exclude: [fixtures, "*.generated.test.ts"]

## Helpers whose source testvet cannot follow, such as those of a private package.
# helpers:
#   sleep: [pauseFor]
#   render: [renderApp]
#   assert: ["ensure*"]

## Report testvet:ignore comments that hide nothing.
# report-unused-ignores: true
