package audit

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/audit/stack"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/treesitter"
)

// choosePackages returns the folder's own package and those under it, if they can be graded.
func (g *gatherer) choosePackages() []*tools {
	dir, own := g.report.Dir, g.repository.PackageAt(g.report.Dir)
	var chosen []*tools
	for _, candidate := range slices.Compact(append([]*stack.Package{own}, g.repository.PackagesUnder(dir)...)) {
		if candidate.Fault != nil {
			g.report.Notices = append(g.report.Notices, finding.Notice{File: candidate.Manifest(), Message: candidate.Fault.Error()})
			continue
		}
		if candidate != own && (candidate.Stray() && !own.Stray() || isSample(candidate.Dir, dir)) || !g.report.Options.AnyProject && !g.isTypeScriptReact(candidate) {
			continue
		}
		p := &tools{Package: candidate, loader: &modules.Loader{Files: g.files, Parse: treesitter.Parse}, testvet: g.config, testvetFile: candidate.Manifest()}
		g.graded[candidate], chosen = p, append(chosen, p)
	}
	return chosen
}

func (g *gatherer) isTypeScriptReact(p *stack.Package) bool {
	prefix := strings.TrimPrefix(p.Dir+"/", "./")
	has := func(extensions ...string) bool {
		return slices.ContainsFunc(g.repository.Starting(prefix), func(file string) bool {
			return slices.Contains(extensions, path.Ext(file)) && !strings.HasSuffix(file, ".d.ts")
		})
	}
	// A package that only inherits React may as well be the monorepo's server.
	react, _ := p.Sees(reactPackages...)
	if react == nil || react != p && !has(".tsx", ".jsx") {
		return false
	}
	typescript, _ := p.Sees("typescript")
	return typescript != nil || g.repository.Has(path.Join(p.Dir, "tsconfig.json")) || has(".tsx") || has(".ts")
}

// isSample reports whether a package under the audited folder only shows or exercises the others.
func isSample(packageDir, dir string) bool {
	inside, _ := strings.CutPrefix(packageDir+"/", dir+"/")
	return stack.Within(packageDir, dir) && slices.ContainsFunc(strings.Split(inside, "/"), func(folder string) bool {
		return slices.Contains([]string{"examples", "example", "samples", "templates", "template", "starters", "fixtures", "__fixtures__", "testdata"}, folder)
	})
}

// shipsNothing reports whether a package documents the others, tries out the library around it,
// or is a monorepo's root without sources.
func (g *gatherer) shipsNothing(p *tools) bool {
	if p.Parent != nil && p.Declares(p.Parent.Name) != "" || slices.ContainsFunc([]string{"docs", "website", "playground", "demo", "storybook", "example"}, func(word string) bool { return strings.Contains(path.Base(p.Dir), word) }) {
		return p.Dir != g.report.Dir
	}
	return len(g.repository.PackagesUnder(p.Dir)) > 1 && len(g.repository.Starting(path.Join(p.Dir, "src")+"/")) == 0
}

// owner returns the package that a file belongs to. A manifest without a name only sets the module type.
func (g *gatherer) owner(file string) *stack.Package {
	p, known := g.owners[file]
	if !known {
		for p = g.repository.PackageAt(path.Dir(file)); p != nil && g.graded[p] == nil && p.IsMarker(); {
			p = p.Parent
		}
		g.owners[file] = p
	}
	return p
}
