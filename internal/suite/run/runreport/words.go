// Package runreport writes the plan and the result of `testvet run`.
package runreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/suite/run"
)

func headline(result *run.Result) string {
	line := string(result.Status)
	if len(result.Tests) > 0 {
		line += ": " + result.Summary.String()
	} else if result.Status == run.Pass && result.Changed != nil && len(result.Changed.Chosen) == 0 && result.Changed.All == "" {
		line += ": no test is affected by the changes since " + result.Changed.Since
	} else if result.Status == run.Pass && result.Changed != nil {
		line += ": the affected tests are in other shards"
	}
	if len(result.Causes) > 0 {
		line += "; " + report.Count(len(result.Causes), "cause")
	}
	return line
}

func duration(milliseconds int64) string {
	if milliseconds < 1000 {
		return fmt.Sprint(milliseconds, "ms")
	}
	return (time.Duration(milliseconds) * time.Millisecond).Round(100 * time.Millisecond).String()
}

func percent(ratio *coverage.Ratio) string {
	if ratio == nil {
		return "not measured"
	}
	return fmt.Sprintf("%g%% (%d/%d)", ratio.Percent, ratio.Covered, ratio.Total)
}

func coverageSummary(measured *run.Coverage) string {
	if measured == nil || measured.Totals == (coverage.Totals{}) {
		return "not measured"
	}
	change := cmp.Or(measured.Change, &run.Change{})
	since := func(points *float64) string {
		if points == nil || *points == 0 {
			return ""
		}
		return fmt.Sprintf(", %+g points since the last run", *points)
	}
	return fmt.Sprintf("lines %s%s; branches %s%s; functions %s",
		percent(measured.Lines), since(change.Lines), percent(measured.Branches), since(change.Branches), percent(measured.Functions))
}

// coverageGaps returns one line for each kind of gap, with at most limit examples.
func coverageGaps(measured *run.Coverage, limit int) []string {
	if measured == nil {
		return nil
	}
	var lines, functions, changes []string
	for _, missed := range measured.Missed {
		lines = append(lines, missed.String())
	}
	var unnamed []string
	for _, function := range measured.UncoveredFunctions {
		if strings.HasPrefix(function.Name, "(anonymous") {
			unnamed = append(unnamed, fmt.Sprintf("%s:%d", function.File, function.Line))
		} else {
			functions = append(functions, fmt.Sprintf("%s (%s:%d)", function.Name, function.File, function.Line))
		}
	}
	functions = append(functions, unnamed...)
	for _, changed := range measured.UncoveredChanges {
		changes = append(changes, changed.File+" "+changed.String())
	}
	for i, gaps := range [][]string{changes, measured.UncoveredFiles, functions} {
		if len(gaps) > 0 {
			lines = append(lines, fmt.Sprintf("%s not reached: %s", report.Count(len(gaps), []string{"change", "file", "function"}[i]), some(gaps, limit)))
		}
	}
	return lines
}

func some(items []string, limit int) string {
	if len(items) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
	}
	return strings.Join(items, ", ")
}

// mutationLines returns the score, then the top survivors.
func mutationLines(result *run.Result) []string {
	mutants := result.Mutation
	if mutants == nil || mutants.Score == nil {
		return []string{"not measured"}
	}
	lines := []string{fmt.Sprintf("score %.2f%% (%s): %d killed, %d survived, %d not covered",
		*mutants.Score, mutants.Tool, mutants.Killed+mutants.TimedOut, mutants.Survived, mutants.NoCoverage)}
	for _, mutant := range mutants.Top(run.TopSurvivors) {
		lines = append(lines, fmt.Sprintf("survivor: %s:%d %s", mutant.File, mutant.Line, mutant.Mutator))
	}
	return lines
}

func fixLine(fix *run.AppliedFix) string {
	line := fix.Title
	switch {
	case fix.Error != "":
		return line + ": FAILED, " + fix.Error
	case len(fix.Fixed) > 0:
		var names []string
		for _, test := range fix.Fixed {
			names = append(names, cmp.Or(test.Name, test.File))
		}
		line += ": fixed " + some(names, 5)
	}
	if fix.Remark != "" {
		line += "; now " + fix.Remark
	}
	return line
}

func verdictLine(verdict *classify.Classification) string {
	kind := string(verdict.Diagnosis)
	if verdict.Kind != "" {
		kind = string(verdict.Kind)
	}
	return fmt.Sprintf("%s (%s, %s confidence)", verdict.Reason, kind, verdict.Confidence)
}

// steps puts first what keeps other tests from saying anything.
func steps(result *run.Result) []string {
	var steps []string
	for _, step := range []struct {
		of   classify.Type
		text string
	}{
		{classify.BadEnvironment, "Put the environment right (%s), since those tests say nothing until then."},
		{classify.TestInvalid, "Correct the broken tests (%s)."},
		{classify.Prerequisite, "Fix the prerequisites (%s), then check what they blocked with `testvet debt verify`."},
		{classify.Feature, "Fix the features (%s)."},
	} {
		causes := slices.DeleteFunc(slices.Clone(result.Causes), func(cause *run.Cause) bool { return cause.Type != step.of || cause.Flaky })
		if len(causes) > 0 {
			steps = append(steps, fmt.Sprintf(step.text, report.Count(len(causes), "cause")))
		}
	}
	if result.Summary.Retried > 0 || slices.ContainsFunc(result.Causes, func(cause *run.Cause) bool { return cause.Flaky }) {
		steps = append(steps, "Look into the flaky tests, with `testvet flaky --probe`.")
	}
	if result.Coverage != nil && len(result.Coverage.Missed)+len(result.Coverage.UncoveredChanges) > 0 {
		steps = append(steps, "Add tests for the gaps in coverage.")
	}
	for _, tier := range result.Tiers {
		switch tier.Status {
		case run.NotRun:
			steps = append(steps, fmt.Sprintf("Run the %s tier: `testvet run --%[1]s`.", tier.Tier))
		case run.Delegated:
			steps = append(steps, fmt.Sprintf("For the %s tier, %s", tier.Tier, tier.Note))
		default:
		}
	}
	return steps
}

func tierDetail(tier *run.TierResult) string {
	var parts []string
	if tier.Counts != (run.Counts{}) {
		parts = append(parts, tier.String())
	}
	if tier.Note != "" {
		parts = append(parts, tier.Note)
	}
	return strings.Join(parts, "; ")
}

func tierCoverage(tier *run.TierResult) string {
	if tier.Coverage == nil {
		return percent(nil)
	}
	return percent(tier.Coverage.Lines)
}

// Shortfall says why a run is incomplete.
func Shortfall(result *run.Result) string {
	if len(result.Causes) > 0 {
		return result.Causes[0].Failures[0].Classification.Error
	}
	for _, tier := range result.Tiers {
		if tier.Status != run.Pass {
			return fmt.Sprintf("the %s tier is %s (%s)", tier.Tier, tier.Status, cmp.Or(tierDetail(tier), result.Stopped))
		}
	}
	return "no report holds a test"
}
