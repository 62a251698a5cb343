package runner

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Options narrow or vary one execution of a job. A runner ignores what it cannot do.
type Options struct {
	Files     []string          // only these of the job's files
	Tests     []results.Attempt // only these tests; one without a name stands for its file
	Workers   int               // 0 leaves it to the runner
	Seed      int64             // shuffles the order, unless it is 0
	Race      bool
	NoRetries bool
	Coverage  bool
	Artifacts string   // a folder for screenshots and traces, so that earlier ones are kept
	SaveAs    string   // if set, the reports are copied to this absolute path plus their names
	Args      []string // come last
	Env       []string
	Timeout   time.Duration
	Progress  func(done, failed int) // called from another goroutine as tests end
}

// Command is a program to start. No shell reads it.
type Command struct {
	Args []string
	Dir  string // relative to the root
	Env  []string
}

// String returns the command as it would be typed into a POSIX shell in the root folder.
func (c Command) String() string {
	var line strings.Builder
	if c.Dir != "." && c.Dir != "" {
		line.WriteString("cd " + escape.Shell(notAFlag(c.Dir)) + " && ")
	}
	for _, setting := range c.Env {
		name, value, _ := strings.Cut(setting, "=")
		line.WriteString(name + "=" + escape.Shell(value) + " ")
	}
	return line.String() + escape.Shell(c.Args...)
}

func notAFlag(file string) string {
	if strings.HasPrefix(file, "-") {
		return "./" + file
	}
	return file
}

// ParseCommand splits a line into leading NAME=VALUE settings and arguments. It knows quotes,
// and refuses what only a shell could do.
func ParseCommand(line string) (Command, error) {
	arguments, rest := splitWords(line)
	switch {
	case rest != "":
		return Command{}, errors.New("no shell reads this command, so it cannot hold `" + rest + "`; put it in a script, or use sh -c '...'")
	case len(arguments) == 0:
		return Command{}, errors.New("the command is empty; name a program")
	}
	var command Command
	for len(arguments) > 1 && isSetting(arguments[0]) {
		command.Env, arguments = append(command.Env, arguments[0]), arguments[1:]
	}
	command.Args = arguments
	return command, nil
}

// splitWords stops at the first shell operator or unclosed quote, and returns the rest from there.
func splitWords(line string) (arguments []string, rest string) {
	var word strings.Builder
	inWord := false
	for at := 0; at < len(line) && rest == ""; at++ {
		switch c := line[at]; {
		case c == '\'' || c == '"':
			quoted, _, closed := strings.Cut(line[at+1:], string(c))
			if !closed {
				return arguments, line[at:]
			}
			word.WriteString(quoted)
			at, inWord = at+len(quoted)+1, true
		case strings.IndexByte("|&;<>`", c) >= 0:
			rest = line[at:]
		case strings.IndexByte(" \t\r\n", c) < 0:
			word.WriteByte(c)
			inWord = true
		case inWord:
			arguments, inWord = append(arguments, word.String()), false
			word.Reset()
		}
	}
	if inWord {
		arguments = append(arguments, word.String())
	}
	return arguments, rest
}

func isSetting(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// invocation is a command, and where it leaves what. Its paths are absolute.
type invocation struct {
	args, env []string
	helpers   map[string]string // files to write first
	stdout    string            // a file for standard output, if that is the report
	reports   []string          // globs; a second report completes the first, unless they are parts
	parts     bool
	coverage  string
	journal   *journal
}

func (i *invocation) add(arguments ...string) { i.args = append(i.args, arguments...) }

func (i *invocation) addIf(wanted bool, arguments ...string) {
	if wanted {
		i.add(arguments...)
	}
}

func (j *Job) command(options Options, out string) (Command, invocation) {
	call := j.driver.invoke(j, options, out)
	return Command{
		Args: slices.Concat(call.args, j.args, options.Args),
		Dir:  j.Dir,
		Env:  slices.Concat(j.env, call.env, options.Env),
	}, call
}

// Command returns what Execute starts, with OUT in place of its temporary folder.
func (j *Job) Command(options Options) Command {
	command, _ := j.command(options, "OUT")
	return command
}

// Reproduce returns the command with which a person runs the same tests.
func (j *Job) Reproduce(options Options) Command {
	options.Coverage = false
	command, _ := j.command(options, "")
	return command
}

// maxFilterSize keeps a name filter below the system's limit for one argument; more tests run by file.
const maxFilterSize = 60_000

// selection is the part of a job that one execution runs.
type selection struct {
	files    []string
	tests    []results.Attempt // none means whole files
	narrowed bool              // by the options
}

func (j *Job) selection(options Options) selection {
	switch {
	case len(options.Tests) > 0:
		chosen := selection{files: options.Files, narrowed: true}
		if len(chosen.files) == 0 {
			chosen.files = distinct(options.Tests, func(a results.Attempt) string { return a.ID.File })
		}
		if size := len(titlePattern(options.Tests)); size <= maxFilterSize && !slices.ContainsFunc(options.Tests, func(a results.Attempt) bool { return a.ID.Name == "" }) {
			chosen.tests = options.Tests
		}
		return chosen
	case len(options.Files) > 0:
		return selection{files: options.Files, narrowed: true}
	}
	return selection{files: j.Files}
}

// everything reports whether the runner needs no filter.
func (j *Job) everything(chosen selection) bool { return !chosen.narrowed && len(j.foreign) == 0 }

// wholeGroups returns the projects or suites that make up the job exactly, if there are such.
func (j *Job) wholeGroups(chosen selection) []string {
	groups := groupsOf(j.own)
	partial := slices.ContainsFunc(j.members, func(m member) bool { return j.foreign[m.key()] && slices.Contains(groups, m.group) })
	if chosen.narrowed || partial || groups[0] == "" {
		return nil
	}
	return groups
}

// fewFiles is how many files a command names one by one.
const fewFiles = 8

// cover shortens a long list of files: a folder, with a final slash, stands for its files
// if no other test of the tool has its path as a substring, which is how runners filter.
func (j *Job) cover(files []string) []string {
	if len(files) <= fewFiles {
		return files
	}
	wanted := setOf(files)
	others := strings.ToLower(strings.Join(slices.DeleteFunc(filesOf(j.members), func(file string) bool { return wanted[file] }), "\n"))
	clean := map[string]bool{}
	return distinct(files, func(file string) string {
		shortest := file
		for folder := path.Dir(file); folder != j.Dir && folder != "." && folder != "/" && Within(folder, j.Dir); folder = path.Dir(folder) {
			if _, known := clean[folder]; !known {
				clean[folder] = !strings.Contains(others, strings.ToLower(j.local(folder))+"/")
			}
			if !clean[folder] {
				break
			}
			shortest = folder + "/"
		}
		return shortest
	})
}

// anyOf is a regular expression for any of the alternatives.
func anyOf(alternatives []string) string {
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return "(?:" + strings.Join(alternatives, "|") + ")"
}

// titlePattern selects tests in Vitest and Jest, which join the titles with one space.
func titlePattern(tests []results.Attempt) string {
	return "^" + anyOf(distinct(tests, func(test results.Attempt) string {
		title := strings.Join(test.Titles, " ")
		if title == "" {
			title = strings.ReplaceAll(test.ID.Name, " > ", " ")
		}
		if test.Phase == results.Setup || test.Phase == results.Teardown {
			return regexp.QuoteMeta(title) + "(?: .*)?" // a failed hook is reported under its suite's name
		}
		return regexp.QuoteMeta(title)
	})) + "$"
}
