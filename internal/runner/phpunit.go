package runner

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// phpunit drives PHPUnit and what is built on it: Pest, ParaTest and Dusk.
type phpunit struct{}

type phpunitSuite struct {
	Name        string `xml:"name,attr"`
	Directories []struct {
		Path   string `xml:",chardata"`
		Prefix string `xml:"prefix,attr"`
		Suffix string `xml:"suffix,attr"`
	} `xml:"directory"`
	Files    []string `xml:"file"`
	Excluded []string `xml:"exclude"`
}

func (s phpunitSuite) holds(folder, file string) bool {
	under := func(entries ...string) bool {
		return slices.ContainsFunc(entries, func(entry string) bool {
			glob := path.Join(folder, strings.TrimSpace(entry))
			return Within(file, glob) || doublestar.MatchUnvalidated(glob+"/**", file)
		})
	}
	for _, directory := range s.Directories {
		named := strings.HasPrefix(path.Base(file), directory.Prefix) && strings.HasSuffix(file, cmp.Or(directory.Suffix, "Test.php"))
		if named && under(directory.Path) && !under(s.Excluded...) {
			return true
		}
	}
	return under(s.Files...)
}

func (phpunit) list(ctx context.Context, tool *Tool, plan *planner) []member {
	if tool.Runner == Dusk {
		tool.Server = plan.tree.Settings(plan.tree.First(tool.Dir, ".env.dusk.local", ".env.dusk", ".env"))["APP_URL"]
		files := slices.Clone(plan.tree.Under(path.Join(tool.Dir, "tests/Browser")))
		return membersOf(slices.DeleteFunc(files, func(file string) bool { return !strings.HasSuffix(file, "Test.php") }), E2E)
	}
	var config struct {
		Suites []phpunitSuite `xml:"testsuites>testsuite"`
		Single []phpunitSuite `xml:"testsuite"`
	}
	text := plan.tree.Text(tool.Config)
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err := decoder.Decode(&config); err != nil {
		plan.notice(tool.Config, "its test suites cannot be read (%v), so the tests were picked by their names", err)
	}
	suites := slices.Concat(config.Suites, config.Single)
	var members []member
	for _, file := range plan.tree.Under(tool.Dir) {
		if ext := path.Ext(file); ext != ".php" && ext != ".phpt" {
			continue
		}
		if at := slices.IndexFunc(suites, func(s phpunitSuite) bool { return s.holds(tool.Dir, file) }); at >= 0 {
			members = append(members, member{file: file, group: suites[at].Name, tier: tierOfSuite(suites[at].Name)})
		} else if strings.HasSuffix(file, "Test.php") && (len(suites) == 0 || plan.askedApart(tool, suites, file)) {
			members = append(members, member{file: file})
		}
	}
	if slices.ContainsFunc(members, func(m member) bool { return !plan.claimed[m.file] }) {
		probePHP(ctx, tool, strings.Contains(text, "<include") || strings.Contains(text, "<whitelist"))
	}
	return members
}

// askedApart reports whether the user named a file that is in no suite, or a folder of only such files.
func (p *planner) askedApart(tool *Tool, suites []phpunitSuite, file string) bool {
	return slices.ContainsFunc(p.Paths, func(asked string) bool {
		return Within(file, asked) && !slices.ContainsFunc(p.tree.Under(asked), func(sibling string) bool {
			return slices.ContainsFunc(suites, func(s phpunitSuite) bool { return s.holds(tool.Dir, sibling) })
		})
	})
}

func tierOfSuite(name string) Tier {
	if slices.Contains(words(name), "browser") {
		return E2E
	}
	return tierOfLabel(name)
}

// split runs the files that are in no suite by their paths.
func (phpunit) split(_ *Tool, members []member) [][]member {
	inSuite := func(m member) bool { return m.group != "" }
	return [][]member{
		slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !inSuite(m) }),
		slices.DeleteFunc(slices.Clone(members), inSuite),
	}
}

