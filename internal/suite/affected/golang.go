package affected

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/testvet/testvet/internal/base/lazy"
	gopackages "github.com/testvet/testvet/internal/lang/golang/packages"
	"github.com/testvet/testvet/internal/runner"
)

// packages is what the graph knows of Go.
type packages struct {
	modules map[string][]string // folders by module path, which go.work may join
	files   map[string][]string // by folder, with the deleted ones
}

func (g *graph) readPackages() *packages {
	p := &g.packages
	if p.files != nil {
		return p
	}
	p.modules, p.files = map[string][]string{}, map[string][]string{}
	for _, file := range slices.Concat(g.tree.Under("."), g.around["."]) {
		if folder := path.Dir(file); path.Base(file) == "go.mod" {
			name := modfile.ModulePath([]byte(g.tree.Text(file)))
			p.modules[name] = append(p.modules[name], folder)
		} else if languageOf(file) == golang {
			p.files[folder] = append(p.files[folder], file)
		}
	}
	return p
}

// runsOtherCode are the imports with which a package starts programs or reads source.
var runsOtherCode = []string{"os/exec", "plugin", "go/parser", "go/build", "golang.org/x/tools/go/packages", "github.com/rogpeppe/go-internal/testscript"}

var leavesFolder = lazy.Regexp("[\"`]\\.\\.[/\"`]")

// goUses ignores build tags, so that it holds for every tier and platform.
func (g *graph) goUses(file, text string) (used []string) {
	p, folder := g.readPackages(), path.Dir(file)
	parsed, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly)
	if err != nil {
		g.doubt(file, "cannot be parsed")
		return nil
	}
	if strings.HasSuffix(file, "_test.go") {
		used = append(used, g.group("go test "+folder, func() []string { return slices.Clone(p.files[folder]) }))
		if leavesFolder().MatchString(text) {
			g.doubt(file, "reads files outside its folder")
		}
	}
	if strings.Contains(text, "//go:embed") {
		used = append(used, g.around[folder]...)
	}
	for _, spec := range parsed.Imports {
		name, _ := strconv.Unquote(spec.Path.Value) // it was parsed
		if slices.Contains(runsOtherCode, name) {
			g.doubt(file, "may start or read other code ("+name+")")
		}
		var folders []string
		if replaced, found := gopackages.ModuleOf(g.view, folder).Folder(folder, name); found {
			folders = append(folders, replaced)
		}
		for module := name; module != path.Dir(module); module = path.Dir(module) {
			for _, home := range p.modules[module] {
				folders = append(folders, path.Join(home, name[len(module):]))
			}
		}
		for _, at := range folders {
			if p.files[at] == nil && g.view.IsFolder(at) {
				g.doubt(file, "imports "+name+" from files that git does not list")
			}
			used = append(used, g.group("go "+at, func() []string {
				return runner.Those(p.files[at], func(other string) bool { return !strings.HasSuffix(other, "_test.go") })
			}))
		}
	}
	return used
}
