// Package flakyreport writes the verdict on flakiness in each format.
package flakyreport

import (
	"fmt"
	"math"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/flaky"
)

const (
	riskMark    = "FLAKINESS RISK"
	stripLength = 50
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

func name(test *flaky.Test) string {
	if test.ID.Variant != "" {
		return test.ID.Name + " [" + test.ID.Variant + "]"
	}
	return test.ID.Name
}

// lineOf drops the column, which says nothing of a whole test.
func lineOf(at finding.Location) finding.Location {
	at.Start.Column = 0
	return at
}

func place(at finding.Location) string { return report.Place(lineOf(at)) }

// verdict does not call a test stable that has only ever been skipped.
func verdict(test *flaky.Test) report.Text {
	if _, judged := test.PassRate(); !judged && test.Verdict == flaky.Stable {
		return report.Plain("skipped").In(report.Muted)
	}
	return report.Plain(string(test.Verdict)).In(tones[test.Verdict])
}

// rate rounds down, so that a test that has failed never shows 100%.
func rate(test *flaky.Test) string {
	percent, judged := test.PassRate()
	if !judged {
		return "–"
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
	if strings.HasPrefix(message, "AssertionError") { // Vitest's first line has the values that its diff repeats
		message, _, _ = strings.Cut(message, "\n- Expected")
	}
	text := []rune(strings.Join(strings.Fields(message), " "))
	if len(text) > enough {
		return string(text[:enough]) + "…"
	}
	return string(text)
}

func details(a *flaky.Analysis, test *flaky.Test) report.Fields {
	var all report.Fields
	if a.Probe == nil {
		all.Add("passed", report.Prose, record(test))
		all.Add("runs", report.Code, test.Strip(stripLength))
	}
	if a.Probe == nil || test.Trigger == nil {
		all.Add("why", report.Plain, test.Reason)
	} else {
		addTrigger(&all, test.Trigger)
	}
	all.Add("failures", report.Plain, messages(test)...)
	all.Add("order", report.Plain, test.Order)
	if test.Polluter != nil {
		all.Add("polluter", report.Plain, test.Polluter.ID.Name+" ("+place(test.Polluter.Location)+")")
	}
	if len(test.Seeds) > 0 {
		all.Add("seeds", report.Prose, "failed with "+strings.Trim(fmt.Sprint(test.Seeds[max(0, len(test.Seeds)-maxSeeds):]), "[]"))
	}
	if test.Group > 0 {
		all.Add("group", report.Prose, fmt.Sprintf("%d: fails together with %s", test.Group, report.Count(len(a.Groups[test.Group-1])-1, "other test")))
	}
	for _, cause := range test.Causes {
		lines := []string{place(cause.Location) + ": " + cause.Message + " [" + cause.Rule + "]"}
		if cause.Help != "" {
			lines = append(lines, "help: "+cause.Help)
		}
		all.Add("likely cause", report.Prose, lines...)
	}
	all.Add("reproduce", report.Command, test.Reproduce)
	advice := a.Advise(test)
	all.Add("next", report.Plain, advice.Steps...)
	all.Add("try", report.Command, advice.Command)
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
