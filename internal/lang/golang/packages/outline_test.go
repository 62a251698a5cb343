package packages

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const awkward = "// func commented() {}\npackage p; import \"a\"\nimport (\n\tb \"func b(\"\n)\n" +
	"const source = `\nfunc inString() {\n`\n/*\nvar inComment int\n*/\n" +
	"var (\n\tone, two = 1 +\n\t\tthree, '}' // }\n\ttable = map[string]int{\n\t\tkey: '\\'',\n\t}\n)\n" +
	"type (\n\tpair[K any] struct{ k K }\n\tété = string\n)\n" +
	"func (p *pair[K]) first() (k K) { return p.k }\nfunc (été) bare() {}; var last = \"\\\"{\"\n" +
	"func generic[T any](\n\tt T,\n) struct{} {\n\treturn struct{}{}\n}"

// parsedNames is the outline as go/parser sees it.
func parsedNames(t *testing.T, text string) (all [][]string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for _, decl := range file.Decls {
		var names []string
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			names = []string{decl.Name.Name}
			if decl.Recv != nil {
				receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*"), "[")
				names[0] = receiver + "." + names[0]
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if kind, ok := spec.(*ast.TypeSpec); ok {
					names = append(names, kind.Name.Name)
				} else if value, ok := spec.(*ast.ValueSpec); ok {
					for _, name := range value.Names {
						names = append(names, name.Name)
					}
				}
			}
		}
		if names != nil {
			all = append(all, names)
		}
	}
	return all
}

func TestOutlineAgreesWithTheParser(t *testing.T) {
	texts := map[string]string{"awkward": awkward, "CRLF": strings.ReplaceAll(awkward, "\n", "\r\n")}
	standard, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "go", "*", "*.go"))
	for _, path := range standard {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	for name, text := range texts {
		var outlined, reparsed [][]string
		for _, found := range outlineOf(text).declarations {
			outlined = append(outlined, found.names)
			reparsed = append(reparsed, parsedNames(t, "package p;"+text[found.span.Lo:found.span.Hi])...)
		}
		want := parsedNames(t, text)
		if diff := cmp.Diff(want, outlined) + cmp.Diff(want, reparsed); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func FuzzOutlineStaysInTheText(f *testing.F) {
	f.Add(awkward)
	f.Add("var (a, /*\"\\")
	f.Fuzz(func(t *testing.T, text string) {
		outline := outlineOf(text)
		end := outline.headerEnd
		for _, found := range outline.declarations {
			if found.span.Lo < end || found.span.Hi < found.span.Lo || int(found.span.Hi) > len(text) {
				t.Fatalf("%+v after offset %d", found, end)
			}
			end = found.span.Hi
		}
	})
}
