// Package treesitter parses TypeScript, JavaScript, PHP and GDScript. It needs cgo.
package treesitter

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/source"
	"github.com/testvet/testvet/internal/syntax"
	"github.com/testvet/testvet/treesitter/internal/native"
)

// timeout counts wall time, so it leaves room for a busy machine: the largest file takes a second.
const timeout = 20 * time.Second

// Parse parses UTF-8 text with the grammar that the extension of path calls for. It is safe for
// concurrent use.
//
// Syntax errors are no failure: they are listed in the tree. Parse fails on an unknown extension,
// on code nested more than 2,000 levels deep, and when it runs out of time. That last error has a
// method Timeout that returns true; it depends on the machine's load and should not be cached.
func Parse(path, text string) (*syntax.Tree, error) {
	var language *native.Language
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".ts", ".mts", ".cts":
		language = native.TypeScript()
	case ".tsx", ".js", ".jsx", ".mjs", ".cjs":
		language = native.TSX()
	case ".php":
		language = native.PHP()
	default:
		return nil, fmt.Errorf("no grammar for %q files", extension)
	}
	entries, hasError, err := language.Parse(text, timeout)
	if err != nil {
		return nil, err
	}
	tree := &syntax.Tree{Text: text, Grammar: language.Grammar, Entries: entries}
	for i := uint32(0); hasError && int(i) < len(entries); i++ {
		if entry := entries[i]; entry.Flags&(syntax.Error|syntax.Missing) != 0 {
			tree.Errors = append(tree.Errors, source.Span{Lo: entry.Lo, Hi: entry.Hi})
			i = entry.End - 1
		}
	}
	return tree, nil
}
