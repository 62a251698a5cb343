package phpunit

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/php"
	"github.com/testvet/testvet/internal/workspace"
)

// brokenProvider precedes a test's name in the message that PHPUnit 9 filters by if its data provider failed.
const brokenProvider = "specified for "

// Select returns the arguments that choose a trial's tests.
func Select(job *runner.Job, chosen runner.Selection, takesSeveralPaths bool) []string {
	groups := runner.GroupsOf(job.Own)
	var suites []string
	if groups[0] != "" {
		suites = []string{"--testsuite=" + strings.Join(groups, ",")}
	}
	var paths []string
	switch {
	case job.Everything(chosen) && (job.Flags.Has(runner.Paths) || len(job.Files) == 0):
		return nil
	case job.WholeGroups(chosen) != nil && !job.Flags.Has(runner.Paths):
		return suites
	case len(chosen.Files) == 1 || takesSeveralPaths:
		paths = job.Locals(chosen.Files)
	case suites == nil:
		paths = []string{job.Local(commonFolder(chosen.Files))}
	default:
		paths = suites
	}
	switch {
	case chosen.Tests != nil && job.Traits().ExactNames:
		return append([]string{"--filter=/" + runner.AnyOf(runner.Distinct(chosen.Tests, names{job}.ofTest)) + "(?: with data set .*)?$/"}, paths...)
	case len(paths) < len(chosen.Files) || suites != nil && slices.Equal(paths, suites):
		return append([]string{"--filter=/(?:^|" + brokenProvider + ")" + runner.AnyOf(runner.Distinct(chosen.Files, names{job}.ofFile)) + "::/"}, paths...)
	}
	return paths
}

func commonFolder(files []string) string {
	folder := path.Dir(files[0])
	for slices.ContainsFunc(files, func(file string) bool { return !workspace.Within(file, folder) }) {
		folder = path.Dir(folder)
	}
	return folder
}

// names makes patterns for --filter.
type names struct{ *runner.Job }

func (n names) ofFile(file string) string { return regexp.QuoteMeta(php.ClassOf(n.Tree, file)) }

func (n names) ofTest(test results.Attempt) string {
	quote := func(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), "/", `\/`) }
	if len(test.Failures) > 0 && strings.HasPrefix(test.Failures[0].Message, "The data provider "+brokenProvider) {
		return "(?:^|" + brokenProvider + ")" + quote(test.Class+"::"+test.ID.Name) + "(?s: is invalid.*)?"
	}
	if test.Class == "" {
		return "^" + n.ofFile(test.ID.File) + "::" + quote(test.ID.Name)
	}
	return "^" + quote(test.Class+"::"+test.ID.Name)
}
