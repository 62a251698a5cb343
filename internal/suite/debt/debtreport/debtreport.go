// Package debtreport builds the documents of blockers and their verification.
package debtreport

import (
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/debt"
	"github.com/testvet/testvet/internal/suite/debt/verify"
)

// List has one row for each blocker, then the file's counts.
func List(blockers []*debt.Blocker, stats debt.Stats) report.Document {
	table := report.Table{Columns: []string{"ID", "STATUS", "TYPE", "SINCE", "FEATURES", "ERROR"}}
	for _, b := range blockers {
		table.Add(b.ID, b.Status, b.Type, b.Since(), len(b.Features), firstLine(b.Error))
	}
	d := report.Document{Body: []report.Block{table}, TitleLast: true, Title: report.Paragraph("%s: %d open, %d resolved, %d won't fix; %s",
		report.Count(stats.TotalBlockers, "blocker"), stats.OpenBlockers, stats.ResolvedBlockers,
		stats.TotalBlockers-stats.OpenBlockers-stats.ResolvedBlockers, report.Count(stats.TotalSkipped, "skipped verification"))}
	if len(blockers) < stats.TotalBlockers {
		d.Summary = []report.Block{report.Paragraph("--all lists the closed ones too")}
	}
	return d
}

// Show has all that is known of a blocker.
func Show(b *debt.Blocker, skips []debt.Skip) report.Document {
	var fields report.Fields
	field := func(label, text string) { fields.Add(label, report.Plain, text) }
	field("prerequisite", b.Prerequisite)
	field("type", b.Type)
	field("error", b.Error)
	field("first seen", b.FirstSeen)
	field("last seen", b.LastSeen)
	if b.LastFixAttempt != nil {
		field("fix attempts", fmt.Sprintf("%d, the last at %s", b.FixAttempts, *b.LastFixAttempt))
	}
	if b.OwnTest != nil {
		field("its own test", testName(*b.OwnTest))
	}
	for _, feature := range append(b.Features, b.Verified...) {
		label, when := "blocks", "since "+feature.BlockedAt
		if feature.VerifiedAt != "" {
			label, when = "verified", "at "+feature.VerifiedAt
		}
		if feature.Story != feature.Feature {
			when = "story " + feature.Story + ", " + when
		}
		where := testName(feature.Test)
		if feature.Name == feature.Feature {
			where = feature.File
		}
		field(label, fmt.Sprintf("%s (%s)\n%s", feature.Feature, when, where))
	}
	for _, skip := range skips {
		field("skipped", strings.TrimSuffix(fmt.Sprintf("%s, at %s: %s", skip.Feature, skip.SkippedAt, skip.Reason), ": "))
	}
	if b.Is(debt.Open) {
		field("next", "fix the prerequisite, then run "+escape.Shell("testvet", "debt", "verify", b.ID))
	}
	return report.Document{Title: report.Line{report.Plain(b.ID).In(report.Strong), report.Plain(" (" + b.Status + ")")}, Body: []report.Block{fields}}
}

// Verification has each test's outcome, then the blocker's.
func Verification(result *verify.Result) report.Document {
	d, b := report.Document{TitleLast: true}, result.Blocker
	check := func(c *verify.Check, what string, rounds int) {
		outcome := report.Plain("passed").In(report.Good)
		if c.Problem != "" {
			outcome = report.Plain("FAILED").In(report.Trouble)
		}
		d.Body = append(d.Body, report.Line{outcome, report.Plain(fmt.Sprintf(" %d/%d  %s%s", c.Passes, rounds, what, testName(c.Test)))},
			report.Listing{Text: firstLine(c.Problem)})
	}
	if result.Prerequisite == nil {
		d.Body = append(d.Body, report.Paragraph("No test of the prerequisite itself is recorded, so only the affected tests were run."))
	} else {
		check(result.Prerequisite, "prerequisite: ", 1)
	}
	for _, feature := range result.Features {
		check(feature, "", verify.Rounds)
	}
	state := report.Plain("stays " + b.Status + " for " + report.Count(len(b.Features), "feature") + ".")
	if b.Is(debt.Resolved) {
		state = report.Plain("is resolved.").In(report.Good)
	} else if result.Prerequisite != nil && result.Prerequisite.Problem != "" {
		state.Value = "stays " + b.Status + ": the prerequisite still fails, so the affected tests were not run."
	}
	d.Title = report.Line{report.Plain(b.ID + " "), state}
	return d
}

func testName(test debt.Test) string { return strings.TrimSuffix(test.File+": "+test.Name, ": ") }

func firstLine(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(first)
}
