package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/testvet/testvet/internal/base/process"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Outcome is what one runner process did.
type Outcome struct {
	process.Result
	Started    bool
	Unreported bool              // the runner left no report that can be read
	Empty      bool              // the runner worked, and no test was executed
	Report     *results.Report   // never nil; whatever keeps the run from being a pass is in its Errors
	Coverage   *coverage.Profile // nil if unmeasured
	Console    string            // the end of what the runner printed
}

// grace lets a runner close its browsers and servers and write its report.
const grace = 10 * time.Second

// Execute runs the job and reads its reports. It prints nothing.
func (j *Job) Execute(ctx context.Context, options Options) *Outcome {
	outcome := &Outcome{Report: &results.Report{}}
	if j.Missing != "" {
		outcome.fail(j.Missing)
		return outcome
	}
	out, err := os.MkdirTemp("", "testvet-run-")
	if err == nil {
		defer os.RemoveAll(out)
		err = j.execute(ctx, options, out, outcome)
	}
	if err != nil {
		outcome.fail(err.Error())
	}
	return outcome
}

func (j *Job) execute(ctx context.Context, options Options, out string, outcome *Outcome) error {
	command, call := j.command(options, out)
	for file, content := range call.helpers {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			return err
		}
	}
	var console tail
	var stdout io.Writer = &console
	if call.stdout != "" {
		file, err := os.Create(call.stdout)
		if err != nil {
			return err
		}
		defer file.Close()
		stdout = file
	}
	stale := fileTimes(append(slices.Clone(call.reports), call.coverage))
	stopFollowing := call.journal.follow(options.Progress)
	result, err := command.run(ctx, j.Root, options.Timeout, stdout, &console)
	stopFollowing()
	if err != nil {
		return err
	}
	outcome.Result, outcome.Started, outcome.Console = result, true, console.String()

	where := results.Options{Root: j.Root, Dir: j.AbsDir()}
	report, unread := readReports(call, stale, where)
	if unread != nil {
		report = call.journal.salvage(where)
	} else if j.Stack == "php" && slices.ContainsFunc(report.Attempts, func(a results.Attempt) bool { return a.Status == results.Failed }) {
		results.AddCauses(report, call.journal.salvage(where))
	}
	outcome.Report, outcome.Unreported = report, unread != nil
	if j.Stack == "godot" {
		j.addUnloadedScripts(outcome)
	}
	said := len(report.Errors)
	if unread == nil {
		report.Settle(result.ExitCode != 0, outcome.Console, where)
	}
	j.verify(outcome, unread, options.Timeout)
	report.Attempts = slices.DeleteFunc(report.Attempts, func(a results.Attempt) bool { return !j.Owns(a) })
	secrets := secret.Load(j.Root).With(slices.Concat(command.Env, command.Args)...)
	outcome.Console = secrets.Mask(outcome.Console)
	report.Mask(secrets)
	j.readCoverage(call.coverage, stale, outcome)
	if options.SaveAs == "" {
		return nil
	}
	if err := save(secrets, options.SaveAs, append(slices.Clone(call.reports), call.coverage), stale); err != nil {
		return err
	}
	return saveDoubts(options.SaveAs, outcome, report.Errors[said:])
}

// Run starts the command for a side effect, and returns the end of what it printed.
func (c Command) Run(ctx context.Context, root string, timeout time.Duration) (console string, err error) {
	var output tail
	result, err := c.run(ctx, root, timeout, &output, &output)
	switch {
	case err != nil:
	case result.TimedOut:
		err = fmt.Errorf("it was stopped after %s", timeout)
	case result.Interrupted:
		err = ctx.Err()
	case result.ExitCode != 0:
		err = fmt.Errorf("it exited with %d: %s", result.ExitCode, lastLines(output.String(), 5))
	}
	return output.String(), err
}

func (c Command) run(ctx context.Context, root string, timeout time.Duration, stdout, stderr io.Writer) (process.Result, error) {
	dir := filepath.Join(root, filepath.FromSlash(c.Dir))
	// As under `npm test`, configs and web servers may start the project's own programs by name.
	var search []string
	for at := dir; len(at) >= len(root) && at != filepath.Dir(at); at = filepath.Dir(at) {
		if bin := filepath.Join(at, "node_modules", ".bin"); isFolder(bin) {
			search = append(search, bin)
		}
	}
	searchPath := "PATH=" + strings.Join(append(search, os.Getenv("PATH")), string(os.PathListSeparator))
	return process.Run(ctx, process.Command{
		Args: c.Args, Dir: dir, Env: append([]string{searchPath}, c.Env...),
		Stdout: stdout, Stderr: stderr, Timeout: timeout, Grace: grace,
	})
}

func isFolder(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

// expand returns the file of that name, or else those that fit it as a glob.
func expand(glob string) []string {
	if _, err := os.Stat(glob); err == nil {
		return []string{glob}
	}
	files, _ := doublestar.FilepathGlob(glob, doublestar.WithFilesOnly())
	return files
}

// fileTimes notes the files that are there before a run: an old report must not pass for a new one.
func fileTimes(globs []string) map[string]time.Time {
	times := map[string]time.Time{}
	for _, glob := range globs {
		for _, file := range expand(glob) {
			if info, err := os.Stat(file); err == nil {
				times[file] = info.ModTime()
			}
		}
	}
	return times
}

func writtenSince(stale map[string]time.Time, glob string) []string {
	return slices.DeleteFunc(expand(glob), func(file string) bool {
		info, err := os.Stat(file)
		return err != nil || info.Size() == 0 || info.ModTime().Equal(stale[file])
	})
}

var errNoReport = errors.New("wrote no report")

func readReports(call invocation, stale map[string]time.Time, where results.Options) (*results.Report, error) {
	var all *results.Report
	for _, glob := range call.reports {
		files := writtenSince(stale, glob)
		if len(files) == 0 {
			return nil, errNoReport
		}
		for _, file := range files {
			report, err := results.Read(file, where)
			switch {
			case err != nil:
				return nil, fmt.Errorf("wrote a report that cannot be read (%w)", err)
			case all == nil:
				all = report
			case call.parts:
				all.Append(report)
			default:
				results.Merge(all, report)
			}
		}
	}
	return all, nil
}

func (j *Job) readCoverage(file string, stale map[string]time.Time, outcome *Outcome) {
	if file == "" {
		return
	}
	problem := "the runner wrote no file"
	if written := writtenSince(stale, file); len(written) > 0 {
		report, err := coverage.Read(written[0], j.Root, j.AbsDir())
		if err == nil {
			outcome.Coverage = report
			return
		}
		problem = err.Error()
	}
	outcome.Report.Warnings = append(outcome.Report.Warnings, "coverage was not measured: "+problem)
}
