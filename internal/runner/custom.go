package runner

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/config"
)

// custom drives a command from the config.
type custom struct{ config.RunTier }

func detectCustom(tree *Tree, entries []config.RunTier) ([]*Tool, error) {
	var tools []*Tool
	for i, entry := range entries {
		problem := func(text string) error { return fmt.Errorf("entry %d of run.tiers in the config: %s", i+1, text) }
		if entry.Command == "" {
			continue
		}
		command, err := ParseCommand(entry.Command)
		if err != nil {
			return nil, problem(err.Error())
		}
		if entry.Report == "" && !strings.Contains(entry.Command, "{report}") {
			return nil, problem("its command has no report; add report: with the path that it writes, or pass it {report}")
		}
		tool := &Tool{
			Runner: Custom, Root: tree.Root, Dir: path.Clean(entry.Dir), Config: tree.First(".", ".testvet.yml", ".testvet.yaml"),
			program: command.Args, env: command.Env, tier: Tier(entry.Tier), driver: custom{entry},
		}
		if entry.Coverage != "" || strings.Contains(entry.Command, "{coverage}") {
			tool.CoverageTool = "the command's own"
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

// list claims the entry's paths, so that a detected runner leaves them alone. The command cannot
// be narrowed, so it runs whole or not at all.
func (c custom) list(_ context.Context, tool *Tool, plan *planner) []member {
	files := slices.DeleteFunc(slices.Clone(plan.tree.files), func(file string) bool { return !c.Paths.Match(file) })
	for _, file := range files {
		plan.claimed[file] = true
	}
	if slices.ContainsFunc(files, plan.asked) || len(files) == 0 && (tool.Dir != "." || plan.asked(tool.Dir)) {
		return []member{{}}
	}
	return nil
}

func (c custom) invoke(job *Job, options Options, out string) invocation {
	out = cmp.Or(out, ".testvet")
	call := invocation{parts: true, reports: []string{filepath.Join(out, "report.xml")}}
	if c.Report != "" {
		call.reports[0] = job.abs(path.Join(job.Dir, c.Report))
	}
	coverageFile := filepath.Join(out, "coverage.xml")
	if c.Coverage != "" {
		coverageFile = job.abs(path.Join(job.Dir, c.Coverage))
	}
	if options.Coverage && job.CoverageTool != "" {
		call.coverage = coverageFile
	}
	call.args = replaceAll(strings.NewReplacer(
		"{report}", call.reports[0], "{coverage}", coverageFile,
		"{workers}", strconv.Itoa(cmp.Or(options.Workers, runtime.NumCPU())), "{shard}", cmp.Or(job.Shard, Shard{1, 1}).String(),
	), job.program)
	return call
}
