#!/usr/bin/env bash
# Scores the verdicts on the labelled histories.
needs_shared history
../shared/tools/score-history ../shared/history
