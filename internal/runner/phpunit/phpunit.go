// Package phpunit runs PHPUnit. The runners that are built on it embed its adapter.
package phpunit

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/php"
	"github.com/testvet/testvet/internal/workspace"
)

// Adapter is PHPUnit's.
type Adapter struct{}

// Grammar is that of PHPUnit and of what is built on it.
var Grammar = runner.Grammar{
	Switches: []string{
		"--colors", "--testdox", "--verbose", "--debug", "--stderr", "--ansi", "--compact", "--parallel", "--coverage", "--coverage-text", "--ci", "--bail", "--profile",
		"--stop-on-failure", "--stop-on-error", "--stop-on-defect", "--fail-on-warning", "--fail-on-risky", "--do-not-cache-result", "--process-isolation", "--update-snapshots",
	},
	Aliases: map[string]string{"-c": "--config", "--configuration": "--config", "-v": "--verbose"},
	Dropped: []string{"--log-junit", "--log-teamcity", "--no-coverage", "--no-logging", "--update-snapshots"},
}

func (Adapter) Name() runner.Name { return "phpunit" }

func (Adapter) Entry() runner.Entry {
	return php.Entry("phpunit", Grammar, func(_ *workspace.Tree, _, name string, arguments []string) int {
		return php.Starts(strings.TrimPrefix(name, "simple-"), arguments, "phpunit", "test")
	})
}

func (Adapter) Traits(string) runner.Traits {
	return runner.Traits{
		Isolation: runner.PerRun, Shuffles: true, ExactNames: true, KeepsOrder: true, StopsAtLoadError: true, CauseMarkers: php.Fatal,
		Filters: []string{"--filter", "--exclude-filter", "--group", "--exclude-group", "--testsuite", "--exclude-testsuite", "--covers", "--uses"},
	}
}

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	return Detect(a, plan, "phpunit", "")
}

// Detect returns the tools that scripts start, and one for each other config whose package has a module, if one is named.
func Detect(adapter runner.Adapter, plan *runner.Planner, program, module string) []*runner.Tool {
	tools := plan.Called(adapter)
	for _, tool := range tools {
		named := path.Join(tool.Dir, tool.Flags.Value("--config"))
		if tool.Config = cmp.Or(plan.Tree.PHPUnitConfig(named), tool.Config); plan.Tree.IsFile(named) {
			tool.Config, tool.Tier = named, runner.TierOfLabel(path.Base(named))
		}
	}
	for _, dir := range runner.Distinct(plan.Tree.Named("phpunit*.xml", "phpunit*.xml.dist"), path.Dir) {
		config := plan.Tree.PHPUnitConfig(dir)
		if config != "" && !plan.Configures(config) && !plan.Scripted(adapter, dir) && !plan.IsExample(dir) && (module == "" || php.Needs(plan.Tree, dir, module)) {
			tools = append(tools, php.Bare(adapter, plan, dir, config, program))
		}
	}
	return tools
}

func (Adapter) List(ctx context.Context, tool *runner.Tool, plan *runner.Planner) (members []runner.Member) {
	config := &workspace.PHPUnit{}
	if path.Ext(tool.Config) != ".json" {
		config = plan.Tree.PHPUnit(tool.Config)
	}
	if config.Fault != nil {
		tool.Guessed = true
		plan.Notice(tool.Config, "its test suites cannot be read (%v), so the tests were picked by their names", config.Fault)
	}
	paths := runner.Distinct(tool.Flags.Values(runner.Paths), tool.FromRunner)
	for _, file := range plan.Tree.Under(tool.Dir) {
		if ext := path.Ext(file); ext != ".php" && ext != ".phpt" {
			continue
		}
		member, suite, isNamed := runner.Member{File: file}, config.SuiteOf(file), strings.HasSuffix(file, "Test.php")
		if suite != nil {
			member.Group, member.Tier = suite.Name, runner.TierOfSuite(suite.Name)
		}
		runs := suite != nil && runsSuite(tool, config, suite.Name) || suite == nil && isNamed && (len(config.Suites) == 0 || askedApart(plan, config, file))
		if len(paths) > 0 { // they replace the suites
			runs = slices.ContainsFunc(paths, func(named string) bool { return named == file || isNamed && workspace.Within(file, named) })
		}
		if runs && !php.IsBase(plan.Tree, file) {
			members = append(members, member)
		}
	}
	if slices.ContainsFunc(members, func(m runner.Member) bool { return !plan.Taken(m.File, tool) }) {
		php.Probe(ctx, tool, config.NamesSources)
	}
	return members
}

