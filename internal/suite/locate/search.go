package locate

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/internal/workspace/listing"
)

// declarations maps the full names of the project's script tests to their files.
type declarations struct {
	exact, patterned map[string][]string
}

// Search returns the one script file that declares a test of that name, or "". It serves reports
// that name no file, such as those of jest-junit by default.
func (x *Index) Search(ctx context.Context, name string) string {
	if x.declared == nil {
		x.declared = x.readDeclarations(ctx)
	}
	name = testid.Fold(name)
	files := x.declared.exact[name]
	if files == nil {
		for pattern, declaring := range x.declared.patterned {
			if model.MatchesPattern(pattern, name) {
				files = append(files, declaring...)
			}
		}
	}
	if len(files) == 0 || slices.ContainsFunc(files, func(file string) bool { return file != files[0] }) {
		return ""
	}
	return files[0]
}

func (x *Index) readDeclarations(ctx context.Context) *declarations {
	all := &declarations{map[string][]string{}, map[string][]string{}}
	files, _ := listing.New(x.root).Files(ctx, ".") // what cannot be listed is not found
	for _, file := range files {
		if !isScriptTest(file) || x.Model(file) == nil {
			continue
		}
		for _, test := range x.Model(file).Tests {
			name, names := testid.Fold(strings.Join(test.Patterns(), " ")), all.exact
			if strings.Contains(name, model.Unknown) {
				names = all.patterned
			}
			if strings.Trim(name, model.Unknown+" ") != "" {
				names[name] = append(names[name], file)
			}
		}
	}
	return all
}

func isScriptTest(file string) bool {
	isScript := slices.Contains(workspace.ScriptExtensions, path.Ext(file))
	return isScript && (strings.Contains(file, "test") || strings.Contains(file, "spec") || strings.Contains(file, ".cy."))
}
