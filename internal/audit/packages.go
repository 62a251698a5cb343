package audit

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/treesitter"
)

// choosePackages returns the folder's own package and those under it, if they can be graded.
func (g *gatherer) choosePackages() []*tools {
	dir, own := g.report.Dir, g.stack.Packages.At(g.report.Dir)
	var chosen []*tools
	for _, candidate := range slices.Compact(append([]*workspace.Package{own}, g.stack.Packages.Under(dir)...)) {
		if candidate.Fault != nil {
			g.report.notice(finding.Notice{File: candidate.File, Message: candidate.Fault.Error()})
			continue
		}
		if candidate != own && (candidate.Stray() && !own.Stray() || isSample(candidate.Folder, dir)) || !g.report.Options.AnyProject && !g.isTypeScriptReact(candidate) {
			continue
		}
		p := &tools{Package: candidate, stack: g.stack, loader: &modules.Loader{Files: g.files, Parse: treesitter.Parse}, testvet: g.config, testvetFile: candidate.File}
		g.graded[candidate], chosen = p, append(chosen, p)
	}
	return chosen
}

func (g *gatherer) isTypeScriptReact(p *workspace.Package) bool {
	has := func(extensions ...string) bool {
		return slices.ContainsFunc(g.tree.Under(p.Folder), func(file string) bool {
			return slices.Contains(extensions, path.Ext(file)) && !strings.HasSuffix(file, ".d.ts")
		})
	}
	// A package that only inherits React may as well be the monorepo's server.
	react, _ := p.Sees(reactPackages...)
	if react == nil || react != p && !has(".tsx", ".jsx") {
		return false
	}
	typescript, _ := p.Sees("typescript")
	return typescript != nil || g.files.IsFile(path.Join(p.Folder, "tsconfig.json")) || has(".tsx") || has(".ts")
}

// isSample reports whether a package under the audited folder only shows or exercises the others.
func isSample(packageDir, dir string) bool {
	inside, _ := strings.CutPrefix(packageDir+"/", dir+"/")
	return workspace.Within(packageDir, dir) && slices.ContainsFunc(strings.Split(inside, "/"), func(folder string) bool {
		return slices.Contains([]string{"examples", "example", "samples", "templates", "template", "starters", "fixtures", "__fixtures__", "testdata"}, folder)
	})
}

// shipsNothing reports whether a package documents the others, tries out the library around it,
// or is a monorepo's root without sources.
func (g *gatherer) shipsNothing(p *tools) bool {
	if p.Parent != nil && p.Declares(p.Parent.Name) != "" || slices.ContainsFunc([]string{"docs", "website", "playground", "demo", "storybook", "example"}, func(word string) bool { return strings.Contains(path.Base(p.Folder), word) }) {
		return p.Folder != g.report.Dir
	}
	return len(g.stack.Packages.Under(p.Folder)) > 1 && len(g.tree.Under(path.Join(p.Folder, "src"))) == 0
}

// owner returns the package that a file belongs to. A manifest without a name only sets the module type.
func (g *gatherer) owner(file string) *workspace.Package {
	p, known := g.owners[file]
	if !known {
		for p = g.stack.Packages.At(path.Dir(file)); p != nil && g.graded[p] == nil && p.IsMarker(); {
			p = p.Parent
		}
		g.owners[file] = p
	}
	return p
}
