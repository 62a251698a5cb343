// Package flakyreport writes the verdict on flakiness in each format.
package flakyreport

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/flaky"
	"github.com/testvet/testvet/internal/report"
)

const (
	riskMark    = "FLAKINESS RISK"
	stripLength = 50
	stripLegend = ". passed, F failed, R passed on retry, E environment, s skipped; oldest first"
	maxSeeds    = 5
)

// apart lists the verdicts that are shown, and are not flakiness.
var apart = [...]struct {
	verdict flaky.Verdict
	heading string
}{
	{flaky.Broken, "Always failing"},
	{flaky.Environment, "Failed only for the environment"},
	{flaky.Fixed, "Fixed since"},
}

func evidence(a *flaky.Analysis) string {
	var parts []string
	for _, e := range a.Evidence {
		switch runs := report.Count(e.Runs, "run"); {
		case e.Kind == flaky.Hunted && e.Runs == 0:
			parts = append(parts, "none, since the hunt had no test to run")
		case e.Kind == flaky.Hunted:
			parts = append(parts, runs+" of this hunt"+huntManner(a))
		case e.Kind == flaky.Recorded:
			parts = append(parts, runs+" recorded in "+e.Path)
		case e.Kind == flaky.Imported:
			parts = append(parts, runs+" from the reports in "+e.Path)
		case e.Kind == flaky.Source:
			parts = append(parts, "no test history was found, so only the source of "+report.Count(a.Scan.Files, "test file")+" was scanned")
		}
	}
	return "Evidence: " + strings.Join(parts, "; ") + "."
}

func huntManner(a *flaky.Analysis) string {
	manner := ""
	if slices.ContainsFunc(a.Runs, func(run flaky.Run) bool { return run.Seed != 0 }) {
		manner += ", shuffled"
	}
	if slices.ContainsFunc(a.Runs, func(run flaky.Run) bool { return run.Stress }) {
		manner += ", under load"
	}
	return manner
}

// summary gives the counts, and what the evidence cannot show.
func summary(a *flaky.Analysis) []string {
	if a.Scan != nil {
		return []string{
			report.Count(len(a.Scan.Findings), "risk") + " in " + report.Count(a.Scan.Tests, "test") + ". Source shows about a third of real flakiness, and proves none.",
			"For proof, run `testvet flaky --runs 20`, or pass old CI reports with --history DIR.",
		}
	}
	var counts []string
	for _, verdict := range []flaky.Verdict{flaky.Flaky, flaky.Suspect, flaky.Broken, flaky.Environment, flaky.Fixed, flaky.Stable} {
		if count := len(a.With(verdict)); count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, verdict))
		}
	}
	if counts == nil {
		return nil
	}
	sentences := []string{report.Count(len(a.Tests), "test") + ": " + strings.Join(counts, ", ") + "."}
	if bound := ruledOut(a); bound != "" {
		sentences = append(sentences, bound)
	}
	return sentences
}

// ruledOut speaks of the usual number of clean runs, since a few new tests always have fewer.
func ruledOut(a *flaky.Analysis) string {
	var passes []int
	for _, test := range a.Tests {
		if isClean(test) {
			passes = append(passes, test.Passed)
		}
	}
	if passes == nil {
		return ""
	}
	slices.Sort(passes)
	usual := passes[len(passes)/2]
	fewer := slices.Index(passes, usual)
	sentence := fmt.Sprintf("For the %s with %s", report.Count(len(passes)-fewer, "test"), report.Count(usual, "clean run"))
	if passes[len(passes)-1] > usual {
		sentence += " or more"
	}
	sentence += fmt.Sprintf(", that rules out a failure rate of %v%% or more (95%% confidence); rarer failures are still possible.", flaky.RuledOut(usual))
	if fewer > 0 {
		sentence += " " + report.Count(fewer, "other test") + " had fewer runs."
	}
	return sentence
}

func isClean(test *flaky.Test) bool {
	return test.Verdict == flaky.Stable && test.Passed > 0 && test.Failed == 0
}

