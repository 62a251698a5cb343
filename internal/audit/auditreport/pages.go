package auditreport

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/report/markdown"
)

type page struct{ markdown.Page }

func snapshotPage(w io.Writer, r *audit.Report) error {
	var p page
	p.Block("# ", "Test suite snapshot")
	p.provenance(r)
	p.snapshot(r, "## ")
	return p.Write(w)
}

func findingsPage(w io.Writer, r *audit.Report) error {
	var p page
	p.Block("# ", "Testing audit")
	if r.Run != nil && r.Run.NotStarted != "" {
		p.Block("> **The test runner did not start.** ", "%s. The checks that needed it are degraded; the others are complete.", r.Run.NotStarted)
	}
	p.provenance(r)
	p.Block("", "%s", strings.TrimSpace(state(r)+" "+leftOut(r)))
	p.Block("## ", "Snapshot")
	p.snapshot(r, "### ")
	p.Block("## ", "Summary")
	p.Table(layerTable(r))
	if len(r.Packages) > 0 {
		p.Table(packageTable(r))
	}
	for _, recommendation := range r.Recommendations {
		p.Line(strconv.Itoa(recommendation.Number)+". ", "%s (%s). %s", recommendation.Title, recommendation.Concern, recommendation.Why)
		for _, action := range recommendation.Actions {
			p.Line("    - ", "%s: %s. %s", action.Label, action.Instruction, action.Check.Gap)
		}
	}
	p.End()
	for _, layer := range audit.Layers() {
		p.Block("## ", "%s", layer.Title)
		for i := range r.Checks {
			if r.Checks[i].Layer == layer.ID {
				p.check(&r.Checks[i])
			}
		}
	}
	if len(r.Notices) > 0 {
		p.Block("## ", "Not fully analysed")
	}
	for _, notice := range r.Notices {
		p.Line("- "+markdown.Span(notice.File)+": ", "%s", notice.Message)
	}
	return p.Write(w)
}

func (p *page) provenance(r *audit.Report) {
	subject, commit := r.Target.Repository, "outside git"
	if r.Dir != "." {
		subject += ", " + r.Dir
	}
	if r.Target.Commit != "" {
		commit = "at " + string(r.Target.Commit)
		if !r.Target.Clean && !r.Options.Worktree {
			commit += " with uncommitted changes"
		}
	}
	p.Block("Audit of ", "%s, %s, on %s.", subject, commit, r.Started.UTC().Format("2006-01-02 15:04 UTC"))
}

func (p *page) snapshot(r *audit.Report, heading string) {
	if r.NotApplicable != "" {
		p.Block("", "Nothing was measured: `%s`.", r.NotApplicable)
		return
	}
	suite := &r.Suite
	rows := [][]string{
		{"Measure", "Value"},
		{"Test runner", runnerName(r)},
		{"Component library", cmp.Or(r.ComponentLibrary, "none")},
		{"End-to-end framework", cmp.Or(r.EndToEnd, "none") + ", " + report.Count(suite.EndToEndSpecs, "spec")},
		{"Test files", strconv.Itoa(suite.Files)},
		{"Tests declared", strconv.Itoa(suite.Tests)},
		{"userEvent against fireEvent", fmt.Sprintf("%d against %d (%s)", suite.UserEvents, suite.FireEvents, percent(suite.UserEvents, suite.UserEvents+suite.FireEvents))},
		{"Test-id queries", strconv.Itoa(audit.Total(suite.TestIDs))},
		{"querySelector calls", strconv.Itoa(audit.Total(suite.Selectors))},
		{"Flaky signals", fmt.Sprintf("fixed waits %d, order dependence %d, shared mutable state %d", suite.FixedWaits, suite.OrderingDependent, suite.SharedState)},
		{"Snapshots", fmt.Sprintf("%d, of %d lines on average; %d over %d lines", suite.Snapshots, suite.SnapshotLines/max(1, suite.Snapshots), suite.Oversized, r.Options.Thresholds.SnapshotLines)},
		{"Components without tests", fmt.Sprintf("%d of %d", len(suite.Untested), suite.Components)},
	}
	if run := r.Run; run != nil && run.NotStarted == "" {
		rows = append(rows, []string{"Tests run", runCounts(run)}, []string{"Coverage", coverageOf(run)})
	}
	p.Table(rows)
	p.Block(heading, "Queries")
	rows = [][]string{{"Priority", "Query", "Count", "Share"}}
	for i, rung := range suite.Queries {
		rows = append(rows, []string{strconv.Itoa(rung.Priority), "By" + rung.By, strconv.Itoa(rung.Count), percent(rung.Count, suite.QueriesOf(0))})
		if i+1 == len(suite.Queries) || suite.Queries[i+1].Priority != rung.Priority {
			count := suite.QueriesOf(rung.Priority)
			rows = append(rows, []string{strconv.Itoa(rung.Priority), "together", strconv.Itoa(count), percent(count, suite.QueriesOf(0))})
		}
	}
	p.Table(rows)
	p.topFiles(heading, "Most test ids", suite.TestIDs)
	p.topFiles(heading, "Most querySelector calls", suite.Selectors)
	if len(suite.Untested) > 0 {
		p.Block(heading, "Components without tests, the most used first")
	}
	for _, component := range first(suite.Untested, 10) {
		p.Line("- "+markdown.Span(component.Path), ", imported by %s", report.Count(component.Importers, "module"))
	}
	p.End()
}

func (p *page) topFiles(heading, title string, files []audit.FileCount) {
	if len(files) > 0 {
		p.Block(heading, "%s", title)
	}
	for _, file := range first(files, 5) {
		p.Line("- "+markdown.Span(file.Path), ": %d", file.Count)
	}
	p.End()
}

func (p *page) check(check *audit.Check) {
	p.Block("### ", "%s: %s", strings.TrimPrefix(check.ID, audit.IDPrefix), statusOf(check))
	p.Line("- Expected: ", "%s", check.Expectation)
	if reason := cmp.Or(check.ApplicabilityReason, check.EvaluationReason); check.EvidenceQuality == "degraded" {
		p.Line("- Degraded evidence: ", "`%s`", reason)
	} else if reason != "" {
		p.Line("- Reason: ", "`%s`", reason)
	}
	for _, evidence := range check.Evidence {
		p.Line("- Evidence: ", "%s", evidence)
	}
	if check.Remediation != "" {
		p.Line("- Fix: ", "%s", check.Remediation)
	}
	if check.RecoveryHint != "" {
		p.Line("- To get full evidence: ", "%s", check.RecoveryHint)
	}
	if len(check.Samples) > 0 {
		p.Line("- ", "Samples, %d of %d:", len(check.Samples), check.TotalCount)
	}
	for _, sample := range check.Samples {
		p.Line("  - "+markdown.Span(fmt.Sprintf("%s:%d", sample.Path, sample.Line))+" "+markdown.Span(sample.Match), "")
	}
	p.End()
}
