package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/process"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/internal/workspace/script"
)

// Command is a program to start. No shell reads it.
type Command struct {
	Args  []string
	Dir   string // relative to the root
	Env   []string
	Unset []string

	ambient []string // what a package manager would set, and people need not see
}

// String returns the command as it would be typed into a POSIX shell in the root folder.
func (c Command) String() string {
	var line strings.Builder
	if c.Dir != "." && c.Dir != "" {
		line.WriteString("cd " + escape.Shell(notAFlag(c.Dir)) + " && ")
	}
	if len(c.Unset) > 0 {
		line.WriteString("env -u " + strings.Join(c.Unset, " -u ") + " ")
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

// grace lets a runner close its browsers and servers and write its report.
const grace = 10 * time.Second

// Start runs the command to its end.
func (c Command) Start(ctx context.Context, tree *workspace.Tree, limit time.Duration, stdout, stderr io.Writer) (process.Result, error) {
	// As under `npm test`, configs and web servers may start the project's own programs by name.
	search := []string{"PATH=" + script.SearchPath(tree, c.Dir, "")}
	return process.Run(ctx, process.Command{
		Args: c.Args, Dir: tree.Abs(c.Dir), Env: slices.Concat(search, c.ambient, c.Env), Unset: c.Unset,
		Stdout: stdout, Stderr: stderr, Timeout: limit, Grace: grace,
	})
}

// Run starts the command for a side effect, and returns the end of what it printed.
func (c Command) Run(ctx context.Context, tree *workspace.Tree, limit time.Duration) (console string, err error) {
	var output Console
	result, err := c.Start(ctx, tree, limit, &output, &output)
	switch {
	case err != nil:
	case result.TimedOut:
		err = fmt.Errorf("it was stopped after %s", limit)
	case result.Interrupted:
		err = ctx.Err()
	case result.ExitCode != 0:
		err = fmt.Errorf("it exited with %d: %s", result.ExitCode, LastLines(output.String(), 5))
	}
	return output.String(), err
}

// MissingProgram says what to do if a program is not on the PATH, and is "" if it is.
func MissingProgram(name string) string {
	if _, err := exec.LookPath(name); err != nil {
		return name + " is not on the PATH; install it"
	}
	return ""
}

// Replace fills the placeholders in arguments.
func Replace(replacer *strings.Replacer, texts []string) []string {
	replaced := make([]string, len(texts))
	for i, text := range texts {
		replaced[i] = replacer.Replace(text)
	}
	return replaced
}

// Invocation is a runner's command, and where it leaves what. Its paths are absolute.
type Invocation struct {
	Args, Env []string
	Last      []string          // arguments that follow the user's
	Helpers   map[string]string // files to write first
	Stdout    string            // a file for standard output, if that is the report
	Reports   []string          // globs; a second report completes the first, unless they are Parts
	Parts     bool
	Coverage  string
	Journal   *Journal
	Slack     time.Duration // beyond the trial's limit, for a runner that keeps the limit itself
	Snapshots string        // a folder in which the runner cannot be kept from writing new snapshots

	Dir      string // in place of the tool's
	Complete bool   // Args hold the user's arguments already
	// Translate makes the report in Stdout from all that the process printed, and whether it exited with 0.
	Translate func(printed []byte, passed bool) []byte
}

// Add appends arguments.
func (i *Invocation) Add(arguments ...string) { i.Args = append(i.Args, arguments...) }

// AddIf appends arguments if they are wanted.
func (i *Invocation) AddIf(wanted bool, arguments ...string) {
	if wanted {
		i.Add(arguments...)
	}
}

// ReportEvents expects a report in testvet's own format from a helper, whose path it returns. The helper finds the report beside itself.
func (i *Invocation) ReportEvents(out, name, helper string) string {
	i.Reports = []string{filepath.Join(out, "events.jsonl")}
	i.Journal, i.Helpers = &Journal{File: i.Reports[0], Tally: results.TallyEvent}, map[string]string{filepath.Join(out, name): helper}
	return filepath.Join(out, name)
}

// Command returns the tool's program with other arguments, in the surroundings that its script gives it.
func (t *Tool) Command(env []string, arguments ...string) Command {
	command := Command{Args: slices.Concat(t.Program, arguments), Dir: t.Dir, Env: slices.Concat(t.Env, env)}
	if t.origin != nil {
		command.Unset, command.ambient = t.origin.call.Unset, t.origin.call.Ambient
	}
	return command
}

// Invoke returns the command of a trial whose reports go to a folder.
func (j *Job) Invoke(trial Trial, out string) (Command, Invocation) {
	call := j.Adapter.Command(j, trial, out)
	j.impose(trial, out, &call)
	command := j.Command(call.Env)
	if command.Args, command.Dir = call.Args, cmp.Or(call.Dir, command.Dir); !call.Complete {
		command.Args = slices.Concat(call.Args, j.Args, call.Last)
	}
	return command, call
}

// Reproduce returns the command with which a person runs the same tests. Its variables are masked.
func (j *Job) Reproduce(trial Trial) Command {
	trial.Coverage = false
	command, _ := j.Invoke(trial, "")
	secrets := j.Secrets().With(command.Env...) // the script's programs may have made new ones
	for i, setting := range command.Env {
		name, value, _ := strings.Cut(setting, "=")
		command.Env[i] = name + "=" + secrets.Mask(value)
	}
	return command
}

// Reading is what a runner's process left behind, for its adapter to complete.
type Reading struct {
	Trial      Trial
	Invocation Invocation
	Out        string
	Where      results.Options
	Console    string
	Report     *results.Report // from the journal if Unreported
	Unreported bool

	Contained  bool                 // the tests were watched, and changed nothing outside their process
	Explained  bool                 // the report now says why there was none
	Thresholds []coverage.Threshold // the project's own, which the runner was kept from judging
	Excuse     func(Member) string  // why a planned member is rightly in no report; "" if it should be there
}
