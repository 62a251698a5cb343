package auditreport

import (
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/report"
)

// state says in one line where the suite stands.
func state(r *audit.Report) string {
	if r.NotApplicable != "" {
		return "This is not a TypeScript and React project, so nothing was graded. `--any-project` grades it with the checks that apply."
	}
	all := r.Tally("")
	line := fmt.Sprintf("%s in %s (%s)", report.Count(r.TestCount(), "test"), report.Count(r.Suite.Files, "file"), runnerName(r))
	if r.Suite.EndToEndSpecs > 0 {
		line += " and " + report.Count(r.Suite.EndToEndSpecs, "end-to-end spec")
	}
	line += fmt.Sprintf(": %d of %d checks hold", all.Present, all.Graded())
	for _, other := range []struct {
		count int
		word  string
	}{{all.Partial, "partial"}, {all.Missing, "missing"}, {all.Violation, "violated"}, {len(r.Checks) - all.Graded(), "not graded"}} {
		if other.count > 0 {
			line += fmt.Sprintf(", %d %s", other.count, other.word)
		}
	}
	return line + "."
}

// leftOut says which tests the grades do not cover, or nothing.
func leftOut(r *audit.Report) string {
	if len(r.LeftOut) == 0 {
		return ""
	}
	wording := "Left out: %s of examples and of packages without TypeScript and React, such as `%s`. Name such a package, or add `--any-project`."
	if r.Options.AnyProject {
		wording = "Left out: %s of examples and of packages outside the workspaces, such as `%s`. Name such a package to audit it."
	}
	return fmt.Sprintf(wording, report.Count(len(r.LeftOut), "test file"), r.LeftOut[0])
}

func runnerName(r *audit.Report) string {
	if r.Runner == nil {
		return "no runner"
	}
	return strings.TrimSpace(r.Runner.Name + " " + string(r.Runner.Version))
}

// runOutcome says what --with-run found, or nothing.
func runOutcome(r *audit.Report) string {
	switch {
	case r.Run == nil:
		return ""
	case r.Run.NotStarted != "":
		return "The test runner did not start: " + r.Run.NotStarted + ". The checks that needed it are degraded; the others are complete."
	}
	return fmt.Sprintf("Run: %s. Coverage: %s.", runCounts(r.Run), coverageOf(r.Run))
}

func runCounts(run *audit.TestRun) string {
	return fmt.Sprintf("%d passed, %d failed, %d skipped", run.Passed, run.Failed, run.Skipped)
}

func coverageOf(run *audit.TestRun) string {
	if run.Coverage == nil {
		return "not measured"
	}
	return run.Coverage.String()
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f%%", audit.Percent(part, whole))
}

// effort tells the smallest fix from the whole.
func effort(action *audit.Action) string {
	if len(action.Files) <= audit.FirstFiles || action.FirstEffort == action.Effort {
		return action.Effort
	}
	return fmt.Sprintf("%s for the first %d files, %s in all", action.FirstEffort, audit.FirstFiles, action.Effort)
}

func first[T any](all []T, limit int) []T { return all[:min(limit, len(all))] }
