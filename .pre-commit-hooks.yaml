# Both hooks lint the whole repository, since a change to a helper shows in the tests that call it.
# The cache keeps that quick. To see only what a commit brings, add `args: [--new-from-rev, HEAD]`.
- id: testvet
  name: testvet
  description: Find the tests that will flake, mislead or rot. Downloads the release that rev names, or else builds testvet.
  entry: .ci/packages/pre-commit-hook lint --pass-with-no-tests
  language: script
  files: &sources (\.([cm]?[jt]sx?|go|php|gd|snap)|\.testvet\.ya?ml)$
  pass_filenames: false
  require_serial: true

- id: testvet-system
  name: testvet
  description: Find the tests that will flake, mislead or rot, with the testvet that is on PATH.
  entry: testvet lint --pass-with-no-tests
  language: system
  files: *sources
  pass_filenames: false
  require_serial: true
