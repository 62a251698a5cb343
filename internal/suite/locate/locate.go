// Package locate joins a test that a runner reported to its declaration and the findings inside it.
package locate

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/lang/project"
)

// keptModels bounds memory. Reports list a file's tests together, so few files are parsed twice.
const keptModels = 64

// Index reads files as they are asked for. It is not safe for concurrent use.
type Index struct {
	root     string
	project  *project.Project
	models   map[string]*model.File
	locators map[*model.File]*model.Locator
	sources  map[string]*source.File
	packages map[string]map[string]place // a Go package's folder -> its functions
	declared *declarations               // nil until a search needs it
}

type place struct {
	file string
	line int
}

// New returns an Index for the project at root.
func New(root string) *Index {
	return &Index{
		root: root, project: project.New(root, project.Options{}),
		locators: map[*model.File]*model.Locator{},
		models:   map[string]*model.File{}, sources: map[string]*source.File{}, packages: map[string]map[string]place{},
	}
}

// Source returns a file's text, or nil.
func (x *Index) Source(file string) *source.File {
	text, known := x.sources[file]
	if !known && filepath.IsLocal(filepath.FromSlash(file)) {
		text, _ = source.Read(filepath.Join(x.root, filepath.FromSlash(file)), file, source.MaxCodeSize) // lint gives the notice
		x.sources[file] = text
	}
	return text
}

// Line returns the text of a line, or "".
func (x *Index) Line(file string, number int) string {
	text := x.Source(file)
	if text == nil || number < 1 || number > text.LineCount() {
		return ""
	}
	return text.Slice(text.Line(number))
}

// Model returns a parsed file, or nil.
func (x *Index) Model(file string) *model.File {
	parsed, known := x.models[file]
	if text := x.Source(file); !known && text != nil {
		if len(x.models) == keptModels {
			clear(x.models)
			clear(x.locators)
		}
		parsed, _ = x.project.Load(x.project.Tree.Record(), text) // lint gives the notice
		x.models[file] = parsed
	}
	return parsed
}

// File returns the source file of a test without parsing it. A Go report names only the package,
// so there it also returns the line of the test's function.
func (x *Index) File(id testid.ID) (file string, line int) {
	function, _, _ := strings.Cut(id.Name, "/")
	if found, isGo := x.goFunctions(id.File)[function]; isGo {
		return found.file, found.line
	}
	return id.File, 0
}

// Test returns a test's source file and its declaration, which is nil if none fits or several do.
// line is the one that the runner reported, or 0.
func (x *Index) Test(id testid.ID, line int) (file string, declaration *model.Block) {
	file, functionLine := x.File(id)
	parsed := x.Model(file)
	if parsed == nil || id.Name == "" {
		return file, nil
	}
	if x.locators[parsed] == nil {
		x.locators[parsed] = parsed.Locator()
	}
	if declaration = x.locators[parsed].Locate(id.Name, line); declaration == nil && functionLine > 0 {
		declaration = parsed.TestAt(parsed.Source.Line(functionLine).Lo + uint32(len("func ")))
	}
	return file, declaration
}

func (x *Index) goFunctions(folder string) map[string]place {
	functions, known := x.packages[folder]
	if known || !filepath.IsLocal(filepath.FromSlash(folder)) {
		return functions
	}
	functions = map[string]place{}
	entries, _ := os.ReadDir(filepath.Join(x.root, filepath.FromSlash(folder))) // most ids name a file
	for _, entry := range entries {
		file := path.Join(folder, entry.Name())
		if !strings.HasSuffix(file, "_test.go") || x.Source(file) == nil {
			continue
		}
		number := 0
		for line := range strings.Lines(x.Source(file).Text) {
			number++
			if rest, isFunction := strings.CutPrefix(line, "func "); isFunction && !strings.HasPrefix(rest, "(") {
				name, _, _ := strings.Cut(rest, "(")
				functions[strings.TrimSpace(name)] = place{file, number}
			}
		}
	}
	x.packages[folder] = functions
	return functions
}

// Inside returns the findings that lie in a test, in the test around a subtest, or in its hooks.
func Inside(findings []finding.Finding, declaration *model.Block) []finding.Finding {
	if declaration == nil {
		return nil
	}
	spans := []source.Span{declaration.Extent()}
	for around := declaration.Parent; around != nil; around = around.Parent {
		for _, hook := range around.Hooks {
			if hook.File == declaration.File {
				spans = append(spans, hook.Extent())
			}
		}
	}
	var inside []finding.Finding
	for _, found := range findings {
		if found.Location.File != declaration.File.Path() {
			continue
		}
		owner := declaration.File.TestAt(found.Location.Span.Lo)
		if owner != nil && declaration.Within(owner) || slices.ContainsFunc(spans, func(s source.Span) bool { return s.Contains(found.Location.Span) }) {
			inside = append(inside, found)
		}
	}
	return inside
}

// ReportedName spells a declared test as its runner would.
func ReportedName(declaration *model.Block) string {
	switch declaration.File.Lang {
	case model.JS:
		return declaration.FullName()
	case model.Go:
		return strings.ReplaceAll(strings.Join(declaration.Titles(), "/"), " ", "_")
	default:
		return declaration.Name
	}
}
