package runner

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

type cypress struct{}

func (cypress) list(_ context.Context, tool *Tool, plan *planner) []member {
	tool.Server = firstGroup(baseURL().FindStringSubmatch(plan.tree.Text(tool.Config)))
	files := slices.DeleteFunc(slices.Clone(plan.tree.Under(path.Join(tool.Dir, "cypress"))), func(file string) bool {
		return !nameFits(file, "*.cy.*", "*.spec.*") || Within(file, path.Join(tool.Dir, "cypress/component"))
	})
	if len(files) == 0 { // its specPattern points elsewhere
		files = slices.DeleteFunc(slices.Clone(plan.tree.Under(tool.Dir)), func(file string) bool { return !nameFits(file, "*.cy.*") })
	}
	return membersOf(files, E2E)
}

func (cypress) invoke(job *Job, options Options, out string) invocation {
	call := invocation{args: slices.Concat(job.program, []string{"run"}, job.flags), parts: true}
	if chosen := job.selection(options); !job.everything(chosen) {
		call.add("--spec", strings.Join(job.locals(chosen.files), ","))
	}
	call.addIf(options.NoRetries, "--config", "retries=0")
	if out != "" {
		// Without [hash], each spec's report replaces the one before.
		call.add("--reporter", "junit", "--reporter-options", "mochaFile="+filepath.Join(out, "[hash].xml"))
		call.reports = []string{filepath.Join(out, "*.xml")}
	}
	return call
}
