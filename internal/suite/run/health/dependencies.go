package health

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/testvet/testvet/internal/runner"
)

// dependencies never offers an install, which would download a runner.
func (p project) dependencies(jobs []*runner.Job) []Check {
	const name = "dependencies"
	for _, job := range jobs {
		if job.Missing != "" {
			return []Check{p.check(name, Problem, "%s", job.Missing)}
		}
	}
	if missing := p.missingPackages(); len(missing) > 0 {
		return []Check{p.check(name, Problem, "not installed: %s; run `%s install`", some(missing), jobs[0].PackageManager)}
	}
	if p.stack == "go" && p.lacksSums() {
		check := p.check(name, Problem, "go.mod requires modules, and there is no go.sum")
		check.Fix = p.commandFix("go", "mod", "tidy")
		return []Check{check}
	}
	return []Check{p.check(name, OK, "in place")}
}

func (p project) missingPackages() []string {
	if p.stack != "node" || p.Upward(p.dir, ".pnp.cjs") != "" {
		return nil
	}
	manifest := p.Manifest(path.Join(p.dir, "package.json"))
	declared := slices.AppendSeq(slices.Collect(maps.Keys(manifest.Dependencies)), maps.Keys(manifest.DevDependencies))
	slices.Sort(declared)
	return slices.DeleteFunc(declared, func(name string) bool { return p.Upward(p.dir, "node_modules/"+name) != "" })
}

func (p project) goModule() *modfile.File {
	module, err := modfile.Parse("go.mod", []byte(p.Text(path.Join(p.dir, "go.mod"))), nil)
	if err != nil || module.Module == nil {
		return &modfile.File{Module: &modfile.Module{}}
	}
	return module
}

// lacksSums knows that a module has no go.sum if all that it requires is on disk.
func (p project) lacksSums() bool {
	module := p.goModule()
	remote := slices.ContainsFunc(module.Require, func(required *modfile.Require) bool {
		return !slices.ContainsFunc(module.Replace, func(replaced *modfile.Replace) bool { return replaced.Old.Path == required.Mod.Path })
	})
	return remote && p.First(p.dir, "go.sum", "vendor") == "" && p.Upward(p.dir, "go.work") == ""
}

// some lists the first few names.
func some(names []string) string {
	const few = 5
	if len(names) > few {
		return strings.Join(names[:few], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
