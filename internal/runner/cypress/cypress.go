// Package cypress runs Cypress.
package cypress

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/node"
	"github.com/testvet/testvet/internal/workspace"
)

// Adapter is Cypress's.
type Adapter struct{}

var spec = node.Spec{
	Program: "cypress", Module: "cypress", ConfigFlag: "--config-file",
	Starts: func(arguments []string) bool { return len(arguments) > 0 && arguments[0] == "run" },
	Grammar: runner.Grammar{
		Switches: []string{"--headed", "--headless", "--component", "--e2e", "--record", "--parallel", "--quiet"},
		Aliases: map[string]string{
			"--config-file": "--config", "-C": "--config", "--config": "--overrides", "-c": "--overrides",
			"-s": "--spec", "-r": "--reporter", "-o": "--reporter-options", "-q": "--quiet",
		},
		Dropped: []string{"run", "--reporter", "--reporter-options"},
	},
}

func (Adapter) Name() runner.Name                 { return "cypress" }
func (Adapter) Entry() runner.Entry               { return spec.Entry() }
func (Adapter) Read(*runner.Job, *runner.Reading) {}

func (Adapter) Traits(string) runner.Traits {
	return runner.Traits{Browser: true, NestedNames: true, Filters: []string{"--spec", "--parallel", "--overrides"}}
}

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	return spec.Detect(a, plan)
}

func (Adapter) List(_ context.Context, tool *runner.Tool, plan *runner.Planner) []runner.Member {
	kind, usual := "e2e", "cypress/e2e/**/*.cy.{js,jsx,ts,tsx}"
	if tool.Flags.Has("--component") {
		kind, usual = "component", "**/*.cy.{js,jsx,ts,tsx}"
	}
	settings := node.Settings(tool)
	own, _ := workspace.Dig(settings, kind).(map[string]any)
	tool.Server = node.Address(own["baseUrl"])
	included, excluded := workspace.Strings(own["specPattern"]), workspace.Strings(own["excludeSpecPattern"])
	// What only running the config would tell is left to Cypress.
	_, isComputed := own["specPattern"]
	if included == nil {
		included, tool.Guessed = []string{usual}, isComputed || own == nil || own["..."] != nil
	}
	fits := func(globs []string, file string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool {
			return doublestar.MatchUnvalidated(path.Join(tool.Dir, glob), file) || !strings.Contains(glob, "/") && doublestar.MatchUnvalidated(glob, path.Base(file))
		})
	}
	named := strings.Split(tool.Flags.Value("--spec"), ",")
	files := runner.Those(plan.Tree.Under(tool.Dir), func(file string) bool {
		return fits(included, file) && !fits(excluded, file) && (named[0] == "" || fits(named, file))
	})
	if len(files) == 0 && (tool.Guessed || isComputed) && plan.Asked(tool.Dir) {
		return []runner.Member{{}}
	}
	return runner.MembersOf(files, runner.E2E)
}

func (Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	call := runner.Invocation{Parts: true}
	if chosen := job.Selection(trial); !job.Everything(chosen) {
		call.Add("--spec", strings.Join(job.Locals(chosen.Files), ","))
	}
	if overrides := job.Flags.Value("--overrides"); trial.NoRetries && !strings.HasPrefix(overrides, "{") {
		call.Add("--config", strings.TrimPrefix(overrides+",retries=0", ","))
	}
	if out != "" {
		// Without [hash], each spec's report replaces the one before.
		call.Add("--reporter", "junit", "--reporter-options", "mochaFile="+filepath.Join(out, "[hash].xml"))
		call.Reports = []string{filepath.Join(out, "*.xml")}
	}
	call.Args = slices.Concat(job.Program, []string{"run"}, job.With(call.Args...))
	return call
}