func runsSuite(tool *runner.Tool, config *workspace.PHPUnit, suite string) bool {
	chosen := tool.Flags.Value("--testsuite")
	if !tool.Uses("--testsuite") && len(tool.Flags.Values(runner.Paths)) == 0 {
		chosen = config.DefaultSuite
	}
	return (chosen == "" || slices.Contains(strings.Split(chosen, ","), suite)) && !slices.Contains(strings.Split(tool.Flags.Value("--exclude-testsuite"), ","), suite)
}

// askedApart reports whether the user named a file that is in no suite, or a folder of only such files.
func askedApart(plan *runner.Planner, config *workspace.PHPUnit, file string) bool {
	return slices.ContainsFunc(plan.Paths, func(asked string) bool {
		return workspace.Within(file, asked) && !slices.ContainsFunc(plan.Tree.Under(asked), func(sibling string) bool { return config.SuiteOf(sibling) != nil })
	})
}

// Split runs the files that are in no suite by their paths.
func (Adapter) Split(tool *runner.Tool, members []runner.Member) [][]runner.Member {
	if tool.Flags.Has(runner.Paths) {
		return [][]runner.Member{members}
	}
	return [][]runner.Member{
		runner.Those(members, func(m runner.Member) bool { return m.Group != "" }),
		runner.Those(members, func(m runner.Member) bool { return m.Group == "" }),
	}
}

func (Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	call := Common(job, trial, out)
	if out != "" && !job.Uses("--parallel") {
		call.Journal = teamcityJournal(filepath.Join(out, "journal.txt"))
		call.Add("--log-teamcity=" + call.Journal.File)
	}
	call.Add(Select(job, job.Selection(trial), job.AtLeast("10.5.0"))...)
	call.Args = slices.Concat(job.Program, Arguments(job, call.Args))
	return call
}

// Common returns the arguments for order, report and coverage.
func Common(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	// The setting keeps spatie/phpunit-snapshot-assertions from writing snapshots.
	call := runner.Invocation{Env: []string{"CREATE_SNAPSHOTS=false"}}
	call.AddIf(trial.Seed != 0, "--order-by=random", fmt.Sprint("--random-order-seed=", trial.Seed))
	if out != "" {
		call.Reports = []string{filepath.Join(out, "report.xml")}
		call.Add("--log-junit=" + call.Reports[0])
	}
	php.Measure(&call, job, trial, out, "--coverage-clover")
	return call
}

// Arguments merges ours with the script's, and puts the paths last, where old versions need them.
func Arguments(job *runner.Job, ours []string) []string {
	return slices.Concat(job.Apart(ours...))
}

// InParallel reports whether a trial's tests may run side by side. Those above the unit tier
// tend to share a database, so they do only on request.
func InParallel(job *runner.Job, trial runner.Trial) bool {
	return trial.Workers > 1 || trial.Workers == 0 && job.Tier == runner.Unit
}

func (Adapter) Read(job *runner.Job, reading *runner.Reading) {
	if !reading.Unreported && slices.ContainsFunc(reading.Report.Attempts, func(a results.Attempt) bool { return a.Status == results.Failed }) {
		results.AddCauses(reading.Report, reading.Invocation.Journal.Salvage(reading.Where))
	}
	php.ExplainCrash(reading)
	reading.Excuse = func(m runner.Member) string {
		if text := strings.ToLower(job.Tree.Text(m.File)); job.ConfigMentions("<groups") && strings.Contains(text, "group") {
			return "the config leaves out its group"
		} else if !strings.Contains(text, "extends") && !declaresTest().MatchString(text) {
			return "it declares no test"
		}
		return ""
	}
}

var declaresTest = lazy.Regexp(`function\s+test|@test|#\[test|\b(?:it|test|arch)\(|--test--`)
