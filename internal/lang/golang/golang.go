// Package golang is the frontend for Go tests. It needs no cgo, no toolchain and no downloaded module.
package golang

import (
	"path"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/link"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/golang/lower"
	"github.com/testvet/testvet/internal/lang/golang/packages"
	"github.com/testvet/testvet/internal/workspace"
)

// Frontend reads what `go test` runs, whatever the build tags.
type Frontend struct{}

// Handles implements lang.Frontend.
func (Frontend) Handles(file string) bool { return strings.HasSuffix(file, ".go") }

// Classify implements lang.Frontend. It passes over the folders that the go command does.
func (Frontend) Classify(_ *workspace.View, file string, named bool) lang.Verdict {
	if !strings.HasSuffix(file, "_test.go") || !packages.IsSource(path.Base(file)) {
		return lang.NotTest
	}
	for part := range strings.SplitSeq(file, "/") {
		if !named && (part == "testdata" || strings.HasPrefix(part, "_")) {
			return lang.NotTest
		}
	}
	return lang.IsTest
}

// Sniff implements lang.Frontend. In Go the name decides.
func (Frontend) Sniff(string) bool { return false }

// Load implements lang.Frontend.
func (Frontend) Load(files *workspace.View, src *source.File) (*model.File, error) {
	return Load(files, lower.Parse(src)), nil
}

// Load lowers a parsed test file and gives it its Dialect. It returns nil for generated code.
func Load(files *workspace.View, unit lower.Unit) *model.File {
	if isGenerated(unit) {
		return nil
	}
	file := lower.File(unit)
	names := newNames(files, file)
	file.Dialect = names.dialect()
	file.Dialect.Frontend = unit
	names.markUnorderedLoops()
	resolver := sync.OnceValue(func() model.Resolver { return link.NewResolver(file) })
	unmarkNonSuites(file, resolver)
	markExamples(file)
	names.shareSuiteFields()
	markRuntimeChecks(file, resolver)
	declareRepeatedCases(file)
	return file
}

// isGenerated looks above the package clause for the line that Go's generators agree on.
func isGenerated(unit lower.Unit) bool {
	for line := range strings.Lines(unit.Source.Text[:max(unit.Syntax.Package-unit.Zero, 0)]) {
		if strings.HasPrefix(line, "// Code generated ") && strings.HasSuffix(strings.TrimSpace(line), " DO NOT EDIT.") {
			return true
		}
	}
	return false
}
