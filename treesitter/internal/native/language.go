package native

/*
#include "tables.h"
const void *tree_sitter_tsx(void), *tree_sitter_typescript(void), *tree_sitter_php(void);
*/
import "C"

import (
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	_ "github.com/smacker/go-tree-sitter/php"                   // links tree_sitter_php
	_ "github.com/smacker/go-tree-sitter/typescript/tsx"        // links tree_sitter_tsx
	_ "github.com/smacker/go-tree-sitter/typescript/typescript" // links tree_sitter_typescript

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/treesitter/internal/gdscript"
)

// Language is a loaded grammar.
type Language struct {
	grammar *syntax.Grammar
	pointer unsafe.Pointer
}

// The grammars, each loaded on first use.
var (
	TypeScript = sync.OnceValue(func() *Language { return load(C.tree_sitter_typescript()) })
	TSX        = sync.OnceValue(func() *Language { return load(C.tree_sitter_tsx()) })
	PHP        = sync.OnceValue(func() *Language { return load(C.tree_sitter_php()) })
	GDScript   = sync.OnceValue(func() *Language { return load(gdscript.Language()) })
)

func load(pointer unsafe.Pointer) *Language {
	names := sitter.NewLanguage(pointer)
	grammar := &syntax.Grammar{Fields: []string{""}}
	for symbol := range sitter.Symbol(names.SymbolCount()) {
		grammar.Kinds = append(grammar.Kinds, names.SymbolName(symbol))
	}
	grammar.Kinds = append(grammar.Kinds, "ERROR")
	for field := range int((*C.Tables)(pointer).field_count) {
		grammar.Fields = append(grammar.Fields, names.FieldName(field+1))
	}
	return &Language{grammar, pointer}
}
