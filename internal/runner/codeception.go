package runner

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

type codeception struct{}

func (codeception) list(ctx context.Context, tool *Tool, plan *planner) []member {
	var members []member
	var seen []string
	for _, config := range plan.tree.Named("*.suite.yml", "*.suite.dist.yml") {
		suite, _, _ := strings.Cut(path.Base(config), ".")
		if !Within(config, tool.Dir) || slices.Contains(seen, suite) {
			continue
		}
		seen = append(seen, suite)
		tier := tierOfSuite(suite)
		if strings.EqualFold(suite, "api") {
			tier = Integration
		}
		for _, file := range plan.tree.Under(path.Join(path.Dir(config), suite)) {
			if nameFits(file, "*Test.php", "*Cest.php", "*Cept.php", "*.feature") {
				members = append(members, member{file: file, group: suite, tier: tier})
			}
		}
	}
	probePHP(ctx, tool, tool.configMentions("coverage:"))
	return members
}

// split gives each suite a process, and in a suite that is only partly wanted, each file:
// codecept takes one suite and one path.
func (codeception) split(tool *Tool, members []member) [][]member {
	var parts [][]member
	for _, suite := range groupsOf(members) {
		elsewhere := func(m member) bool { return m.group != suite }
		wanted := slices.DeleteFunc(slices.Clone(members), elsewhere)
		if len(wanted) == len(slices.DeleteFunc(slices.Clone(tool.members), elsewhere)) {
			parts = append(parts, wanted)
		} else {
			parts = slices.AppendSeq(parts, slices.Chunk(wanted, 1))
		}
	}
	return parts
}

func (codeception) invoke(job *Job, options Options, out string) invocation {
	call := invocation{args: append(slices.Clone(job.program), "run", job.own[0].group)}
	chosen := job.selection(options)
	call.addIf(job.wholeGroups(chosen) == nil && len(chosen.files) == 1, job.local(chosen.files[0]))
	call.addIf(job.Shard.Count > 0 && !chosen.narrowed, "--shard="+job.Shard.String())
	call.addIf(options.Seed != 0, "--override=settings: shuffle: true", fmt.Sprint("--seed=", options.Seed))
	if out != "" {
		call.reports = []string{filepath.Join(out, "report.xml")}
		call.add("--no-interaction", "--xml="+call.reports[0])
	}
	call.measurePHP(job, options, out, "--coverage-xml")
	return call
}
