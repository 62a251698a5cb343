package trial

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Absence is a planned file or test function that is in no report.
type Absence struct {
	runner.Member
	Why     string // empty if nothing explains it, and then the trial has not passed
	Blocked bool   // something that failed kept it from running
}

// account holds the plan, the report and the exit code against each other, since each alone can look green.
func (r *run) account(reading *runner.Reading, unread error) {
	report := r.Report
	switch {
	case r.Interrupted:
		// What Ctrl-C cut short did not fail.
		report.Attempts = slices.DeleteFunc(report.Attempts, func(a results.Attempt) bool {
			return a.Unfinished || r.Traits().Isolation == runner.PerPackage && a.ID.Name == "" && a.Phase != results.Load
		})
		r.fail("%s was interrupted, so only the tests that had finished are reported", r.Runner)
	case r.TimedOut:
		message := fmt.Sprintf("%s timed out after %s, so only the tests that had finished are reported; raise --timeout, or look for a test that hangs", r.Runner, r.trial.Limit)
		r.doubt(results.Failure{Message: message, Text: r.Console, TimedOut: true})
	case reading.Explained:
	case unread != nil && (r.ExitCode != 0 || !r.choosesByChanges()):
		r.explain(reading, fmt.Sprintf("%s %v and %s", r.Runner, unread, exitText(r.ExitCode)))
	case !r.Passed():
	case report.Partial:
		r.explain(reading, fmt.Sprintf("%s %s before it got to its end", r.Runner, exitText(r.ExitCode)))
	case !r.has(results.Passed) && r.ExitCode == 0 && r.choosesByChanges():
		r.Empty, r.Unreported = true, false
	case !r.has(results.Passed) && (r.ExitCode == 0 || saysNoTests(r.Console)):
		r.Empty = true
		r.fail("%s executed no test (%d skipped); check the paths, the filters and the reasons for skipping", r.Runner, len(report.Attempts))
	case r.ExitCode != 0:
		r.explain(reading, fmt.Sprintf("%s %s, although its report shows no failure", r.Runner, exitText(r.ExitCode)))
	}
	report.Attempts = r.Adopt(report.Attempts) // a failure that is another job's to report excuses nothing here
	r.findAbsent(reading, !r.Passed() && !r.Empty)
}

func (r *run) choosesByChanges() bool { return r.Uses(r.Traits().ChangeFlags...) }

func (r *run) findAbsent(reading *runner.Reading, failed bool) {
	reported := map[string]bool{}
	for _, attempt := range r.Report.Attempts {
		reported[r.KeyOf(attempt)] = true
		reported[path.Base(strings.ReplaceAll(attempt.Class, `\`, "/"))] = true // an inherited test is reported in its parent's file
	}
	var unexplained []string
	for _, m := range r.planned() {
		if reported[m.Key()] || m.Test == "" && reported[strings.TrimSuffix(path.Base(m.File), path.Ext(m.File))] {
			continue
		}
		reported[m.Key()] = true
		absence := Absence{Member: m}
		if reading.Excuse != nil {
			absence.Why = reading.Excuse(m)
		}
		switch {
		case absence.Why != "":
		case r.Uses(r.Traits().Filters...) || r.choosesByChanges() || len(r.trial.Tests) > 0:
			absence.Why = "a filter left it out"
		case failed && r.mayBlock(m):
			absence.Why, absence.Blocked = "a failure came before it", true
		case r.Guessed:
			absence.Why = "it was planned by its name alone"
		default:
			unexplained = append(unexplained, strings.TrimSuffix(m.File+": "+m.Test, ": "))
		}
		r.Absent = append(r.Absent, absence)
	}
	if len(unexplained) > 0 {
		const shown = 10
		list := strings.Join(unexplained[:min(shown, len(unexplained))], "\n")
		r.Report.Partial, r.Empty = true, false
		r.fail("%s reported nothing of %d that were planned; look for a focused test, or code that ends the process early:\n%s", r.Runner, len(unexplained), list)
	}
}

// planned returns the members that the trial should have run.
func (r *run) planned() []runner.Member {
	chosen := r.Selection(r.trial)
	wanted := runner.SetOf(chosen.Files)
	if len(r.trial.Tests) > 0 {
		wanted = runner.SetOf(runner.Distinct(r.trial.Tests, r.KeyOf))
	}
	return runner.Those(r.Own, func(m runner.Member) bool {
		isWanted := wanted[m.Key()] || len(r.trial.Tests) == 0 && (wanted[m.File] || m.Test != "" && wanted[path.Dir(m.File)])
		return isWanted && m.File != "" && r.Shard.Count == 0 && !r.Traits().Opaque
	})
}

// mayBlock reports whether one of the failures can have kept a member from running. Packages do not stop each other.
func (r *run) mayBlock(m runner.Member) bool {
	return r.Traits().Isolation != runner.PerPackage || len(r.Report.Errors) > 0 ||
		slices.ContainsFunc(r.Report.Attempts, func(a results.Attempt) bool { return a.Status == results.Failed && a.ID.File == path.Dir(m.File) })
}

func saysNoTests(console string) bool {
	console = strings.ToLower(console)
	return strings.Contains(console, "no test files found") || strings.Contains(console, "no tests found") || strings.Contains(console, "no tests executed") || strings.Contains(console, "no tests ran") ||
		strings.Contains(console, " deselected in ")
}

func exitText(code int) string {
	if code < 0 {
		return "was killed by a signal"
	}
	return fmt.Sprintf("exited with %d", code)
}

// explain looks in the console for what the report does not say.
func (r *run) explain(reading *runner.Reading, summary string) {
	cause := results.ParseFailure(runner.Cause(r.Console, r.Traits().CauseMarkers), reading.Where)
	if strings.TrimSpace(cause.Message) != "" {
		summary += ":\n" + cause.Message
	}
	cause.Message = summary
	r.doubt(cause)
}
