# Builds golangci-lint with testvet in it: run `golangci-lint custom` beside this file, then
# `./custom-gcl run` with the settings of .golangci.example.yml.
version: v2.15.0
plugins:
  - module: github.com/testvet/testvet
    import: github.com/testvet/testvet/analyzers/golangci
    path: . # in your own project, the path of your clone of testvet
