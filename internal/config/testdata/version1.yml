version: 1
preset: recommended
rules:
  flaky/fixed-wait: error
  jest-dom/*: note
  snapshot/too-large:
    level: error
    max-lines: 50
overrides:
  - files: ["e2e/**"]
    rules:
      flaky/fixed-wait: "off"
      snapshot/too-large: note
tests: ["checks/**/*.ts"]
exclude: [fixtures]
helpers:
  sleep: [pauseFor]
  render: [renderApp]
  assert: ["ensure*"]
baseline: ci/accepted.json
report-unused-ignores: true
