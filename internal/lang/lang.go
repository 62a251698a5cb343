// Package lang says what a language's frontend provides.
package lang

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/workspace"
)

// Parser is treesitter.Parse. Frontends are handed it, so that they and the rules build without cgo.
type Parser func(path, text string) (*syntax.Tree, error)

// Verdict is what a path says about a file.
type Verdict uint8

// The verdicts.
const (
	NotTest Verdict = iota
	Maybe           // it depends on the file's text
	IsTest
)

// Frontend turns one language into the test model. Its methods are safe for concurrent use.
type Frontend interface {
	// Handles reports whether a path has one of the language's extensions.
	Handles(path string) bool
	// Classify judges a path by the runners' conventions and settings. named is set for a path that
	// the user gave, or one under a folder that the user gave other than the root.
	Classify(files *workspace.View, path string, named bool) Verdict
	// Sniff reports whether a Maybe file that starts with head is worth parsing.
	Sniff(head string) bool
	// Load lowers a test file and gives it its Dialect. It returns nil for generated code.
	// An error names the cause and the next step, but not the file.
	Load(files *workspace.View, src *source.File) (*model.File, error)
}

// IsGenerated reports whether a file's opening comments say that a tool wrote it.
func IsGenerated(text string) bool {
	for line := range strings.Lines(text[:min(len(text), 1024)]) {
		line = strings.ToLower(strings.TrimSpace(line))
		if line != "" && !strings.ContainsRune("/*#<", rune(line[0])) {
			return false
		}
		if strings.Contains(line, "@generated") || strings.Contains(line, "generated") && strings.Contains(line, "do not edit") {
			return true
		}
	}
	return false
}
