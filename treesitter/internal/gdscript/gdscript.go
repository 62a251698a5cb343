// Package gdscript links our tree-sitter grammar for GDScript: grammar.js and scanner.c.
package gdscript

//go:generate ./generate.sh

// const void *tree_sitter_gdscript(void);
import "C"

import "unsafe"

// Language returns the grammar's TSLanguage.
func Language() unsafe.Pointer { return C.tree_sitter_gdscript() }
