package batchreport

import (
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
)

// Findings has one finding for each cause of failure and each problem, at its line of the specification.
func Findings(r *outcome.Report) finding.Report {
	say := r.Language.Say
	report := finding.Report{Category: "testvet/batch/" + r.Spec + "/", Files: 1, Tests: r.Totals.Cases, Incomplete: len(r.Cases) == 0}
	described := map[string]bool{}
	add := func(f finding.Finding, line int, summary string) {
		f.Location = finding.Location{File: r.Spec, Start: source.Position{Line: line}}
		report.Findings = append(report.Findings, f)
		if !described[f.Rule] {
			described[f.Rule] = true
			report.Rules = append(report.Rules, finding.Rule{ID: f.Rule, Summary: summary, Level: f.Level, Confidence: finding.High})
		}
	}
	for _, group := range r.Failures {
		rule, example := "batch/"+string(group.Cause), group.Example
		add(finding.Finding{
			Rule: rule, Level: finding.Error, Help: group.Recommendation,
			Message:     group.Summary + ". " + say("failure.example", example.ID, example.Input, quoted(example.Expected), example.Actual),
			Fingerprint: finding.Fingerprint(rule, r.Spec, group.Requirement.ID),
			Properties:  map[string]any{"requirement": group.Requirement.ID, "cases": group.Cases},
		}, group.Requirement.Line, group.Summary)
	}
	for _, problem := range r.Problems {
		rule, level := "batch/spec-"+string(problem.Kind), finding.Warning
		if problem.Kind == spec.Unchecked {
			level = finding.Note
		}
		add(finding.Finding{Rule: rule, Level: level, Message: problem.Message, Fingerprint: finding.Fingerprint(rule, r.Spec, problem.Message)},
			problem.Line, say("rule.spec", say("kind."+string(problem.Kind))))
	}
	return report
}
