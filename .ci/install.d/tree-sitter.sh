# shellcheck shell=bash
conda_install tree-sitter-cli=0.26.7 tree-sitter