func (phpunit) invoke(job *Job, options Options, out string) invocation {
	// The setting keeps spatie/phpunit-snapshot-assertions from writing snapshots.
	call := invocation{args: slices.Clone(job.program), env: []string{"CREATE_SNAPSHOTS=false"}}
	chosen := job.selection(options)
	// Tests above the unit tier tend to share a database, so they run side by side only on request.
	// ParaTest 6 cannot filter, so it gets whole suites only.
	parallel := (job.Runner == Pest && !chosen.narrowed || job.Runner == ParaTest && job.wholeGroups(chosen) != nil) &&
		(options.Workers > 1 || options.Workers == 0 && job.Tier == Unit)
	if last := len(call.args) - 1; parallel && job.Runner == ParaTest {
		call.args[last] = strings.TrimSuffix(call.args[last], "phpunit") + "paratest"
	}
	call.addIf(job.Runner == Pest, "--ci")
	call.addIf(parallel && job.Runner == Pest, "--parallel")
	call.addIf(parallel && options.Workers > 1, fmt.Sprint("--processes=", options.Workers))
	call.addIf(options.Seed != 0, "--order-by=random", fmt.Sprint("--random-order-seed=", options.Seed))
	if out != "" {
		call.reports = []string{filepath.Join(out, "report.xml")}
		call.add("--log-junit=" + call.reports[0])
	}
	if out != "" && !parallel && job.Runner != Pest {
		call.journal = teamcityJournal(filepath.Join(out, "journal.txt"))
		call.add("--log-teamcity=" + call.journal.file)
	}
	call.measurePHP(job, options, out, "--coverage-clover")
	call.add(phpunitSelection(job, chosen, job.Runner == Pest || !parallel && job.atLeast("10.5.0"))...)
	return call
}

func (i *invocation) measurePHP(job *Job, options Options, out, flag string) {
	if options.Coverage && job.CoverageTool != "" {
		i.coverage = filepath.Join(out, "clover.xml")
		i.add(flag + "=" + i.coverage)
		if job.CoverageTool == "xdebug" {
			i.env = append(i.env, "XDEBUG_MODE=coverage")
		}
	}
}

// brokenProvider precedes a test's name in the message that PHPUnit 9 filters by if its data provider failed.
const brokenProvider = "specified for "

func phpunitSelection(job *Job, chosen selection, takesSeveralPaths bool) []string {
	groups := groupsOf(job.own)
	var suites []string
	if groups[0] != "" {
		suites = []string{"--testsuite=" + strings.Join(groups, ",")}
	}
	var paths []string
	switch {
	case job.wholeGroups(chosen) != nil:
		return suites
	case job.Runner == Dusk && job.everything(chosen):
		return nil
	case len(chosen.files) == 1 || takesSeveralPaths:
		paths = job.locals(chosen.files)
	case suites == nil:
		paths = []string{job.local(commonFolder(chosen.files))}
	default:
		paths = suites
	}
	switch {
	case chosen.tests != nil && job.Runner != Pest: // Pest reports descriptions, which --filter does not see
		return append([]string{"--filter=/" + anyOf(distinct(chosen.tests, job.phpunitPattern)) + "(?: with data set .*)?$/"}, paths...)
	case len(paths) < len(chosen.files) || suites != nil && slices.Equal(paths, suites):
		return append([]string{"--filter=/(?:^|" + brokenProvider + ")" + anyOf(distinct(chosen.files, job.classPattern)) + "::/"}, paths...)
	}
	return paths
}

func commonFolder(files []string) string {
	folder := path.Dir(files[0])
	for slices.ContainsFunc(files, func(file string) bool { return !Within(file, folder) }) {
		folder = path.Dir(folder)
	}
	return folder
}

func (t *Tool) phpunitPattern(test results.Attempt) string {
	quote := func(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), "/", `\/`) }
	if len(test.Failures) > 0 && strings.HasPrefix(test.Failures[0].Message, "The data provider "+brokenProvider) {
		return "(?:^|" + brokenProvider + ")" + quote(test.Class+"::"+test.ID.Name) + "(?s: is invalid.*)?"
	}
	if test.Class == "" {
		return "^" + t.classPattern(test.ID.File) + "::" + quote(test.ID.Name)
	}
	return "^" + quote(test.Class+"::"+test.ID.Name)
}

var phpNamespace = pattern(`(?m)^(?:<\?php.*?)?\s*namespace\s+([^\s;{]+)`)

// classPattern names a file's test class, for versions that take only one path.
func (t *Tool) classPattern(file string) string {
	return regexp.QuoteMeta((&Tree{Root: t.Root}).ClassOf(file))
}

// ClassOf returns the full name of the PHP class that a file is named after.
func (t *Tree) ClassOf(file string) string {
	class := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if match := phpNamespace().FindStringSubmatch(t.Text(file)); match != nil {
		return match[1] + `\` + class
	}
	return class
}
