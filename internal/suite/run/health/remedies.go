package health

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/workspace"
)

// Remedies returns the fixes that may cure a failure of the test in file, the likeliest first.
func Remedies(tree *workspace.Tree, job *runner.Job, file string, failure results.Failure, verdict *classify.Classification) []*Fix {
	p := project{tree, job.Dir, job.Stack}
	missing := classify.MissingImport(failure)
	var fixes []*Fix
	switch {
	case job.Missing != "":
	case verdict.Diagnosis == classify.ORMClient:
		fixes = append(fixes, p.prismaFix())
	case verdict.Component == classify.Schema:
		fixes = append(fixes, p.migrationFix())
	case verdict.Type == classify.BadEnvironment && verdict.Diagnosis == classify.Configuration && verdict.Kind == "":
		fixes = append(fixes, p.envFix())
	case p.stack == "go":
		fixes = p.goRemedies(file, missing, failure.Message)
	case missing == "":
	case p.stack == "node":
		fixes = append(fixes, p.movedScriptFix(file))
	case p.stack == "php":
		fixes = append(fixes, p.movedClassFix(file, missing))
		if manifest := p.Upward(p.dir, "composer.json"); manifest != "" {
			fixes = append(fixes, project{tree, path.Dir(manifest), p.stack}.commandFix("composer", "dump-autoload", "--no-interaction"))
		}
	}
	return slices.DeleteFunc(fixes, func(fix *Fix) bool { return fix == nil })
}

var (
	lacksCode    = lazy.Regexp(`\.go:\d+:\d+: (?:undefined: |.+ undefined \(|pattern .+: no matching files)`)
	lacksModules = lazy.Regexp(`missing go\.sum entry|updates to go\.mod needed`)
)

func (p project) goRemedies(file, missing, message string) []*Fix {
	module := p.goModule().Module.Mod.Path
	isOwn := strings.HasPrefix(missing, module+"/")
	switch {
	case isOwn || lacksCode().MatchString(message):
		fixes := []*Fix{p.movedPackageFix(file, module, missing), p.sqlcFix()}
		if slices.ContainsFunc(p.Under(p.dir), func(file string) bool {
			return path.Ext(file) == ".go" && strings.Contains("\n"+p.Text(file), "\n//go:generate ")
		}) {
			fixes = append(fixes, p.commandFix("go", "generate", "./..."))
		}
		return fixes
	case missing != "" || lacksModules().MatchString(message):
		return []*Fix{p.commandFix("go", "mod", "tidy")}
	}
	return nil
}
