package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// describe says what happened in one sentence that stands alone.
func (c *Cause) describe() string {
	first := c.Failures[0]
	subject, reason := first.Label(), first.Classification.Error
	switch {
	case len(c.Failures) > 1 && first.Name == "":
		subject = fmt.Sprintf("%d files failed", len(c.Failures))
	case len(c.Failures) > 1:
		subject = fmt.Sprintf("%d tests failed", len(c.Failures))
	case first.ofRunner:
		subject = "The run failed"
	case first.failure.TimedOut && staticCauses(first) != "":
		return subject + " timed out" + staticCauses(first)
	default:
		subject += " failed"
	}
	if c.Blocked > 0 {
		subject += fmt.Sprintf(", blocking %d more", c.Blocked)
	}
	if len(c.Failures) > 1 {
		return subject + ": " + reason
	}
	return subject + ": " + strings.TrimSuffix(reason, ".") + staticCauses(first)
}

// staticCauses names the lint findings inside a test that can explain a failure.
func staticCauses(test *Test) string {
	var phrases []string
	for _, found := range test.static {
		switch line := found.Location.Start.Line; {
		case len(phrases) == 2 || !strings.HasPrefix(found.Rule, "flaky/"):
		case found.Wait > 0 && found.Wait%time.Second == 0:
			phrases = append(phrases, fmt.Sprintf("; it sleeps %d s on line %d", found.Wait/time.Second, line))
		case found.Wait > 0:
			phrases = append(phrases, fmt.Sprintf("; it sleeps %g ms on line %d", float64(found.Wait)/float64(time.Millisecond), line))
		default:
			phrases = append(phrases, fmt.Sprintf("; line %d has %s", line, found.Rule))
		}
	}
	return strings.Join(phrases, "")
}

func lineIn(file string, line int) finding.Location {
	return finding.Location{File: cmp.Or(file, "."), Start: source.Position{Line: max(line, 1)}}
}

// Finding returns the one finding for all the cause's tests.
func (c *Cause) Finding() finding.Finding {
	first := c.Failures[0]
	found := first.finding("run/"+strings.ReplaceAll(strings.ToLower(string(c.Type)), "_", "-"), finding.Error, c.Message)
	fix := first.Classification.SuggestedFix
	found.Help = fmt.Sprintf("%s (change the %s)", fix.Action, fix.Change)
	if c.Known != "" {
		found.Message += "; " + c.Known
	}
	if len(c.Failures) == 1 || c.Flaky {
		found.Message = strings.Join(append([]string{found.Message}, first.remarks()...), "; ")
	}
	found.Properties["tests"], found.Properties["blocked"] = len(c.Failures), c.Blocked
	for _, test := range c.Failures[1:] {
		if test.Name != "" || test.File != first.File { // Go packages that fail over one import share its place
			found.Related = append(found.Related, finding.Related{Location: lineIn(test.File, test.Line), Message: test.Label()})
		}
	}
	const shown = 20 // each becomes a link in the message
	found.Related = found.Related[:min(len(found.Related), shown)]
	return found
}

// Retried returns the finding for a test that passed on a retry.
func (t *Test) Retried() finding.Finding {
	message := fmt.Sprintf("%s passed only on a retry: %s%s", t.Label(), strings.TrimSuffix(t.Classification.Error, "."), staticCauses(t))
	found := t.finding("run/flaky", finding.Warning, strings.Join(append([]string{message}, t.remarks()...), "; "))
	found.Help = "find the cause with `testvet flaky --probe`"
	return found
}

// InQuarantine returns the finding for a test that is Excused.
func (t *Test) InQuarantine() finding.Finding {
	message := fmt.Sprintf("%s failed in quarantine: %s", t.Label(), strings.TrimSuffix(t.Classification.Error, "."))
	found := t.finding("run/quarantined", finding.Note, strings.Join(append([]string{message}, t.remarks()...), "; "))
	found.Help = fmt.Sprintf("fix it by %s, after which it fails the run again", t.Quarantine.Until)
	return found
}

// remarks are what the history and the quarantine say of a failure.
func (t *Test) remarks() (remarks []string) {
	if said := t.History.String(); said != "" {
		remarks = append(remarks, said)
	}
	switch {
	case t.Quarantine == nil || t.Status != results.Failed || t.Excused():
	case t.Quarantined:
		remarks = append(remarks, "it is quarantined, but may have kept other tests from running")
	default:
		remarks = append(remarks, "its quarantine ended on "+t.Quarantine.Until)
	}
	return remarks
}

// PassedOnRetry reports whether the test failed before it passed.
func (t *Test) PassedOnRetry() bool { return t.Status == results.Passed && t.Classification != nil }

