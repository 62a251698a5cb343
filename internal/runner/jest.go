package runner

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type jest struct{}

func (jest) list(ctx context.Context, tool *Tool, plan *planner) []member {
	if plan.covered(tool) {
		return nil
	}
	tool.CoverageTool = "v8"
	if tool.configMentions("coverageProvider") && !tool.configMentions("v8") {
		tool.CoverageTool = "babel"
	}
	var files []string
	if !plan.ask(ctx, tool, &files, nil, "--listTests", "--json") {
		return plan.guess(tool)
	}
	projectOf := jestProjects(ctx, tool, plan)
	members := make([]member, len(files))
	for i, file := range files {
		members[i] = member{file: tool.fromRunner(file), group: projectOf[file], tier: tierOfProject(projectOf[file])}
	}
	return members
}

// jestProjects finds the files of the projects that name a tier. A listing does not tell them apart.
func jestProjects(ctx context.Context, tool *Tool, plan *planner) map[string]string {
	var shown struct {
		Configs []struct{ DisplayName struct{ Name string } }
	}
	if !gathersProjects(plan.tree, tool) || !plan.ask(ctx, tool, &shown, nil, "--showConfig") {
		return nil
	}
	projectOf := map[string]string{}
	for _, config := range shown.Configs {
		var files []string
		if name := config.DisplayName.Name; tierOfProject(name) != "" && plan.ask(ctx, tool, &files, nil, "--selectProjects="+name, "--listTests", "--json") {
			for _, file := range files {
				projectOf[file] = name
			}
		}
	}
	return projectOf
}

func (jest) invoke(job *Job, options Options, out string) invocation {
	call := invocation{args: slices.Clone(job.program)}
	chosen := job.selection(options)
	switch projects := job.wholeGroups(chosen); {
	case job.everything(chosen):
	case projects != nil:
		for _, project := range projects {
			call.add("--selectProjects=" + project)
		}
	default:
		call.add(jestFilters(job, chosen.files)...)
	}
	flags := job.ownFlags(job.args)
	inBand := slices.Contains(flags, "--runInBand") || slices.Contains(flags, "-i") // Jest refuses it beside --maxWorkers
	call.add(flags...)
	call.addIf(chosen.tests != nil, "--testNamePattern="+titlePattern(chosen.tests))
	call.addIf(job.Shard.Count > 0 && !chosen.narrowed, "--shard="+job.Shard.String())
	call.addIf(options.Workers > 0 && !inBand, fmt.Sprint("--maxWorkers=", options.Workers))
	call.addIf(options.Seed != 0, "--randomize", fmt.Sprint("--seed=", options.Seed))
	if out != "" {
		reporter := filepath.Join(out, "journal.cjs")
		call.reports = []string{filepath.Join(out, "report.json")}
		call.helpers, call.journal = map[string]string{reporter: journalReporter}, fileJournal(filepath.Join(out, "journal.jsonl"))
		call.add("--reporters=default", "--reporters="+reporter, "--json", "--outputFile="+call.reports[0], "--testLocationInResults")
		call.addIf(!options.Coverage, "--coverage=false")
	}
	if options.Coverage {
		// The project's thresholds are meant for all tiers together.
		call.coverage = filepath.Join(out, "coverage", "coverage-final.json")
		call.add("--coverage", "--coverageProvider="+job.CoverageTool, "--coverageReporters=json",
			"--coverageDirectory="+filepath.Dir(call.coverage), "--coverageThreshold={}")
	}
	call.add("--ci") // last, so that no flag that takes a list swallows the user's arguments
	return call
}

func jestFilters(job *Job, files []string) []string {
	entries := job.cover(files)
	if len(entries) == len(files) {
		return append([]string{"--runTestsByPath"}, job.locals(files)...)
	}
	return distinct(entries, func(entry string) string {
		filter := regexp.QuoteMeta(strings.TrimPrefix(job.local(entry), "./"))
		if strings.HasSuffix(entry, "/") {
			return "/" + filter + "/"
		}
		return "/" + filter + "$"
	})
}
