package runner

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed journal.cjs
var journalReporter string

type vitest struct{}

func (vitest) list(ctx context.Context, tool *Tool, plan *planner) []member {
	if plan.covered(tool) {
		return nil
	}
	tool.NoCoverage = "install @vitest/coverage-v8"
	providers := []string{"v8", "istanbul"}
	if strings.Contains(plan.tree.Text(tool.Config), "istanbul") {
		slices.Reverse(providers)
	}
	for _, provider := range providers {
		if plan.tree.installed(tool.Dir, "@vitest/coverage-"+provider).Version != "" {
			tool.CoverageTool, tool.NoCoverage = provider, ""
			break
		}
	}
	var listed []struct{ File, ProjectName string }
	tooOld := tool.Version != "" && !tool.atLeast("2.1.0") // it would take "list" for a filter, and run tests
	if tooOld || !plan.ask(ctx, tool, &listed, nil, "list", "--filesOnly", "--json={file}") {
		return plan.guess(tool)
	}
	members := make([]member, len(listed))
	for i, entry := range listed {
		members[i] = member{file: tool.fromRunner(entry.File), group: entry.ProjectName, tier: tierOfProject(entry.ProjectName)}
	}
	return members
}

// tierOfProject passes over projects that are named after an npm package, such as @shop/feature-flags.
func tierOfProject(name string) Tier {
	parts := slices.DeleteFunc(words(name), isTestWord)
	if tier := tierOfLabel(name); len(parts) == 1 || tier == E2E || slices.Contains(parts, string(tier)) {
		return tier
	}
	return ""
}

func (vitest) invoke(job *Job, options Options, out string) invocation {
	call := invocation{args: slices.Concat(job.program, []string{"run"}, job.ownFlags(job.args))}
	chosen := job.selection(options)
	switch projects := job.wholeGroups(chosen); {
	case job.everything(chosen):
	case projects != nil:
		for _, project := range projects {
			call.add("--project=" + project)
		}
	default:
		call.add(vitestFilters(job, chosen.files)...)
	}
	call.addIf(chosen.tests != nil, "--testNamePattern="+titlePattern(chosen.tests))
	if job.atLeast("4.1.0") {
		call.add("--update=none")
	} else {
		call.env = []string{"CI=true"} // before 4.1, the only way to keep it from writing new snapshots
	}
	call.addIf(job.Shard.Count > 0 && !chosen.narrowed, "--shard="+job.Shard.String())
	call.addIf(options.Workers > 0, fmt.Sprint("--maxWorkers=", options.Workers))
	call.addIf(options.Workers > 0 && job.Version != "" && !job.atLeast("4.0.0"), "--minWorkers=1")
	call.addIf(options.Seed != 0, "--sequence.shuffle.files", "--sequence.shuffle.tests", fmt.Sprint("--sequence.seed=", options.Seed))
	call.addIf(options.NoRetries, "--retry=0")
	if out == "" {
		return call
	}
	reporter := filepath.Join(out, "journal.cjs")
	call.reports = []string{filepath.Join(out, "report.json"), filepath.Join(out, "report.xml")}
	call.helpers, call.journal = map[string]string{reporter: journalReporter}, fileJournal(filepath.Join(out, "journal.jsonl"))
	call.addIf(job.atLeast("3.0.0"), "--includeTaskLocation", "--reporter="+reporter)
	// Only the console names an unhandled error, and "dot" prints little else.
	call.add("--reporter=dot", "--reporter=json", "--reporter=junit", "--outputFile.json="+call.reports[0], "--outputFile.junit="+call.reports[1])
	if !options.Coverage || job.CoverageTool == "" {
		call.add("--coverage.enabled=false")
		return call
	}
	call.coverage = filepath.Join(out, "coverage", "coverage-final.json")
	call.add("--coverage.enabled", "--coverage.provider="+job.CoverageTool, "--coverage.reportOnFailure", "--coverage.reporter=json",
		"--coverage.reportsDirectory="+filepath.Dir(call.coverage))
	if job.configMentions("thresholds") {
		// They are meant for all tiers together, and autoUpdate would rewrite the config.
		for _, threshold := range []string{"lines=0", "functions=0", "branches=0", "statements=0", "autoUpdate=false"} {
			call.add("--coverage.thresholds." + threshold)
		}
	}
	return call
}

func vitestFilters(job *Job, files []string) []string {
	var filters []string
	for _, entry := range job.cover(files) {
		if strings.HasSuffix(entry, "/") {
			filters = append(filters, filepath.ToSlash(job.abs(entry))+"/") // a relative folder misses the projects below it
		} else {
			filters = append(filters, job.local(entry))
		}
	}
	return filters
}

func (t *Tool) configMentions(word string) bool {
	return strings.Contains((&Tree{Root: t.Root}).Text(t.Config), word)
}
