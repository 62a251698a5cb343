// Package debtreport prints blockers and their verification.
package debtreport

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/debt"
	"github.com/testvet/testvet/internal/suite/debt/verify"
)

// List prints one line for each blocker, then the file's counts.
func List(w io.Writer, blockers []*debt.Blocker, stats debt.Stats) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(blockers) > 0 {
		fmt.Fprintln(table, "ID\tSTATUS\tTYPE\tSINCE\tFEATURES\tERROR")
	}
	for _, b := range blockers {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%s\n", line(b.ID), line(b.Status), line(b.Type), line(b.Since()), len(b.Features), line(b.Error))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(w, "%s: %d open, %d resolved, %d won't fix; %s\n", report.Count(stats.TotalBlockers, "blocker"), stats.OpenBlockers,
		stats.ResolvedBlockers, stats.TotalBlockers-stats.OpenBlockers-stats.ResolvedBlockers, report.Count(stats.TotalSkipped, "skipped verification"))
	if len(blockers) < stats.TotalBlockers {
		fmt.Fprintln(w, "--all lists the closed ones too")
	}
	return nil
}

// Show prints all that is known of a blocker.
func Show(w io.Writer, b *debt.Blocker, skips []debt.Skip) error {
	field := func(label, text string) {
		for part := range strings.Lines(text) {
			fmt.Fprintf(w, "  %-13s %s\n", label, escape.Terminal(strings.TrimRight(part, "\r\n")))
			label = ""
		}
	}
	fmt.Fprintf(w, "%s (%s)\n", terminal.StyleFor(w).Bold(line(b.ID)), line(b.Status))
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
		field("next", "mend the prerequisite, then run "+escape.Shell("testvet", "debt", "verify", b.ID))
	}
	return nil
}

// Verification prints each test's outcome, then the blocker's.
func Verification(w io.Writer, result *verify.Result) error {
	style, b := terminal.StyleFor(w), result.Blocker
	check := func(c *verify.Check, what string, rounds int) {
		if c.Problem == "" {
			fmt.Fprintf(w, "%s %d/%d  %s%s\n", style.Green("passed"), c.Passes, rounds, what, escape.Terminal(testName(c.Test)))
		} else {
			fmt.Fprintf(w, "%s %d/%d  %s%s\n            %s\n", style.Red("FAILED"), c.Passes, rounds, what, escape.Terminal(testName(c.Test)), line(c.Problem))
		}
	}
	if result.Prerequisite == nil {
		fmt.Fprintln(w, "No test of the prerequisite itself is recorded, so only the affected tests were run.")
	} else {
		check(result.Prerequisite, "prerequisite: ", 1)
	}
	for _, feature := range result.Features {
		check(feature, "", verify.Rounds)
	}
	switch {
	case b.Is(debt.Resolved):
		fmt.Fprintf(w, "%s is %s.\n", line(b.ID), style.Green("resolved"))
	case result.Prerequisite != nil && result.Prerequisite.Problem != "":
		fmt.Fprintf(w, "%s stays %s: the prerequisite still fails, so the affected tests were not run.\n", line(b.ID), line(b.Status))
	default:
		fmt.Fprintf(w, "%s stays %s for %s.\n", line(b.ID), line(b.Status), report.Count(len(b.Features), "feature"))
	}
	return nil
}

func testName(test debt.Test) string { return strings.TrimSuffix(test.File+": "+test.Name, ": ") }

func line(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return escape.Terminal(strings.TrimSpace(first))
}
