// Package stack reads what a JavaScript repository says about its tools: manifests, lock files,
// lint configuration and CI workflows. It executes none of them.
package stack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// maxFileSize leaves room for the lock files of large monorepos.
const maxFileSize = 64 << 20

// Repository is a folder and the packages in it. Paths are slash-separated and relative to it.
type Repository struct {
	Notices []finding.Notice // files that could not be read

	root     string
	files    []string
	packages map[string]*Package
	locks    map[string]lockFile
	commands []command // what CI runs
}

// Package is a folder with a package.json.
type Package struct {
	Dir    string // "." at the root
	Name   string
	Parent *Package // the nearest package around it
	Fault  error    // why its manifest could not be read

	repository   *Repository
	dependencies map[string]string
	manifest     manifest
}

type manifest struct {
	Name                                                                  string
	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
	Scripts                                                               map[string]any
	Workspaces, ESLintConfig                                              json.RawMessage
}

// Open reads the manifests among a repository's files.
func Open(root string, files []string) *Repository {
	r := &Repository{root: root, files: slices.Sorted(slices.Values(files)), packages: map[string]*Package{}, locks: map[string]lockFile{}}
	for _, file := range r.files {
		if path.Base(file) == "package.json" {
			r.packages[path.Dir(file)] = r.readPackage(file)
		}
	}
	for dir, p := range r.packages {
		if dir != "." {
			p.Parent = r.PackageAt(path.Dir(dir))
		}
	}
	r.readWorkflows()
	return r
}

func (r *Repository) readPackage(file string) *Package {
	p := &Package{Dir: path.Dir(file), repository: r, dependencies: map[string]string{}}
	text, err := r.load(file)
	if err == nil {
		err = json.Unmarshal([]byte(text), &p.manifest)
		if _, oddField := errors.AsType[*json.UnmarshalTypeError](err); oddField {
			err = nil // package managers pass over these too
		} else if err != nil {
			err = fmt.Errorf("it is not valid JSON (%w); correct it", err)
		}
	}
	p.Name, p.Fault = p.manifest.Name, err
	for _, group := range []map[string]string{p.manifest.PeerDependencies, p.manifest.OptionalDependencies, p.manifest.DevDependencies, p.manifest.Dependencies} {
		maps.Copy(p.dependencies, group)
	}
	return p
}

func (r *Repository) load(file string) (string, error) {
	read, err := source.Read(filepath.Join(r.root, filepath.FromSlash(file)), file, maxFileSize)
	if err != nil {
		return "", err
	}
	return read.Text, nil
}

// Read returns a file's text, and gives a notice if the file is there but cannot be read.
func (r *Repository) Read(file string) (string, bool) {
	text, err := r.load(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.notice(file, err.Error())
	}
	return text, err == nil
}

func (r *Repository) notice(file, message string) {
	if notice := (finding.Notice{File: file, Message: message}); !slices.Contains(r.Notices, notice) {
		r.Notices = append(r.Notices, notice)
	}
}

// Has reports whether a file is in the listing.
func (r *Repository) Has(file string) bool {
	_, found := slices.BinarySearch(r.files, file)
	return found
}

// Starting returns the listed files whose path starts with a prefix.
func (r *Repository) Starting(prefix string) []string {
	from, _ := slices.BinarySearch(r.files, prefix)
	to := from
	for to < len(r.files) && strings.HasPrefix(r.files[to], prefix) {
		to++
	}
	return r.files[from:to]
}

// PackageAt returns the nearest package at or above a folder, or nil.
func (r *Repository) PackageAt(dir string) *Package {
	for ; ; dir = path.Dir(dir) {
		if p := r.packages[dir]; p != nil || dir == path.Dir(dir) {
			return p
		}
	}
}

// PackagesUnder returns the packages at or below a folder, sorted by path.
func (r *Repository) PackagesUnder(dir string) []*Package {
	var found []*Package
	for _, at := range slices.Sorted(maps.Keys(r.packages)) {
		if Within(at, dir) {
			found = append(found, r.packages[at])
		}
	}
	return found
}

