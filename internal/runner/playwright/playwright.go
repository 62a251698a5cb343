// Package playwright runs Playwright Test.
package playwright

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/node"
	"github.com/testvet/testvet/internal/workspace"
)

// Adapter is Playwright's.
type Adapter struct{}

var spec = node.Spec{
	Program: "playwright", Module: "@playwright/test",
	Starts: func(arguments []string) bool { return len(arguments) > 0 && arguments[0] == "test" },
	Grammar: runner.Grammar{
		Switches: []string{"--headed", "--ui", "--debug", "--fully-parallel", "--forbid-only", "--pass-with-no-tests", "--quiet", "--ignore-snapshots", "--last-failed", "-x"},
		Lists:    []string{"--project"},
		Aliases:  map[string]string{"-c": "--config", "-g": "--grep", "-j": "--workers", "-u": "--update-snapshots"},
		Dropped:  []string{"test", "--ui", "--debug", "--update-snapshots", "--reporter"},
	},
}

func (Adapter) Name() runner.Name                 { return "playwright" }
func (Adapter) Entry() runner.Entry               { return spec.Entry() }
func (Adapter) Read(*runner.Job, *runner.Reading) {}

func (Adapter) Traits(version string) runner.Traits {
	return runner.Traits{
		Shuffles: workspace.AtLeast(version, "1.66.0"), ExactNames: true, NestedNames: true, Browser: true, StopsAtLoadError: true, RunsPrerequisites: true,
		SharesLogin: "storageState", LoginAdvice: "log in once in a setup project, and share it through storageState",
		Filters: []string{"--grep", "--grep-invert", "--shard", "--last-failed"}, ChangeFlags: []string{"--only-changed"},
	}
}

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	return spec.Detect(a, plan)
}

type suite struct {
	File   string
	Suites []suite
	Specs  []struct {
		Tests []struct{ ProjectName string }
	}
}

func (s suite) projects() (found []string) {
	for _, spec := range s.Specs {
		for _, test := range spec.Tests {
			found = append(found, test.ProjectName)
		}
	}
	for _, inner := range s.Suites {
		found = append(found, inner.projects()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func (Adapter) List(ctx context.Context, tool *runner.Tool, plan *runner.Planner) (members []runner.Member) {
	settings := node.Settings(tool)
	tool.Server, tool.StartsServer = node.Address(workspace.Dig(settings, "use", "baseURL")), workspace.Dig(settings, "webServer") != nil
	var listed struct {
		Config struct{ RootDir string }
		Suites []suite
	}
	plan.Ask(ctx, tool, &listed, jsonTo("{file}"), append([]string{"test"}, tool.With("--list", "--reporter=json")...)...)
	for _, file := range listed.Suites {
		for _, project := range file.projects() {
			name := tool.FromRunner(filepath.Join(listed.Config.RootDir, file.File))
			members = append(members, runner.Member{File: name, Group: project, Tier: cmp.Or(runner.TierOfProject(project), runner.E2E)})
		}
	}
	if len(members) > 0 || tool.Uses(tool.Traits().ChangeFlags...) {
		return members
	}
	// One file that does not load empties the list, and must still be reported.
	testDir := tool.FromRunner(cmp.Or(listed.Config.RootDir, "."))
	tool.Guessed = true
	return runner.MembersOf(runner.Those(node.TestFiles(plan.Tree, testDir), func(file string) bool {
		return testDir != tool.Dir || strings.Contains(plan.Tree.Text(file), "playwright")
	}), runner.E2E)
}

// jsonTo sets both names of the variable; the second is for versions before 1.45.
func jsonTo(file string) []string {
	return []string{"PLAYWRIGHT_JSON_OUTPUT_FILE=" + file, "PLAYWRIGHT_JSON_OUTPUT_NAME=" + file}
}

func (Adapter) Command(job *runner.Job, trial runner.Trial, out string) (call runner.Invocation) {
	chosen := job.Selection(trial)
	projects := job.WholeGroups(chosen)
	switch {
	case job.Everything(chosen):
		projects = nil
	case chosen.Tests != nil:
		call.Add(runner.Distinct(chosen.Tests, func(test results.Attempt) string { return filter(job, test.ID.File, test.Line) })...)
		call.Add("--grep=" + runner.AnyOf(runner.Distinct(chosen.Tests, title)))
		projects = runner.Distinct(chosen.Tests, func(test results.Attempt) string { return test.ID.Variant })
	case projects == nil:
		call.Add(runner.Distinct(job.Cover(chosen.Files), func(entry string) string { return filter(job, entry, 0) })...)
	}
	for _, project := range projects {
		call.AddIf(!slices.Contains(projects, ""), "--project="+project)
	}
	call.AddIf(job.Version == "" || job.AtLeast("1.50.0"), "--update-snapshots=none")
	call.AddIf(trial.Workers > 0, fmt.Sprint("--workers=", trial.Workers))
	call.AddIf(trial.Seed != 0 && job.Traits().Shuffles, fmt.Sprint("--shuffle=", trial.Seed))
	call.AddIf(trial.NoRetries, "--retries=0")
	call.AddIf(trial.Artifacts != "", "--output="+trial.Artifacts)
	if out != "" {
		call.Add("--reporter=list,json")
		call.Reports, call.Stdout = []string{filepath.Join(out, "report.json")}, filepath.Join(out, "list.txt")
		call.Env, call.Journal = jsonTo(call.Reports[0]), &runner.Journal{File: call.Stdout, Tally: tally}
	}
	call.Args = slices.Concat(job.Program, []string{"test"}, job.With(call.Args...))
	return call
}

// filter is a regular expression that Playwright looks for anywhere in a file's absolute path.
func filter(job *runner.Job, entry string, line int) string {
	local := strings.TrimPrefix(job.Local(entry), "./")
	pattern := regexp.QuoteMeta(local)
	if strings.HasSuffix(entry, "/") {
		return "[/]" + pattern + "/"
	}
	ambiguous := slices.ContainsFunc(job.Members, func(m runner.Member) bool { return m.File != entry && strings.Contains(m.File, local) })
	if ambiguous || strings.HasPrefix(pattern, "-") {
		pattern = "^" + regexp.QuoteMeta(filepath.ToSlash(job.Tree.Abs(entry))) + "$"
	}
	if line > 0 {
		return fmt.Sprintf("%s:%d", pattern, line)
	}
	return pattern
}

// title fits the end of "project file suite title @tag", which is what --grep sees.
func title(test results.Attempt) string {
	own := test.ID.Name
	if len(test.Titles) > 0 {
		own = test.Titles[len(test.Titles)-1]
	}
	return " " + regexp.QuoteMeta(own) + `(?: @\S+)*$`
}

var listLine = lazy.Regexp(`^\s+(✓|✘|-|ok|x)\s+\d+ `)

func tally(line []byte) (done, failed int) {
	match := listLine().FindSubmatch([]byte(runner.Plain(string(line))))
	switch {
	case match == nil || bytes.Contains(line, []byte("(retry #")):
		return 0, 0
	case string(match[1]) == "✘" || string(match[1]) == "x":
		return 1, 1
	}
	return 1, 0
}
