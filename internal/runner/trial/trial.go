// Package trial runs tests once, and accounts for all that was planned. A run, a retry, a hunt,
// a probe, the proof of a fix and the check of a debt are all trials.
package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/process"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/overlay"
)

// Outcome is what one runner process did.
type Outcome struct {
	process.Result
	Started    bool
	Unreported bool              // the runner left no report that can be read
	Contained  bool              // under Trial.Watch: the tests changed nothing outside their process
	Empty      bool              // the runner worked, and no test was executed
	Report     *results.Report   // never nil; whatever keeps the trial from being a pass is a failed attempt or in its Errors
	Doubts     []results.Failure // those of the Errors that are in none of the runner's reports
	Bypassed   []string          // files of the overlay that ran as they are saved
	Absent     []Absence
	Coverage   *coverage.Profile    // nil if unmeasured
	Thresholds []coverage.Threshold // the project's own, for the caller to judge over all tiers
	Console    string               // the end of what the runner printed
}

// Passed reports whether tests ran, and nothing failed in or around them.
func (o *Outcome) Passed() bool { return len(o.Report.Errors) == 0 && !o.has(results.Failed) }

func (o *Outcome) has(status results.Status) bool {
	return slices.ContainsFunc(o.Report.Attempts, func(a results.Attempt) bool { return a.Status == status })
}

func (o *Outcome) doubt(failure results.Failure) {
	o.Report.Errors = append(o.Report.Errors, failure)
}

func (o *Outcome) fail(format string, arguments ...any) {
	message := fmt.Sprintf(format, arguments...)
	o.doubt(results.Failure{Message: message, Text: message})
}

// Run runs a job's script up to its runner, runs that, and reads its reports. It prints nothing.
// Trials of one job may run side by side.
func Run(ctx context.Context, job *runner.Job, trial runner.Trial) *Outcome {
	r := &run{Job: job, trial: trial, Outcome: &Outcome{Report: &results.Report{}}}
	if err := r.attempt(ctx); err != nil {
		r.Interrupted = ctx.Err() != nil
		r.fail("%s", runner.Plain(err.Error()))
	}
	secrets := job.Secrets().With(slices.Concat(r.command.Env, r.command.Args, job.Env)...)
	r.Console = secrets.Mask(r.Console)
	r.Report.Mask(secrets)
	r.Doubts = r.Report.Errors[r.reported:]
	job.Leave(r.Passed() || r.Empty && r.ExitCode == 0)
	return r.Outcome
}

// run is a trial under way.
type run struct {
	*runner.Job
	*Outcome
	trial    runner.Trial
	command  runner.Command
	call     runner.Invocation
	before   runner.Before
	reported int // how many errors the runner's reports hold
}

func (r *run) attempt(ctx context.Context) error {
	if err := r.enter(ctx); err != nil {
		return err
	}
	if builder, builds := r.Adapter.(runner.Builder); builds {
		if err := builder.Build(ctx, r.Job, r.trial); err != nil {
			return fmt.Errorf("the tests could not be built: %w", err)
		}
	}
	out, err := os.MkdirTemp("", "testvet-run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(out)
	r.command, r.call = r.Invoke(r.trial, out)
	laid, err := overlay.Apply(r.Job, r.trial.Overlay, out, &r.command)
	if err != nil {
		return err
	}
	r.before = runner.Note(append(slices.Clone(r.call.Reports), r.call.Coverage)...)
	snapshots := guardSnapshots(r.call.Snapshots)
	if err := r.start(ctx); err != nil {
		return err
	}
	reading, unread := r.read(out)
	r.account(reading, unread)
	for _, file := range runner.Distinct(r.Report.Attempts, func(a results.Attempt) string { return a.ID.File }) {
		if laid.Bypassed(r.Tree.Abs(file)) {
			r.Bypassed = append(r.Bypassed, file)
			r.fail("%s ran %s as it is saved, and not as it was changed", r.Runner, file)
		}
	}
	if written := snapshots.undo(); len(written) > 0 {
		r.fail("%s had no stored snapshot to compare with for %s; run it once by itself, and commit what it writes", r.Runner, strings.Join(written, ", "))
	}
	r.readCoverage()
	return r.save()
}

func (r *run) enter(ctx context.Context) error {
	if r.trial.Limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, max(r.trial.Limit, runner.ScriptLimit))
		defer cancel()
	}
	return r.Enter(ctx)
}

func (r *run) start(ctx context.Context) (err error) {
	for file, content := range r.call.Helpers {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			return err
		}
	}
	var console runner.Console
	var stdout, stderr io.Writer = &console, &console
	if r.call.Stdout != "" {
		file, err := os.Create(r.call.Stdout)
		if err != nil {
			return err
		}
		defer file.Close()
		if stdout = file; r.call.Translate != nil {
			stderr = file
		}
	}
	limit := r.trial.Limit
	if limit > 0 {
		limit += r.call.Slack
	}
	defer r.call.Journal.Follow(r.trial.Progress)()
	r.Result, err = r.command.Start(ctx, r.Tree, limit, stdout, stderr)
	r.Started, r.Console = err == nil, console.String()
	if err != nil || r.call.Translate == nil {
		return err
	}
	printed, err := os.ReadFile(r.call.Stdout)
	return cmp.Or(err, os.WriteFile(r.call.Stdout, r.call.Translate(printed, r.Succeeded()), 0o600))
}

var errNoReport = errors.New("wrote no report")

func (r *run) read(out string) (*runner.Reading, error) {
	where := results.Options{Root: r.Tree.Root, Dir: r.AbsDir()}
	report, unread := r.readReports(where)
	if unread != nil {
		report = r.call.Journal.Salvage(where)
	}
	r.reported = len(report.Errors)
	reading := &runner.Reading{Trial: r.trial, Invocation: r.call, Out: out, Where: where, Console: r.Console, Report: report, Unreported: unread != nil}
	r.Adapter.Read(r.Job, reading)
	reading.Report.Settle(r.ExitCode != 0, r.Console, where)
	r.Report, r.Unreported, r.Thresholds = reading.Report, unread != nil, reading.Thresholds
	r.Contained = reading.Contained
	return reading, unread
}

func (r *run) readReports(where results.Options) (*results.Report, error) {
	var all *results.Report
	for _, glob := range r.call.Reports {
		files := r.before.Written(glob)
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
			case r.call.Parts:
				all.Append(report)
			default:
				results.Merge(all, report)
			}
		}
	}
	return all, nil
}

func (r *run) readCoverage() {
	if r.call.Coverage == "" {
		return
	}
	problem := "the runner wrote no file"
	if written := r.before.Written(r.call.Coverage); len(written) > 0 {
		profile, err := coverage.Read(written[0], r.Tree.Root, r.AbsDir())
		if err == nil {
			r.Coverage = profile
			return
		}
		problem = err.Error()
	}
	r.Report.Warnings = append(r.Report.Warnings, "coverage was not measured: "+problem)
}

// save keeps the reports, without secrets, for a later merge with those of other shards.
func (r *run) save() error {
	if r.trial.SaveAs == "" || r.Empty && len(r.Report.Attempts) == 0 {
		return nil
	}
	secrets := r.Secrets().With(slices.Concat(r.command.Env, r.command.Args)...)
	for _, glob := range append(slices.Clone(r.call.Reports), r.call.Coverage) {
		for _, file := range r.before.Written(glob) {
			data, err := os.ReadFile(file)
			if err == nil {
				err = atomicfile.Write(r.trial.SaveAs+filepath.Base(file), []byte(secrets.MaskReport(string(data))))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
