# shellcheck shell=bash
# The versions of ESLint that the migration guide is run with.
for project in .ci/eslint/eslint*/; do npm_install "$project"; done