func (t *Test) finding(rule string, level finding.Level, message string) finding.Finding {
	verdict, id := t.Classification, testid.ID{File: t.File, Name: t.Name, Variant: t.Variant}
	found := finding.Finding{
		Rule: rule, Level: level, Message: message, Location: lineIn(t.File, t.Line), Test: id, Fingerprint: finding.Fingerprint("run", id.Key()),
		Properties: map[string]any{
			"type": verdict.Type, "diagnosis": verdict.Diagnosis, "component": verdict.Component, "confidence": verdict.Confidence,
			"reason": verdict.Reason, "attempts": t.Retries + 1,
		},
	}
	for key, value := range map[string]string{"environmentKind": string(verdict.Kind), "reproduce": t.Reproduce, "owners": strings.Join(t.Owners, " ")} {
		if value != "" {
			found.Properties[key] = value
		}
	}
	if verdict.ExistingTest != nil {
		found.Properties["existingTest"] = verdict.ExistingTest
	}
	if len(t.Attachments) > 0 {
		found.Properties["attachments"] = t.Attachments
	}
	for _, static := range t.static {
		found.Related = append(found.Related, finding.Related{Location: static.Location, Message: static.Rule + ": " + static.Message})
	}
	if at := verdict.FailedAt; at.File != t.File && at.File != "" {
		found.Related = append(found.Related, finding.Related{Location: lineIn(at.File, at.Line), Message: "raised here"})
	}
	return found
}

// Reports returns the findings: one report for each tier, then coverage and lint.
func (r *Result) Reports() []finding.Report {
	var reports []finding.Report
	for _, tier := range r.Tiers {
		reports = append(reports, r.tierReport(tier))
	}
	if r.Coverage != nil {
		reports = append(reports, r.Coverage.report())
	}
	linted := r.Lint
	linted.Category, linted.Notices = "testvet/run-lint/", slices.Concat(r.Notices, linted.Notices)
	return append(reports, linted)
}

func (r *Result) tierReport(tier *TierResult) finding.Report {
	report := finding.Report{
		Category: fmt.Sprintf("testvet/run-%s/", tier.Tier), Incomplete: tier.unfinished || tier.Status == NotRun,
		Properties: map[string]any{"status": tier.Status},
	}
	if tier.Note != "" {
		report.Properties["note"] = tier.Note
	}
	if report.Incomplete {
		report.Notices = []finding.Notice{{File: ".", Message: fmt.Sprintf("the %s tier did not run to its end: %s", tier.Tier,
			cmp.Or(tier.Note, r.Stopped, "see its results"))}}
	}
	switch tier.Tier {
	case runner.Contract:
	case runner.Mutation:
		r.addMutation(&report)
	default:
		report.Rules = testRules()
		report.Properties["tests"] = tier.Counts
		if tier.Coverage != nil {
			report.Properties["coverage"] = measuredOnly(*tier.Coverage)
		}
	}
	for _, cause := range r.Causes {
		if cause.Tier == tier.Tier {
			report.Findings = append(report.Findings, cause.Finding())
		}
	}
	for _, test := range r.Tests {
		if test.Tier == tier.Tier && test.PassedOnRetry() {
			report.Findings = append(report.Findings, test.Retried())
		} else if test.Tier == tier.Tier && test.Excused() {
			report.Findings = append(report.Findings, test.InQuarantine())
		}
	}
	return report
}

// TopSurvivors is how many mutants the reports show; JSON has them all.
const TopSurvivors = 5

func (r *Result) addMutation(report *finding.Report) {
	report.Rules = []finding.Rule{mutationRule()}
	if r.Mutation == nil {
		return
	}
	figures := map[string]any{"killed": r.Mutation.Killed + r.Mutation.TimedOut, "survived": r.Mutation.Survived, "noCoverage": r.Mutation.NoCoverage}
	if r.Mutation.Score != nil {
		figures["score"] = *r.Mutation.Score
	}
	report.Properties["mutation"] = figures
	for _, mutant := range r.Mutation.Top(TopSurvivors) {
		report.Findings = append(report.Findings, finding.Finding{
			Rule: mutationRule().ID, Level: finding.Note, Location: lineIn(mutant.File, mutant.Line),
			Message: fmt.Sprintf("No test noticed a %s mutation of this line", mutant.Mutator), Help: "add an assertion that this change would break",
			Fingerprint: finding.Fingerprint("mutation", mutant.File, mutant.Mutator, mutant.Replacement, fmt.Sprint(len(report.Findings))),
		})
	}
}

func (c *Coverage) report() finding.Report {
	rules := coverageRules()
	report := finding.Report{Category: "testvet/run-coverage/", Rules: rules, Properties: map[string]any{"coverage": measuredOnly(c.Totals)}}
	for _, missed := range c.Missed {
		report.Findings = append(report.Findings, finding.Finding{
			Rule: rules[0].ID, Level: rules[0].Level, Message: missed.String(), Location: lineIn(cmp.Or(missed.Config, c.configFile), 1),
			Fingerprint: finding.Fingerprint(rules[0].ID, missed.Metric),
		})
	}
	nth := map[string]int{}
	for _, lines := range c.UncoveredChanges {
		nth[lines.File]++
		report.Findings = append(report.Findings, finding.Finding{
			Rule: rules[1].ID, Level: rules[1].Level, Message: "No test reaches the changed " + lines.String(), Location: lineIn(lines.File, lines.First),
			Fingerprint: finding.Fingerprint(rules[1].ID, lines.File, fmt.Sprint(nth[lines.File])),
		})
	}
	return report
}
