// Package packages finds a name in the project's Go packages, and lowers just its declaration.
package packages

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang/golang/lower"
	"github.com/testvet/testvet/internal/workspace"
)

// Index holds the package-level names of a folder's test files, or of its other files.
type Index struct {
	// Name is the package that importers of the folder get.
	Name    string
	names   map[qualified]*Declaration
	setup   map[string][]*Declaration // by package
	listing map[string]bool           // the names of the methods that MayList
}

const shortFunction, plainFunction = 240, 900 // bytes

type qualified struct{ packageName, name string }

// Declaration is where a package-level name or a method is declared.
type Declaration struct {
	Keyword string // func, type, var or const
	// Ambiguous is set if several files declare the name, each for its own build tags.
	Ambiguous bool
	// MaySleep is set for a function that is short enough to be nothing but the sleep in it.
	MaySleep bool
	// MaySet is set for a short function with an assignment, and MayList for one that may make a list of a map.
	MaySet, MayList bool

	file *indexedFile
	span source.Span
}

type indexedFile struct {
	path      string
	headerEnd uint32
	product   bool
}

// Product reports whether the declaration is code under test, as opposed to a test or a helper.
func (d *Declaration) Product() bool { return d.file.product }

// Path returns the file that holds the declaration.
func (d *Declaration) Path() string { return d.file.path }

// Find returns a name's declaration, or nil.
func (x *Index) Find(packageName, name string) *Declaration {
	return x.names[qualified{packageName, name}]
}

// Setup returns a package's TestMain, and those init functions of its test files that seed a generator.
func (x *Index) Setup(packageName string) []*Declaration { return x.setup[packageName] }

type indexKey struct {
	folder string
	tests  bool
}

// IndexOf indexes the test files of a folder, or else its other Go files.
func IndexOf(files *workspace.View, folder string, tests bool) *Index {
	return workspace.Share(files, indexKey{folder, tests}, func(files *workspace.View) *Index {
		index := &Index{names: map[qualified]*Declaration{}, setup: map[string][]*Declaration{}, listing: map[string]bool{}}
		for _, entry := range files.List(folder) {
			if entry.Folder || !IsSource(entry.Name) || strings.HasSuffix(entry.Name, "_test.go") != tests {
				continue
			}
			name := path.Join(folder, entry.Name)
			if src, err := files.Read(name); err == nil {
				index.add(src, tests)
			} else if !tests && !errors.Is(err, fs.ErrNotExist) { // a test file gets a notice of its own
				files.Problem(name, "tests may use it, but "+err.Error())
			}
		}
		return index
	})
}

// IsSource reports whether the go command would look at a file of this name.
func IsSource(name string) bool {
	return strings.HasSuffix(name, ".go") && name[0] != '_' && name[0] != '.'
}

// add copies the names that it keeps, so that the file's text can be freed.
func (x *Index) add(src *source.File, isTest bool) {
	outline := outlineOf(src.Text)
	packageName := strings.Clone(outline.packageName)
	if x.Name == "" || x.Name == "main" { // generators are often kept beside a package
		x.Name = packageName
	}
	file := &indexedFile{path: src.Path, headerEnd: outline.headerEnd}
	file.product = !isTest && !servesTests(src.Path, src.Text[:outline.headerEnd])
	declarations := make([]Declaration, len(outline.declarations))
	for i, found := range outline.declarations {
		declarations[i] = Declaration{Keyword: strings.Clone(found.keyword), file: file, span: found.span}
		if text := src.Slice(found.span); found.keyword == "func" && len(text) < plainFunction {
			declarations[i].skim(text)
			if _, method, ok := strings.Cut(found.names[0], "."); ok && declarations[i].MayList {
				x.listing[strings.Clone(method)] = true
			}
		}
		for _, name := range found.names {
			if isTest && (name == "TestMain" || name == "init" && strings.Contains(src.Slice(found.span), "Seed(")) {
				x.setup[packageName] = append(x.setup[packageName], &declarations[i])
			}
			key := qualified{packageName, strings.Clone(name)}
			if x.names[key] == nil {
				x.names[key] = &declarations[i]
			} else {
				x.names[key] = &Declaration{Keyword: declarations[i].Keyword, Ambiguous: true, file: file, span: found.span}
			}
		}
	}
}

// skim notes from a function's text what it is worth parsing for.
func (d *Declaration) skim(text string) {
	has := func(part string) bool { return strings.Contains(text, part) }
	if len(text) < shortFunction {
		d.MaySleep = has("Sleep(") || has("<-time.After(")
		d.MaySet = (has(" = ") || has(".Store(")) && !strings.HasPrefix(text, "func (")
	}
	d.MayList = d.file.product && (has(" range ") && (has("append(") || has("WriteString(") || has("Fprint") || has("+=") || has("++")) || has("maps.")) && !has("sort.") && !has("Sort")
}

// MayList reports whether some type's method of this name may make a list of a map.
func (x *Index) MayList(method string) bool { return x.listing[method] }

// servesTests reports whether a file that is no test holds helpers: it imports a test library, or
// is in a folder such as testutil or test/fixture. Mocks are not helpers: they stand for the product.
func servesTests(file, header string) bool {
	for _, library := range []string{`"testing"`, `/testify/assert"`, `/testify/require"`, `/testify/suite"`, `/onsi/g`} {
		if strings.Contains(header, library) {
			return !strings.Contains(header, `/testify/mock"`)
		}
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if strings.HasPrefix(folder, "test") || strings.HasPrefix(folder, "fixture") || folder == "e2e" {
			return true
		}
	}
	return false
}

type declarationKey struct {
	file *indexedFile
	span source.Span
}

// Lower returns a file that holds just the declaration, or nil if it cannot be parsed.
func (d *Declaration) Lower(files *workspace.View) *model.File {
	return workspace.Share(files, declarationKey{d.file, d.span}, func(files *workspace.View) *model.File {
		header := workspace.Share(files, d.file, d.file.header)
		if header.Source == nil || int(d.span.Hi) > len(header.Source.Text) || d.span.Hi-d.span.Lo > source.MaxCodeSize {
			return nil
		}
		unit := header.Declaration(d.span)
		if len(unit.Errors) > 0 {
			if !strings.HasSuffix(d.file.path, "_test.go") {
				files.Problem(d.file.path, "a declaration that tests use has a syntax error, so it was not followed; fix the syntax")
			}
			return nil
		}
		lowered := lower.File(unit)
		lowered.Product = d.file.product
		return lowered
	})
}

// header is zero if the file has gone or shrunk since it was indexed.
func (f *indexedFile) header(files *workspace.View) lower.Unit {
	src, err := files.Read(f.path)
	if err != nil || int(f.headerEnd) > len(src.Text) {
		return lower.Unit{}
	}
	return lower.ParseHeader(src, f.headerEnd)
}
