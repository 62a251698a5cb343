package runner

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/results"
)

type playwright struct{}

type playwrightSuite struct {
	File   string
	Suites []playwrightSuite
	Specs  []struct {
		Tests []struct{ ProjectName string }
	}
}

func (s playwrightSuite) projects(found map[string]bool) {
	for _, spec := range s.Specs {
		for _, test := range spec.Tests {
			found[test.ProjectName] = true
		}
	}
	for _, inner := range s.Suites {
		inner.projects(found)
	}
}

var baseURL = pattern(`(?m)^[^/\n]*\bbase(?:URL|Url)["']?\s*:\s*["'](https?://[^"'$]+)["']`)

var startsServer = pattern(`(?m)^[^/\n]*\bwebServer\b`)

func (playwright) list(ctx context.Context, tool *Tool, plan *planner) []member {
	config := plan.tree.Text(tool.Config)
	tool.Server, tool.StartsServer = firstGroup(baseURL().FindStringSubmatch(config)), startsServer().MatchString(config)
	var listed struct {
		Config struct{ RootDir string }
		Suites []playwrightSuite
	}
	plan.ask(ctx, tool, &listed, playwrightJSON("{file}"), "test", "--list", "--reporter=json")
	var members []member
	for _, suite := range listed.Suites {
		projects := map[string]bool{}
		suite.projects(projects)
		for project := range projects {
			file := tool.fromRunner(filepath.Join(listed.Config.RootDir, suite.File))
			members = append(members, member{file: file, group: project, tier: cmp.Or(tierOfProject(project), E2E)})
		}
	}
	if len(members) > 0 {
		return members
	}
	// One file that does not load empties the list, and must still be reported.
	testDir := tool.fromRunner(cmp.Or(listed.Config.RootDir, "."))
	return membersOf(slices.DeleteFunc(nodeTestFiles(plan.tree, testDir), func(file string) bool {
		return testDir == tool.Dir && !strings.Contains(plan.tree.Text(file), "playwright")
	}), E2E)
}

// playwrightJSON sets both names of the variable; the second is for versions before 1.45.
func playwrightJSON(file string) []string {
	return []string{"PLAYWRIGHT_JSON_OUTPUT_FILE=" + file, "PLAYWRIGHT_JSON_OUTPUT_NAME=" + file}
}

func (playwright) invoke(job *Job, options Options, out string) invocation {
	call := invocation{args: slices.Concat(job.program, []string{"test"}, job.ownFlags(job.args))}
	chosen := job.selection(options)
	projects := job.wholeGroups(chosen)
	switch {
	case job.everything(chosen):
		projects = nil
	case chosen.tests != nil:
		call.add(distinct(chosen.tests, func(test results.Attempt) string { return playwrightFilter(job, test.ID.File, test.Line) })...)
		call.add("--grep=" + anyOf(distinct(chosen.tests, playwrightTitle)))
		projects = distinct(chosen.tests, func(test results.Attempt) string { return test.ID.Variant })
	case projects == nil:
		call.add(distinct(job.cover(chosen.files), func(entry string) string { return playwrightFilter(job, entry, 0) })...)
	}
	for _, project := range projects {
		call.addIf(!slices.Contains(projects, ""), "--project="+project)
	}
	call.addIf(job.Version == "" || job.atLeast("1.50.0"), "--update-snapshots=none")
	call.addIf(job.Shard.Count > 0 && !chosen.narrowed, "--shard="+job.Shard.String())
	call.addIf(options.Workers > 0, fmt.Sprint("--workers=", options.Workers))
	call.addIf(options.Seed != 0 && job.atLeast("1.66.0"), fmt.Sprint("--shuffle=", options.Seed))
	call.addIf(options.NoRetries, "--retries=0")
	call.addIf(options.Artifacts != "", "--output="+options.Artifacts)
	if out != "" {
		call.add("--reporter=list,json")
		call.reports, call.stdout = []string{filepath.Join(out, "report.json")}, filepath.Join(out, "list.txt")
		call.env = playwrightJSON(call.reports[0])
		call.journal = &journal{file: call.stdout, tally: tallyPlaywright}
	}
	return call
}

// playwrightFilter is a regular expression that Playwright looks for anywhere in a file's absolute path.
func playwrightFilter(job *Job, entry string, line int) string {
	local := strings.TrimPrefix(job.local(entry), "./")
	filter := regexp.QuoteMeta(local)
	if strings.HasSuffix(entry, "/") {
		return "[/]" + filter + "/"
	}
	ambiguous := slices.ContainsFunc(job.members, func(m member) bool { return m.file != entry && strings.Contains(m.file, local) })
	if ambiguous || strings.HasPrefix(filter, "-") {
		filter = "^" + regexp.QuoteMeta(filepath.ToSlash(job.abs(entry))) + "$"
	}
	if line > 0 {
		return fmt.Sprintf("%s:%d", filter, line)
	}
	return filter
}

// playwrightTitle fits the end of "project file suite title @tag", which is what --grep sees.
func playwrightTitle(test results.Attempt) string {
	title := test.ID.Name
	if len(test.Titles) > 0 {
		title = test.Titles[len(test.Titles)-1]
	}
	return " " + regexp.QuoteMeta(title) + `(?: @\S+)*$`
}

var listLine = pattern(`^\s+(✓|✘|-|ok|x)\s+\d+ `)

func tallyPlaywright(line []byte) (done, failed int) {
	match := listLine().FindSubmatch(colorCodes().ReplaceAll(line, nil))
	switch {
	case match == nil || bytes.Contains(line, []byte("(retry #")):
		return 0, 0
	case string(match[1]) == "✘" || string(match[1]) == "x":
		return 1, 1
	}
	return 1, 0
}
