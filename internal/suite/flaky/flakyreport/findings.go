package flakyreport

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/suite/flaky"
)

var rules = [...]finding.Rule{
	{
		ID: "history/flaky-test", Level: finding.Error, Confidence: finding.High, Summary: "Test is confirmed flaky",
		Page: "The test passed and failed on the same code, or passes half of its runs or fewer. " +
			"Its failures say nothing about the change under test. `testvet flaky --runs 20 --shuffle --stress` looks for the cause.",
	},
	{
		ID: "history/suspect-test", Level: finding.Warning, Confidence: finding.Medium, Summary: "Test fails now and then",
		Page: "The test passes less often than the threshold, but nothing proves that the code was the same when it failed. " +
			"`testvet flaky --runs 20` repeats it on one tree.",
	},
}

// Findings returns the flagged tests as findings, or without history the marked risks, for SARIF and annotations.
func Findings(a *flaky.Analysis) finding.Report {
	whole := finding.Report{Rules: rules[:], Tests: len(a.Tests)}
	if a.Scan != nil {
		whole = *a.Scan
		whole.Findings = slices.Clone(whole.Findings)
		for i := range whole.Findings {
			whole.Findings[i].Message = riskMark + ": " + whole.Findings[i].Message
		}
	}
	whole.Category, whole.Notices = "testvet/flaky/", slices.Concat(a.Notices, whole.Notices)
	whole.Incomplete = a.Verdict() == flaky.NoVerdict
	whole.Properties = map[string]any{"verdict": a.Verdict(), "evidence": jsonEvidences(a)}
	if a.Probe != nil {
		whole.Properties["probe"] = newJSONProbe(a.Probe)
	}
	for _, test := range a.With(flaky.Flaky, flaky.Suspect) {
		whole.Findings = append(whole.Findings, testFinding(a, test))
	}
	return whole
}

func ruleOf(test *flaky.Test) finding.Rule {
	if test.Verdict == flaky.Suspect {
		return rules[1]
	}
	return rules[0]
}

func testFinding(a *flaky.Analysis, test *flaky.Test) finding.Finding {
	rule := ruleOf(test)
	lines := []string{`"` + name(test) + `" is ` + string(test.Verdict) + ": " + test.Reason}
	for _, d := range details(a, test) {
		if !slices.Contains([]string{"why", "next", "try", "polluter", "likely cause"}, d.Label) {
			var values []string
			for _, line := range d.Lines {
				values = append(values, line.Value)
			}
			lines = append(lines, d.Label+": "+strings.Join(values, "; "))
		}
	}
	found := finding.Finding{
		Rule: rule.ID, Level: rule.Level, Message: strings.Join(lines, "\n"), Help: strings.Join(a.Advise(test).Lines(), "; "),
		Location: test.Location, Test: test.ID, Fingerprint: finding.Fingerprint(rule.ID, test.ID.Key()),
		Properties: map[string]any{"passed": test.Passed, "failed": test.Failed, "buildsBroken": test.BuildsBroken},
	}
	if trigger := test.Trigger; trigger != nil {
		found.Properties["trigger"], found.Properties["reproduce"] = newJSONTrigger(trigger), test.Reproduce
		if trigger.Source.File != "" {
			found.Related = append(found.Related, finding.Related{Location: trigger.Source, Message: "it " + trigger.Detail})
		}
	}
	if other := cmp.Or(test.Polluter, test.DependsOn); other != nil {
		found.Related = append(found.Related, finding.Related{Location: other.Location, Message: cmp.Or(test.Order, test.Reason)})
	}
	for _, cause := range test.Causes {
		found.Related = append(found.Related, finding.Related{Location: cause.Location, Message: "likely cause: " + cause.Message + " [" + cause.Rule + "]"})
	}
	return found
}
