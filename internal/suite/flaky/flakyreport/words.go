// Package flakyreport writes the verdict on flakiness in each format.
package flakyreport

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/flaky"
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
	if strings.HasPrefix(message, "AssertionError") { // Vitest's first line has the values that its diff repeats
		message, _, _ = strings.Cut(message, "\n- Expected")
	}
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
	kind  textKind
}

type textKind uint8

const (
	prose  textKind = iota // ours, in which backticks mark code
	quoted                 // it holds a test's name or message
	code                   // to be shown in a fixed width, and copied
)

func details(a *flaky.Analysis, test *flaky.Test) []detail {
	var all []detail
	add := func(label string, kind textKind, lines ...string) {
		if len(lines) > 0 && lines[0] != "" {
			all = append(all, detail{label, lines, kind})
		}
	}
	add("passed", prose, record(test))
	add("runs", code, test.Strip(stripLength))
	add("why", prose, test.Reason)
	add("failures", quoted, messages(test)...)
	add("order", quoted, test.Order)
	if test.Polluter != nil {
		add("polluter", quoted, test.Polluter.ID.Name+" ("+place(test.Polluter.Location)+")")
	}
	if len(test.Seeds) > 0 {
		add("seeds", prose, "failed with "+strings.Trim(fmt.Sprint(test.Seeds[max(0, len(test.Seeds)-maxSeeds):]), "[]"))
	}
	if test.Group > 0 {
		add("group", prose, fmt.Sprintf("%d: fails together with %s", test.Group, report.Count(len(a.Groups[test.Group-1])-1, "other test")))
	}
	for _, cause := range test.Causes {
		lines := []string{place(cause.Location) + ": " + cause.Message + " [" + cause.Rule + "]"}
		if cause.Help != "" {
			lines = append(lines, "help: "+cause.Help)
		}
		add("likely cause", prose, lines...)
	}
	add("reproduce", code, test.Reproduce)
	advice := a.Advise(test)
	add("next", quoted, advice.Steps...)
	add("try", code, advice.Command)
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

const apartTitle = "Failures that are not flakiness"

// apartTable has its heading as the first row.
func apartTable(a *flaky.Analysis) [][]string {
	rows := [][]string{{"Kind", "Test", "File", "Passed"}}
	for _, part := range apart {
		for _, test := range a.With(part.verdict) {
			outcome := brief(test)
			if test.Reproduce != "" {
				outcome += "; reproduce: " + test.Reproduce
			}
			rows = append(rows, []string{part.heading, name(test), place(test.Location), outcome})
		}
	}
	return rows
}
