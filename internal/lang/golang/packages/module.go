package packages

import (
	"go/version"
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/testvet/testvet/internal/workspace"
)

// Module is what a go.mod says. It is zero for a folder outside any module.
type Module struct {
	// SeedWorks is set if math/rand.Seed fixes the global generator, as it did before Go 1.24.
	SeedWorks bool

	goVersion string
	folders   map[string]string // of this module and those it replaces with folders, by module path
}

// Since reports whether the module is known to need a version of Go, such as "1.24", or a later one.
func (m Module) Since(wanted string) bool { return version.Compare("go"+m.goVersion, "go"+wanted) >= 0 }

type moduleKey string

// ModuleOf returns the module that a folder belongs to.
func ModuleOf(files *workspace.View, folder string) Module {
	return workspace.Share(files, moduleKey(folder), func(files *workspace.View) Module {
		src, err := files.Read(path.Join(folder, "go.mod"))
		switch {
		case err == nil:
			return readModule(folder, src.Text)
		case folder == path.Dir(folder):
			return Module{SeedWorks: true} // the version is unknown, and a doubt means silence
		}
		return ModuleOf(files, path.Dir(folder))
	})
}

// readModule goes by the file's syntax, since the strict parser refuses the directives of a newer
// Go and the lax one drops replacements.
func readModule(folder, text string) Module {
	module := Module{SeedWorks: true, folders: map[string]string{}}
	parsed, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if err != nil {
		module.folders[modfile.ModulePath([]byte(text))] = folder
		return module
	}
	if parsed.Module != nil {
		module.folders[parsed.Module.Mod.Path] = folder
	}
	if parsed.Go != nil {
		module.SeedWorks = version.Compare("go"+parsed.Go.Version, "go1.24") < 0
		module.goVersion = parsed.Go.Version
	}
	directive := func(words []string) {
		switch last := strings.Trim(words[len(words)-1], `"`); {
		case words[0] == "replace" && len(words) > 3 && strings.HasPrefix(last, "."):
			module.folders[strings.Trim(words[1], `"`)] = path.Join(folder, last)
		case words[0] == "godebug" && strings.HasPrefix(last, "randseednop="):
			module.SeedWorks = last == "randseednop=0"
		}
	}
	for _, statement := range parsed.Syntax.Stmt {
		switch statement := statement.(type) {
		case *modfile.Line:
			directive(statement.Token)
		case *modfile.LineBlock:
			for _, line := range statement.Line {
				directive(append([]string{statement.Token[0]}, line.Token...))
			}
		}
	}
	return module
}

// Folder returns where an import path of a test in a folder is in the project, if it is.
func (m Module) Folder(testFolder, importPath string) (string, bool) {
	for prefix := importPath; prefix != path.Dir(prefix); prefix = path.Dir(prefix) {
		if folder, ok := m.folders[prefix]; ok {
			return path.Join(folder, importPath[len(prefix):]), true
		}
	}
	// The standard library's module is named std, which its import paths leave out. To its tests,
	// the public packages are libraries like any other, but for the one under test.
	root, isStandard := m.folders["std"]
	if folder := path.Join(root, importPath); isStandard && importPath != "testing" && (folder == testFolder || strings.Contains(importPath, "internal/")) {
		return folder, true
	}
	return "", false
}
