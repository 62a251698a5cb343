package runner

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/results"
)

type goTest struct{}

func detectGo(tree *Tree) []*Tool {
	var tools []*Tool
	for _, manifest := range tree.Named("go.mod") {
		tools = append(tools, &Tool{
			Runner: Go, Root: tree.Root, Dir: path.Dir(manifest), Config: manifest, Stack: "go", PackageManager: "go modules",
			CoverageTool: "go cover", Missing: missingProgram("go"), program: []string{"go", "test"}, driver: goTest{},
		})
	}
	return tools
}

func (goTest) list(_ context.Context, tool *Tool, plan *planner) []member {
	return listGoTests(tool, plan)
}

// split gives each set of build tags a process. Where one name is wanted in one package and
// unwanted in another, no single filter fits, and those packages run alone.
func (goTest) split(tool *Tool, members []member) [][]member {
	var parts [][]member
	for _, tags := range groupsOf(members) {
		tagged := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.group != tags })
		wanted, unwanted := setOf(testsOf(tagged)), bystanders(tool, tagged)
		clashes := slices.DeleteFunc(unwanted, func(m member) bool { return !wanted[m.test] })
		for _, folder := range packagesOf(clashes) {
			inFolder := func(m member) bool { return path.Dir(m.file) == folder }
			parts = append(parts, slices.DeleteFunc(slices.Clone(tagged), func(m member) bool { return !inFolder(m) }))
			tagged = slices.DeleteFunc(tagged, inFolder)
		}
		parts = append(parts, tagged)
	}
	return parts
}

// bystanders returns the other tests that are compiled into the packages of the chosen ones.
func bystanders(tool *Tool, chosen []member) []member {
	folders, keys := setOf(packagesOf(chosen)), setOf(distinct(chosen, member.key))
	tags := strings.Split(chosen[0].group, ",")
	return slices.DeleteFunc(slices.Clone(tool.members), func(m member) bool {
		compiled := m.group == "" || !slices.ContainsFunc(strings.Split(m.group, ","), func(tag string) bool { return !slices.Contains(tags, tag) })
		return !folders[path.Dir(m.file)] || keys[m.key()] || !compiled
	})
}

func packagesOf(members []member) []string {
	return distinct(members, func(m member) string { return path.Dir(m.file) })
}

func testsOf(members []member) []string {
	return distinct(members, func(m member) string { return m.test })
}

func (goTest) invoke(job *Job, options Options, out string) invocation {
	call := invocation{args: slices.Clone(job.program)}
	call.addIf(out != "", "-json", "-fullpath")
	call.add("-count=1")
	call.addIf(job.Tags() != "", "-tags="+job.Tags())
	call.addIf(options.Race, "-race")
	call.addIf(options.Seed != 0, fmt.Sprint("-shuffle=", options.Seed))
	call.addIf(options.Workers > 0, fmt.Sprint("-p=", options.Workers), fmt.Sprint("-parallel=", options.Workers))
	if out != "" {
		call.stdout = filepath.Join(out, "report.jsonl")
		call.reports, call.journal = []string{call.stdout}, &journal{file: call.stdout, tally: tallyGo}
	}
	if options.Coverage {
		call.coverage = filepath.Join(out, "coverage.out")
		call.add("-coverprofile=" + call.coverage)
	}
	call.add(goSelection(job, job.selection(options))...)
	return call
}

// goSelection returns the name filter and the packages.
func goSelection(job *Job, chosen selection) []string {
	wanted := setOf(chosen.files) // a report names a test's package, a person its file
	members := slices.DeleteFunc(slices.Clone(job.own), func(m member) bool { return !wanted[m.file] && !wanted[path.Dir(m.file)] })
	if len(members) == 0 {
		members = job.own
	}
	var arguments []string
	run, skip := testsOf(members), testsOf(bystanders(job.Tool, members))
	clash := slices.ContainsFunc(skip, func(name string) bool { _, found := slices.BinarySearch(run, name); return found })
	switch {
	case chosen.tests != nil:
		arguments = append(arguments, "-run="+strings.Join(distinct(chosen.tests, goPattern), "|"))
	case len(skip) == 0:
	case len(skip) < len(run) && !clash:
		arguments = append(arguments, "-skip=^("+strings.Join(skip, "|")+")$")
	default:
		arguments = append(arguments, "-run=^("+strings.Join(run, "|")+")$")
	}
	return append(arguments, goPackages(job, members, chosen.narrowed)...)
}

// goPackages uses "/..." where it can, so that packages without tests count towards coverage.
func goPackages(job *Job, members []member, exact bool) []string {
	folders := packagesOf(members)
	wanted := setOf(folders)
	others := packagesOf(slices.DeleteFunc(slices.Clone(job.members), func(m member) bool {
		return wanted[path.Dir(m.file)] || m.group != "" && m.group != members[0].group
	}))
	isClean := func(folder string) bool {
		return !slices.ContainsFunc(others, func(other string) bool { return Within(other, folder) })
	}
	if !exact && job.Tier == Unit && len(others) == 0 {
		return []string{"./..."}
	}
	return distinct(folders, func(folder string) string {
		suffix := ""
		for at := folder; !exact && len(folders) > fewFiles && at != job.Dir && isClean(at); at = path.Dir(at) {
			folder, suffix = at, "/..."
		}
		if folder == job.Dir {
			return "."
		}
		return "./" + strings.TrimPrefix(job.local(folder), "./") + suffix
	})
}

// goPattern anchors each level of a name, because -run splits its pattern at slashes.
func goPattern(test results.Attempt) string {
	levels := strings.Split(test.ID.Name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}

func tallyGo(line []byte) (done, failed int) {
	has := func(text string) bool { return bytes.Contains(line, []byte(text)) }
	switch {
	case !has(`"Test":"`):
		return 0, 0
	case has(`"Action":"fail"`):
		return 1, 1
	case has(`"Action":"pass"`), has(`"Action":"skip"`):
		return 1, 0
	}
	return 0, 0
}
