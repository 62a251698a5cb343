# Runs testvet inside a golangci-lint that was built from .custom-gcl.yml. Merge this into your
# .golangci.yml. Every setting is optional, and the plugin does not read .testvet.yml.
version: "2"

linters:
  default: none
  enable:
    - testvet
  settings:
    custom:
      testvet:
        type: module
        description: Finds the tests that will flake, mislead or rot.
        settings:
          # Rules to add to the recommended ones, and to take away: by id, or as family/*.
          enable:
            - design/implementation-name
          disable:
            - design/duplicate-name
          # Report notes too. golangci-lint fails on a note as it does on a warning.
          notes: true
          # Your own helpers, where testvet cannot see what they do. * matches any text.
          sleep-helpers:
            - WaitFor
          assert-helpers:
            - Vet*

issues:
  # By default golangci-lint shows 3 issues with the same text, and 50 of a linter.
  max-same-issues: 0
  max-issues-per-linter: 0
