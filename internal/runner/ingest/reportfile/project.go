package reportfile

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
)

// Project finds the files that reports speak of. It remembers its answers and is safe for concurrent use.
type Project struct {
	root    string
	roots   []string // root with slashes, and the same with links resolved
	dir     string   // where the tool ran, relative to root
	known   sync.Map // path relative to root -> whether it exists
	byName  func() map[string][]string
	modules func() map[string]string // Go module path -> folder
}

// NewProject takes the absolute root of the project, and the folder where the tool ran if that is another.
func NewProject(root, dir string) *Project {
	p := &Project{root: root, roots: []string{filepath.ToSlash(root)}, dir: "."}
	if resolved, err := filepath.EvalSymlinks(root); err == nil && resolved != root {
		p.roots = append(p.roots, filepath.ToSlash(resolved))
	}
	if inside, found := trimFolder(filepath.ToSlash(dir), p.roots); found {
		p.dir = inside
	}
	p.byName = sync.OnceValue(p.listFiles)
	p.modules = sync.OnceValue(p.listModules)
	return p
}

// OSPath returns where a file is, given its path relative to the root.
func (p *Project) OSPath(file string) string { return filepath.Join(p.root, filepath.FromSlash(file)) }

func (p *Project) exists(file string) bool {
	if known, found := p.known.Load(file); found {
		return known.(bool)
	}
	_, err := os.Stat(p.OSPath(file))
	p.known.Store(strings.Clone(file), err == nil) // a clone, or the key would keep a whole report in memory
	return err == nil
}

// Find returns the project's file for a relative path: from where the tool ran, from the root, or
// else the only file whose path ends that way.
func (p *Project) Find(relative string) (file string, found bool) {
	for _, candidate := range []string{path.Join(p.dir, relative), relative} {
		if p.exists(candidate) {
			return candidate, true
		}
	}
	for _, candidate := range p.byName()[path.Base(relative)] {
		if strings.HasSuffix(candidate, "/"+relative) {
			if found {
				return "", false
			}
			file, found = candidate, true
		}
	}
	return file, found
}

const maxListed = 500_000

func (p *Project) listFiles() map[string][]string {
	files, count := map[string][]string{}, 0
	_ = fs.WalkDir(os.DirFS(p.root), ".", func(file string, entry fs.DirEntry, err error) error {
		if count++; count > maxListed {
			return fs.SkipAll
		}
		switch {
		case err != nil || file == ".": // what cannot be listed is not found
		case !entry.IsDir():
			files[entry.Name()] = append(files[entry.Name()], file)
		case entry.Name() == "node_modules" || entry.Name() == "vendor" || entry.Name()[0] == '.':
			return fs.SkipDir
		}
		return nil
	})
	return files
}

func (p *Project) listModules() map[string]string {
	modules := map[string]string{}
	for _, file := range append([]string{path.Join(p.dir, "go.mod")}, p.byName()["go.mod"]...) {
		text, err := Read(p.OSPath(file))
		if module := modfile.ModulePath([]byte(text)); err == nil && modules[module] == "" {
			modules[module] = path.Dir(file)
		}
	}
	return modules
}

// GoPath turns an import path, or a file below one, into a path relative to the root. It returns
// one that lies in none of the project's modules unchanged.
func (p *Project) GoPath(importPath string) string {
	for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
		if folder, found := p.modules()[module]; found {
			return path.Join(folder, strings.TrimPrefix(importPath, module))
		}
	}
	if inside, found := trimFolder(strings.TrimPrefix(importPath, "_"), p.roots); found {
		return inside
	}
	return importPath
}

func trimFolder(file string, folders []string) (inside string, found bool) {
	for _, folder := range folders {
		if rest, found := strings.CutPrefix(file+"/", strings.TrimSuffix(folder, "/")+"/"); found && folder != "" {
			return path.Clean("./" + rest), true
		}
	}
	return "", false
}

// Text returns the content of a file of the project, or "".
func (p *Project) Text(file string) string {
	if !filepath.IsLocal(file) {
		return ""
	}
	text, _ := Read(filepath.Join(p.root, file)) // one that cannot be read tells nothing
	return text
}
