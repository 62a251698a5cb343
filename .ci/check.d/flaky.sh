#!/usr/bin/env bash
# Reads 1,000 runs of 10,000 tests in under 1 GB. Equal ns/result at 100 and 1,000 runs shows linear time.
go test ./internal/suite/flaky -run '^$' -bench History -benchtime 1x

needs_shared history
../shared/tools/score-history ../shared/history
