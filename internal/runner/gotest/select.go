package gotest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/workspace"
)

// Split gives each set of build tags a process. Where one name is wanted in one package and
// unwanted in another, no single filter fits, and those packages run alone.
func (Adapter) Split(tool *runner.Tool, members []runner.Member) [][]runner.Member {
	var parts [][]runner.Member
	for _, tags := range runner.GroupsOf(members) {
		tagged := slices.DeleteFunc(slices.Clone(members), func(m runner.Member) bool { return m.Group != tags })
		wanted, unwanted := runner.SetOf(testsOf(tagged)), bystanders(tool, tagged)
		clashes := slices.DeleteFunc(unwanted, func(m runner.Member) bool { return !wanted[m.Test] })
		for _, folder := range packagesOf(clashes) {
			inFolder := func(m runner.Member) bool { return path.Dir(m.File) == folder }
			parts = append(parts, slices.DeleteFunc(slices.Clone(tagged), func(m runner.Member) bool { return !inFolder(m) }))
			tagged = slices.DeleteFunc(tagged, inFolder)
		}
		parts = append(parts, tagged)
	}
	return parts
}

// bystanders returns the other tests that are compiled into the packages of the chosen ones.
func bystanders(tool *runner.Tool, chosen []runner.Member) []runner.Member {
	folders, keys := runner.SetOf(packagesOf(chosen)), runner.SetOf(runner.Distinct(chosen, runner.Member.Key))
	tags := strings.Split(chosen[0].Group, ",")
	return slices.DeleteFunc(slices.Clone(tool.Members), func(m runner.Member) bool {
		compiled := m.Group == "" || !slices.ContainsFunc(strings.Split(m.Group, ","), func(tag string) bool { return !slices.Contains(tags, tag) })
		return !folders[path.Dir(m.File)] || keys[m.Key()] || !compiled
	})
}

func packagesOf(members []runner.Member) []string {
	return runner.Distinct(members, func(m runner.Member) string { return path.Dir(m.File) })
}

func testsOf(members []runner.Member) []string {
	return runner.Distinct(members, func(m runner.Member) string { return m.Test })
}

// selection returns the name filter and the packages.
func selection(job *runner.Job, chosen runner.Selection) []string {
	wanted := runner.SetOf(chosen.Files) // a report names a test's package, a person its file
	members := slices.DeleteFunc(slices.Clone(job.Own), func(m runner.Member) bool { return !wanted[m.File] && !wanted[path.Dir(m.File)] })
	if len(members) == 0 {
		members = job.Own
	}
	var arguments []string
	run, skip := testsOf(members), testsOf(bystanders(job.Tool, members))
	clash := slices.ContainsFunc(skip, func(name string) bool { _, found := slices.BinarySearch(run, name); return found })
	switch {
	case chosen.Tests != nil:
		arguments = append(arguments, "-run="+strings.Join(runner.Distinct(chosen.Tests, pattern), "|"))
	case len(skip) == 0:
	case len(skip) < len(run) && !clash:
		arguments = append(arguments, "-skip=^("+strings.Join(skip, "|")+")$")
	default:
		arguments = append(arguments, "-run=^("+strings.Join(run, "|")+")$")
	}
	return append(arguments, packages(job, members, chosen.Narrowed)...)
}

// packages uses "/..." where it can, so that packages without tests count towards coverage.
func packages(job *runner.Job, members []runner.Member, exact bool) []string {
	folders := packagesOf(members)
	wanted := runner.SetOf(folders)
	others := packagesOf(slices.DeleteFunc(slices.Clone(job.Members), func(m runner.Member) bool {
		return wanted[path.Dir(m.File)] || m.Group != "" && m.Group != members[0].Group
	}))
	isClean := func(folder string) bool {
		return !slices.ContainsFunc(others, func(other string) bool { return workspace.Within(other, folder) })
	}
	if !exact && job.Tier == runner.Unit && len(others) == 0 {
		return []string{"./..."}
	}
	return runner.Distinct(folders, func(folder string) string {
		suffix := ""
		for at := folder; !exact && len(folders) > runner.FewFiles && at != job.Dir && isClean(at); at = path.Dir(at) {
			folder, suffix = at, "/..."
		}
		if folder == job.Dir {
			return "."
		}
		return "./" + strings.TrimPrefix(job.Local(folder), "./") + suffix
	})
}

// pattern anchors each level of a name, because -run splits its pattern at slashes.
func pattern(test results.Attempt) string {
	levels := strings.Split(test.ID.Name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}