// Within reports whether a path is a folder or lies below it.
func Within(file, dir string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

// Manifest returns the path of the package.json.
func (p *Package) Manifest() string { return path.Join(p.Dir, "package.json") }

// Declares returns the first of some dependencies that the package itself lists, or "".
func (p *Package) Declares(names ...string) string {
	for _, name := range names {
		if _, ok := p.dependencies[name]; ok {
			return name
		}
	}
	return ""
}

// Sees returns the nearest package, p or one around it, that lists one of some dependencies.
func (p *Package) Sees(names ...string) (owner *Package, name string) {
	for ; p != nil; p = p.Parent {
		if name := p.Declares(names...); name != "" {
			return p, name
		}
	}
	return nil, ""
}

// Sibling returns another package of the same workspaces that lists one of some dependencies, or
// nil. Package managers that hoist make it available to all.
func (p *Package) Sibling(names ...string) *Package {
	dir, _ := p.lock()
	for _, other := range p.repository.PackagesUnder(cmp.Or(dir, ".")) {
		if own, _ := other.lock(); own == dir && other.Declares(names...) != "" && !other.Stray() {
			return other
		}
	}
	return nil
}

// DeclaresPrefix reports whether the name of one of the package's dependencies starts with a prefix.
func (p *Package) DeclaresPrefix(prefix string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(p.dependencies)), func(name string) bool { return strings.HasPrefix(name, prefix) })
}

// ScriptConfig returns the file that the test script gives a runner with --config, or "".
func (p *Package) ScriptConfig(runner string) string {
	for _, name := range []string{"test", "test:unit"} {
		script, _ := p.manifest.Scripts[name].(string)
		words := strings.Fields(strings.ReplaceAll(script, "--config=", "--config "))
		for i := slices.Index(words, runner); i >= 0 && i+1 < len(words); i++ {
			if file := path.Join(p.Dir, words[i+1]); (words[i] == "--config" || words[i] == "-c") && p.repository.Has(file) {
				return file
			}
		}
	}
	return ""
}

// IsMarker reports whether the manifest makes no package, as one that only sets the module type.
func (p *Package) IsMarker() bool { return p.Name == "" && len(p.dependencies) == 0 && p.Parent != nil }

// Top returns the outermost folder above dir that declares workspaces, or else the nearest
// with a manifest, or else dir. All are absolute.
func Top(dir string) string {
	top := ""
	for at := dir; ; at = filepath.Dir(at) {
		p := (&Repository{root: at}).readPackage("package.json")
		if !errors.Is(p.Fault, fs.ErrNotExist) && (top == "" || len(p.workspaces()) > 0) {
			top = at
		}
		if at == filepath.Dir(at) {
			return cmp.Or(top, dir)
		}
	}
}

// Stray reports whether the packages around p declare workspaces, and none of them takes it in.
func (p *Package) Stray() bool {
	declared := false
	for around := p.Parent; around != nil; around = around.Parent {
		relative, member := strings.TrimPrefix(p.Dir, around.Dir+"/"), false
		for _, pattern := range around.workspaces() {
			declared = true
			pattern, negated := strings.CutPrefix(pattern, "!")
			if matched, _ := doublestar.Match(path.Clean(pattern), relative); matched {
				member = !negated
			}
		}
		if member {
			return false
		}
	}
	return declared
}

func (p *Package) workspaces() []string {
	var listed struct{ Packages []string }
	if text, ok := p.repository.Read(path.Join(p.Dir, "pnpm-workspace.yaml")); ok && yaml.Unmarshal([]byte(text), &listed) == nil {
		return listed.Packages
	}
	if json.Unmarshal(p.manifest.Workspaces, &listed.Packages) != nil && json.Unmarshal(p.manifest.Workspaces, &listed) != nil {
		return nil
	}
	return listed.Packages
}
