package auditreport

import (
	"cmp"
	"strconv"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/base/finding"
)

// LevelOf returns how loudly a status is reported.
func LevelOf(status audit.Text) finding.Level {
	return map[audit.Text]finding.Level{audit.Violation: finding.Error, audit.Missing: finding.Warning, audit.Partial: finding.Note}[status]
}

// Worst returns the level of the worst status.
func Worst(r *audit.Report) finding.Level {
	worst := finding.Off
	for i := range r.Checks {
		worst = max(worst, LevelOf(r.Checks[i].Status))
	}
	return worst
}

// problem is what two checks can both count, as they do a query by test id.
type problem struct {
	at      finding.Location
	message string
}

// Findings turns each place that breaks a check into a finding. One that breaks several checks is
// listed once: for the check that a recommendation names, or else for the first.
func Findings(r *audit.Report) finding.Report {
	hasAction, listedFor := map[string]bool{}, map[problem]string{}
	for _, recommendation := range r.Recommendations {
		for _, action := range recommendation.Actions {
			hasAction[action.Check.ID] = true
			for _, found := range action.Check.Findings {
				listedFor[problem{found.Location, found.Message}] = action.Check.ID
			}
		}
	}
	all := finding.Report{
		Notices: r.Notices, Files: r.Suite.Files + r.Suite.EndToEndSpecs, Tests: r.TestCount(), Category: "testvet/audit/",
		Incomplete: r.Run != nil && r.Run.NotStarted != "",
	}
	for _, check := range r.Checks {
		if check.Status == "" {
			continue
		}
		level := max(finding.Note, LevelOf(check.Status))
		all.Rules = append(all.Rules, finding.Rule{ID: check.ID, Summary: check.Expectation, Page: check.Expectation, Level: level, Confidence: finding.Medium})
		seen := map[string]int{}
		for _, found := range check.Findings {
			same := problem{found.Location, found.Message}
			if listedFor[same] = cmp.Or(listedFor[same], check.ID); listedFor[same] != check.ID && !hasAction[check.ID] {
				continue
			}
			key := found.Location.File + "\x00" + found.Fingerprint
			seen[key]++
			found.Rule, found.Level, found.Properties = check.ID, level, nil
			found.Fingerprint = finding.Fingerprint(check.ID, key, strconv.Itoa(seen[key]))
			found.Fix = nil // some are sketches for --learn; `testvet lint` gives those that can be applied
			if found.Help == "" {
				found.Help = string(check.Remediation)
			}
			all.Findings = append(all.Findings, found)
		}
	}
	return all
}