func name(test *flaky.Test) string {
	if test.ID.Variant != "" {
		return test.ID.Name + " [" + test.ID.Variant + "]"
	}
	return test.ID.Name
}

func place(at finding.Location) string {
	if at.Start.Line == 0 {
		return at.File
	}
	return at.File + ":" + strconv.Itoa(at.Start.Line)
}

// rate rounds down, so that a test that has failed never shows 100%.
func rate(test *flaky.Test) string {
	percent, judged := test.PassRate()
	if !judged {
		return "0/0"
	}
	return fmt.Sprintf("%d/%d (%v%%)", test.Passed, test.Passed+test.Failed, math.Floor(percent*10+1e-9)/10)
}

func record(test *flaky.Test) string {
	parts := []string{rate(test)}
	if test.PassedOnRetry > 0 {
		parts = append(parts, fmt.Sprintf("%d only on retry", test.PassedOnRetry))
	}
	if test.BuildsBroken > 0 {
		parts = append(parts, "broke "+report.Count(test.BuildsBroken, "build"))
	}
	if test.EnvironmentFailures > 0 {
		parts = append(parts, report.Count(test.EnvironmentFailures, "environment failure")+" set aside")
	}
	return strings.Join(parts, ", ")
}

// gist is the start of a message, on one line.
func gist(message string) string {
	const enough = 160
	text := []rune(strings.Join(strings.Fields(message), " "))
	if len(text) > enough {
		return string(text[:enough]) + "…"
	}
	return string(text)
}

// detail is one labelled part of what is said of a test.
type detail struct {
	label string
	lines []string
	code  bool // to be shown in a fixed width, and copied
}

func details(a *flaky.Analysis, test *flaky.Test) []detail {
	var all []detail
	add := func(label string, code bool, lines ...string) {
		if len(lines) > 0 && lines[0] != "" {
			all = append(all, detail{label, lines, code})
		}
	}
	add("passed", false, record(test))
	add("runs", true, test.Strip(stripLength))
	add("why", false, test.Reason)
	add("failures", false, messages(test)...)
	add("order", false, test.Order)
	if test.Polluter != nil {
		add("polluter", false, test.Polluter.ID.Name+" ("+place(test.Polluter.Location)+")")
	}
	if len(test.Seeds) > 0 {
		add("seeds", false, "failed with "+strings.Trim(fmt.Sprint(test.Seeds[max(0, len(test.Seeds)-maxSeeds):]), "[]"))
	}
	if test.Group > 0 {
		add("group", false, fmt.Sprintf("%d: fails together with %s", test.Group, report.Count(len(a.Groups[test.Group-1])-1, "other test")))
	}
	for _, cause := range test.Causes {
		lines := []string{place(cause.Location) + ": " + cause.Message + " [" + cause.Rule + "]"}
		if cause.Help != "" {
			lines = append(lines, "help: "+cause.Help)
		}
		add("likely cause", false, lines...)
	}
	add("reproduce", true, test.Reproduce)
	add("next", false, a.Next(test)...)
	return all
}

func messages(test *flaky.Test) []string {
	const shown = 3
	count := len(test.Messages)
	switch {
	case count == 0:
		return nil
	case count == 1 && test.Messages[0].Count == 1:
		return []string{gist(test.Messages[0].Text)}
	case count == 1:
		return []string{"the same message each time: " + gist(test.Messages[0].Text)}
	}
	lines := []string{fmt.Sprintf("%d different messages", count)}
	if count == flaky.MaxMessages {
		lines[0] = "at least " + lines[0]
	}
	for _, message := range test.Messages[:min(count, shown)] {
		lines = append(lines, fmt.Sprintf("%d× %s", message.Count, gist(message.Text)))
	}
	return lines
}

// brief is what is said of a test that is listed apart.
func brief(test *flaky.Test) string {
	if test.Verdict == flaky.Fixed || len(test.Messages) == 0 {
		return record(test) + "; " + test.Reason
	}
	return record(test) + "; " + gist(test.Messages[0].Text)
}
