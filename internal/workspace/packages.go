package workspace

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Packages are the folders of a repository that have a package.json, sorted by path.
type Packages []*Package

// Package is a manifest in its place among the others.
type Package struct {
	*Manifest
	Parent *Package // the nearest package around it

	files *View
	all   *Packages
}

// Packages reads the manifests among the scanned files through a view, whose Problems then name the bad ones.
func (t *Tree) Packages(files *View) (all Packages) {
	for _, file := range t.scanned {
		if path.Base(file) == "package.json" {
			all = append(all, &Package{Manifest: files.Manifest(file), files: files, all: &all})
		}
	}
	slices.SortFunc(all, func(a, b *Package) int { return strings.Compare(a.Folder, b.Folder) })
	for _, p := range all {
		if p.Folder != "." {
			p.Parent = all.At(path.Dir(p.Folder))
		}
	}
	return all
}

// At returns the nearest package at or above a folder, or nil.
func (all Packages) At(folder string) *Package {
	for _, at := range Upwards(folder) {
		if i, found := slices.BinarySearchFunc(all, at, func(p *Package, at string) int { return strings.Compare(p.Folder, at) }); found {
			return all[i]
		}
	}
	return nil
}

// Under returns the packages at or below a folder.
func (all Packages) Under(folder string) Packages {
	return slices.DeleteFunc(slices.Clone(all), func(p *Package) bool { return !Within(p.Folder, folder) })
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
	lock := p.files.LockFile(p.Folder)
	for _, other := range *p.all {
		if other.Declares(names...) != "" && p.files.LockFile(other.Folder) == lock && !other.Stray() {
			return other
		}
	}
	return nil
}

// IsMarker reports whether the manifest makes no package, as one that only sets the module type.
func (p *Package) IsMarker() bool { return p.Name == "" && len(p.ranges) == 0 && p.Parent != nil }

// Stray reports whether the packages around p declare workspaces, and none of them takes it in.
func (p *Package) Stray() bool {
	declared := false
	for around := p.Parent; around != nil; around = around.Parent {
		relative, member := strings.TrimPrefix(p.Folder, around.Folder+"/"), false
		for _, pattern := range p.files.MemberPatterns(around.Folder) {
			declared = true
			if pattern, negated := strings.CutPrefix(pattern, "!"); doublestar.MatchUnvalidated(path.Clean(pattern), relative) {
				member = !negated
			}
		}
		if member {
			return false
		}
	}
	return declared
}

// Top returns the outermost folder above dir that declares workspaces, or else the nearest
// with a manifest, or else dir. All are absolute.
func Top(dir string) string {
	top := ""
	for at := dir; ; at = filepath.Dir(at) {
		if tree := NewTree(at, nil); tree.IsFile("package.json") && (top == "" || len(tree.MemberPatterns(".")) > 0) {
			top = at
		}
		if at == filepath.Dir(at) {
			return cmp.Or(top, dir)
		}
	}
}
