// Package codeception runs Codeception.
package codeception

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/php"
	"github.com/testvet/testvet/internal/workspace"
)

// Adapter is Codeception's.
type Adapter struct{}

func (Adapter) Name() runner.Name { return "codeception" }

func (Adapter) Entry() runner.Entry {
	grammar := runner.Grammar{
		Switches: []string{"--steps", "--debug", "--colors", "--silent", "--coverage", "--ansi", "-v", "-vv", "-vvv", "-n", "-q", "-d"},
		Aliases:  map[string]string{"-c": "--config", "-g": "--group", "-x": "--skip-group", "-s": "--skip"},
		Dropped:  []string{"run", "--xml"},
	}
	return php.Entry("codecept", grammar, func(_ *workspace.Tree, _, name string, arguments []string) int {
		if !slices.Contains(arguments, "run") {
			return 0
		}
		return php.Starts(name, arguments, "codecept", "")
	})
}

func (Adapter) Traits(string) runner.Traits {
	return runner.Traits{
		Isolation: runner.PerRun, Shuffles: true, StopsAtLoadError: true, CauseMarkers: php.Fatal,
		Filters: []string{"--filter", "--grep", "--group", "--skip-group", "--env", "--shard"},
	}
}

func (Adapter) Read(_ *runner.Job, reading *runner.Reading) { php.ExplainCrash(reading) }

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	configIn := func(dir string) string { return plan.Tree.First(dir, "codeception.yml", "codeception.dist.yml") }
	tools := plan.Called(a)
	for _, tool := range tools {
		named := path.Join(tool.Dir, tool.Flags.Value("--config"))
		if tool.Config = cmp.Or(configIn(named), tool.Config); plan.Tree.IsFile(named) {
			tool.Config = named
		}
	}
	for _, dir := range runner.Distinct(plan.Tree.Named("codeception*.yml"), path.Dir) {
		if config := configIn(dir); config != "" && !plan.Scripted(a, dir) {
			tools = append(tools, php.Bare(a, plan, dir, config, "codecept"))
		}
	}
	return tools
}

type suite struct{ Path string }

// suitesOf returns each suite's folder: of those in the config, and of those with a file of their own.
func suitesOf(tool *runner.Tool, plan *runner.Planner) map[string]string {
	var config struct {
		Paths  struct{ Tests string }
		Suites map[string]suite
	}
	home := path.Dir(tool.Config)
	decode := func(file string, into any) {
		if err := yaml.Unmarshal([]byte(plan.Tree.Text(file)+"\n"), into); err != nil && plan.Tree.Text(file) != "" {
			tool.Guessed = true
			plan.Notice(file, "its suites cannot be read (%v); fix the YAML", err)
		}
	}
	decode(path.Join(home, "codeception.dist.yml"), &config)
	decode(tool.Config, &config)
	tests, folders := path.Join(home, cmp.Or(config.Paths.Tests, "tests")), map[string]string{}
	for name, inline := range config.Suites {
		folders[name] = path.Join(tests, cmp.Or(inline.Path, name))
	}
	for _, file := range plan.Tree.In(tests, "*.suite.yml", "*.suite.dist.yml") {
		var own suite
		decode(file, &own)
		if name, _, _ := strings.Cut(path.Base(file), ".suite."); own.Path != "" || folders[name] == "" {
			folders[name] = path.Join(tests, cmp.Or(own.Path, name))
		}
	}
	return folders
}

func (Adapter) List(ctx context.Context, tool *runner.Tool, plan *runner.Planner) (members []runner.Member) {
	folders := suitesOf(tool, plan)
	chosen := strings.Split(cmp.Or(append(tool.Flags.Values(runner.Paths), "")...), ",")
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		if slices.Contains(tool.Flags.Values("--skip"), name) || folders[chosen[0]] != "" && !slices.Contains(chosen, name) {
			continue
		}
		tier := runner.TierOfSuite(name)
		if strings.EqualFold(name, "api") {
			tier = runner.Integration
		}
		for _, file := range plan.Tree.Under(folders[name]) {
			if workspace.NameFits(file, "*Test.php", "*Cest.php", "*Cept.php", "*.feature") && !php.IsBase(plan.Tree, file) {
				members = append(members, runner.Member{File: file, Group: name, Tier: tier})
			}
		}
	}
	if tool.ConfigMentions("\ninclude:") && len(members) == 0 && plan.Asked(tool.Dir) { // the suites are other configs'
		members = []runner.Member{{}}
	}
	php.Probe(ctx, tool, tool.ConfigMentions("coverage:"))
	return members
}

// Split gives each suite a process, and in a suite that is only partly wanted, each file:
// codecept takes one suite and one path.
func (Adapter) Split(tool *runner.Tool, members []runner.Member) (parts [][]runner.Member) {
	for _, name := range runner.GroupsOf(members) {
		inSuite := func(m runner.Member) bool { return m.Group == name }
		if wanted := runner.Those(members, inSuite); len(wanted) == len(runner.Those(tool.Members, inSuite)) {
			parts = append(parts, wanted)
		} else {
			parts = slices.AppendSeq(parts, slices.Chunk(wanted, 1))
		}
	}
	return parts
}

func (Adapter) Command(job *runner.Job, trial runner.Trial, out string) (call runner.Invocation) {
	chosen := job.Selection(trial)
	call.AddIf(job.Own[0].Group != "", job.Own[0].Group)
	if job.WholeGroups(chosen) == nil && len(chosen.Files) == 1 {
		call.Add(job.Local(chosen.Files[0]))
	}
	call.AddIf(trial.Seed != 0, "--override=settings: shuffle: true", fmt.Sprint("--seed=", trial.Seed))
	if out != "" {
		call.Reports = []string{filepath.Join(out, "report.xml")}
		call.Add("--no-interaction", "--xml="+call.Reports[0])
	}
	php.Measure(&call, job, trial, out, "--coverage-xml")
	call.Args = slices.Concat(job.Program, []string{"run"}, job.With(call.Args...))
	return call
}
