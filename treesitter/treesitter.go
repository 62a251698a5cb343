// Package treesitter parses TypeScript, JavaScript, PHP and GDScript. It needs cgo.
package treesitter

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/treesitter/internal/native"
	"github.com/testvet/testvet/treesitter/internal/repair"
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
	tree, err := parse(path, withLineFeeds(text))
	if tree != nil {
		tree.Text = text
	}
	return tree, err
}

// withLineFeeds turns each lone carriage return into the line feed that ends a comment in the grammars.
func withLineFeeds(text string) string {
	if strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}

func parse(path, text string) (*syntax.Tree, error) {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".ts", ".mts", ".cts":
		return repair.TypeScript(text, parser(native.TypeScript()))
	case ".tsx", ".js", ".jsx", ".mjs", ".cjs":
		return repair.TypeScript(text, parser(native.TSX()))
	case ".php":
		return repair.PHP(text, parser(native.PHP()))
	case ".gd":
		return parser(native.GDScript())(text)
	default:
		return nil, fmt.Errorf("no grammar for %q files", extension)
	}
}

// parser returns a function whose parses share one timeout.
func parser(language *native.Language) repair.ParseFunc {
	deadline := time.Now().Add(timeout)
	return func(text string) (*syntax.Tree, error) { return language.Parse(text, time.Until(deadline)) }
}
