// Package custom runs a command from the config.
package custom

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/workspace/shell"
)

// Adapter is that of one entry of run.tiers; the zero value finds them.
type Adapter struct{ entry config.RunTier }

func (Adapter) Name() runner.Name                 { return "custom" }
func (Adapter) Read(*runner.Job, *runner.Reading) {}

func (a Adapter) Traits(string) runner.Traits {
	return runner.Traits{Isolation: runner.PerRun, Opaque: true, Shards: strings.Contains(a.entry.Command, "{shard}")}
}

func (Adapter) Detect(_ context.Context, plan *runner.Planner) (tools []*runner.Tool) {
	for i, entry := range plan.Tiers {
		if entry.Command == "" {
			continue
		}
		command, err := shell.Split(entry.Command)
		if err != nil {
			plan.Fail(fmt.Errorf("entry %d of run.tiers in the config: %w", i+1, err))
		} else if entry.Report == "" && !strings.Contains(entry.Command, "{report}") {
			plan.Fail(fmt.Errorf("entry %d of run.tiers in the config: its command has no report; add report: with the path that it writes, or pass it {report}", i+1))
		}
		tool := plan.NewTool(Adapter{entry}, path.Clean(entry.Dir), plan.Tree.First(".", ".testvet.yml", ".testvet.yaml"), "")
		tool.Program, tool.Env, tool.Tier, tool.Rank = command.Words, command.Env, runner.Tier(entry.Tier), runner.Configured
		if entry.Coverage != "" || strings.Contains(entry.Command, "{coverage}") {
			tool.CoverageTool = "the command's own"
		}
		tools = append(tools, tool)
	}
	return tools
}

// List claims the entry's paths, so that a detected runner leaves them alone. The command cannot
// be narrowed, so it runs whole or not at all.
func (a Adapter) List(_ context.Context, tool *runner.Tool, plan *runner.Planner) []runner.Member {
	files := runner.Those(plan.Tree.Under("."), a.entry.Paths.Match)
	plan.Claim(tool, files)
	if len(runner.Those(files, plan.Asked)) > 0 || len(files) == 0 && (tool.Dir != "." || plan.Asked(tool.Dir) || plan.Anywhere) {
		return []runner.Member{{}}
	}
	return nil
}

func (a Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	place := func(configured, name string) string {
		if configured != "" {
			return job.Tree.Abs(path.Join(job.Dir, configured))
		}
		return filepath.Join(cmp.Or(out, ".testvet"), name)
	}
	call, coverage := runner.Invocation{Parts: true, Reports: []string{place(a.entry.Report, "report.xml")}}, place(a.entry.Coverage, "coverage.xml")
	if trial.Coverage && job.CoverageTool != "" {
		call.Coverage = coverage
	}
	call.Args = runner.Replace(strings.NewReplacer(
		"{report}", call.Reports[0], "{coverage}", coverage,
		"{workers}", strconv.Itoa(cmp.Or(trial.Workers, runtime.NumCPU())), "{shard}", cmp.Or(job.Shard, runner.Shard{Index: 1, Count: 1}).String(),
	), job.Program)
	return call
}
