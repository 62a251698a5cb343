package flakyreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/flaky"
)

func evidence(a *flaky.Analysis) string {
	var parts []string
	for _, e := range a.Evidence {
		switch runs := report.Count(e.Runs, "run"); {
		case e.Kind == flaky.Hunted && e.Runs == 0:
			parts = append(parts, "none, since the hunt had no test to run")
		case e.Kind == flaky.Hunted:
			parts = append(parts, runs+" of this hunt"+huntManner(a))
		case e.Kind == flaky.Probed:
			parts = append(parts, probeEvidence(a.Probe))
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

// summary gives the evidence, the counts, and what the evidence cannot show.
func summary(a *flaky.Analysis) []string {
	if a.Scan != nil {
		return []string{
			evidence(a),
			report.Count(len(a.Scan.Findings), "risk") + " in " + report.Count(a.Scan.Tests, "test") + ". Source shows about a third of real flakiness, and proves none.",
			"For proof, run `testvet flaky --probe`, or pass old CI reports with --history DIR.",
		}
	}
	var counts []string
	byVerdict := map[string]int{}
	for _, test := range a.Tests {
		byVerdict[verdict(test).Value]++
	}
	for _, word := range []flaky.Verdict{flaky.Flaky, flaky.Suspect, flaky.Broken, flaky.Environment, flaky.Fixed, flaky.Stable, "skipped"} {
		if count := byVerdict[string(word)]; count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, word))
		}
	}
	if counts == nil {
		return []string{evidence(a)}
	}
	sentences := []string{evidence(a), report.Count(len(a.Tests), "test") + ": " + strings.Join(counts, ", ") + "."}
	if bound := ruledOut(a); bound != "" && a.Probe == nil {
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
