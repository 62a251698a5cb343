package adapters

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/runner"
)

// A runner's name in a comparison is knowledge that belongs in its adapter, as a trait. The linter's
// frontends and the audit's catalogue of tools know test libraries, which is another matter.
func TestNoRunnerIsKnownOutsideItsPackage(t *testing.T) {
	const prefix = "github.com/testvet/testvet/internal/runner/"
	var names, folders []string
	for _, adapter := range all() {
		names = append(names, string(adapter.Name()))
		folders = append(folders, strings.TrimPrefix(reflect.TypeOf(adapter).PkgPath(), prefix))
	}
	files := 0
	for _, area := range []string{"runner", "suite", "cli", "report"} {
		err := filepath.WalkDir("../../"+area, func(file string, _ fs.DirEntry, err error) error {
			own := strings.Split(filepath.ToSlash(file), "/")
			if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") || slices.Contains(own, "testdata") ||
				area == "runner" && (own[3] == "adapters" || slices.Contains(folders, own[3])) {
				return err
			}
			files++
			parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, 0)
			for _, imported := range parsed.Imports {
				if folder, _ := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), prefix); slices.Contains(folders, folder) {
					t.Errorf("%s imports the package of %s", file, folder)
				}
			}
			for _, name := range comparedWithARunner(parsed) {
				if slices.Contains(names, name) {
					t.Errorf("%s asks whether the runner is %q; give runner.Traits a field instead", file, name)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if files == 0 {
		t.Error("no file was read")
	}
}

// comparedWithARunner returns the strings of the comparisons and switches that are about something named runner.
func comparedWithARunner(file *ast.File) (found []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		var subject ast.Node
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if node.Op == token.EQL || node.Op == token.NEQ {
				subject = node
			}
		case *ast.SwitchStmt:
			subject = node.Tag
		}
		if subject == nil || !strings.Contains(strings.ToLower(types.ExprString(subject.(ast.Expr))), "runner") {
			return true
		}
		for inner := range ast.Preorder(node) {
			if literal, ok := inner.(*ast.BasicLit); ok {
				text, _ := strconv.Unquote(literal.Value)
				found = append(found, text)
			}
		}
		return true
	})
	return found
}

func TestTraitsFollowTheVersion(t *testing.T) {
	for name, versions := range map[runner.Name][2]string{"jest": {"27.5.1", "29.7.0"}, "playwright": {"1.50.0", "1.66.1"}} {
		if Named(name).Traits(versions[0]).Shuffles || !Named(name).Traits(versions[1]).Shuffles {
			t.Errorf("%s learnt to shuffle between %v", name, versions)
		}
	}
}
