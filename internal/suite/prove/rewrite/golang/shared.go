package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"path"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
)

var handsOver = lazy.Regexp(`\bchan\b|\bsync\.Once|\btime\.(Now|Timer|Ticker)\b`)

// findShared names something in the package through which a test in a bubble could depend on real time, or is "":
// a worker that an earlier test starts, or a moment on the real clock. A trial of the test shows neither if it
// checks that nothing happens.
func (r *rewriter) findShared() string {
	folder := path.Dir(r.Path())
	for _, entry := range r.Outside.List(folder) {
		file := path.Join(folder, entry.Name)
		if !strings.HasSuffix(file, ".go") {
			continue
		}
		parsed := parse(&source.File{Path: file, Text: r.Outside.Text(file)})
		if strings.Contains(parsed.source.Text, ".ModTime()") {
			return "the times of files, which " + file + " reads"
		}
		for _, declaration := range parsed.Decls {
			if variables, isGeneral := declaration.(*ast.GenDecl); isGeneral && variables.Tok == token.VAR {
				for _, spec := range variables.Specs {
					if text := parsed.text(spec); handsOver().MatchString(text) && (!strings.Contains(text, "func(") || strings.Contains(text, "sync.Once")) && !strings.HasSuffix(text, "time.Now") {
						return fmt.Sprintf("what stands behind `%s` in %s", spec.(*ast.ValueSpec).Names[0].Name, file)
					}
				}
			}
		}
	}
	return ""
}
