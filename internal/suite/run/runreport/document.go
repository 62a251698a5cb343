package runreport

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/run"
)

var tones = map[run.Status]report.Tone{run.Pass: report.Good, run.Fail: report.Trouble}

func status(of run.Status, text string) report.Text {
	return report.Plain(text).In(cmp.Or(tones[of], report.Doubt))
}

// sections are in the order of what a reader must act on. An empty one is left out.
var sections = []func(*run.Result) report.Section{
	failures, flakes, quarantined, notices, changed, tiers, coverageSection, mutants, fixes, lintSection, slowest, owners, nextSteps, cycles, planSection,
}

// Document returns the result of a run in root. saved is the path of its Markdown report, or "".
func Document(result *run.Result, root, saved string) report.Document {
	d := report.Document{
		Command: "run", Origin: report.Origin{Project: filepath.Base(root), Commit: result.Commit, Dirty: result.Dirty, At: result.Started},
		Title:   report.Line{status(result.Status, headline(result)), report.Plain(" (" + duration(result.DurationMS) + ")").In(report.Muted)},
		Sources: report.MaskedSources(root), TitleLast: true,
	}
	for _, part := range result.Reports() {
		d.Rules = append(d.Rules, part.Rules...)
	}
	for _, section := range sections {
		d.Body = append(d.Body, section(result))
	}
	var last report.Fields
	last.Add("report", report.Code, saved)
	d.Body = append(d.Body, last)
	return d
}

// LintFindings lists what the document only counts, for a page that has filters.
func LintFindings(result *run.Result) report.Section {
	return report.Section{Title: "Lint findings", Terminal: report.Omitted, Blocks: report.Findings(report.Prose, finding.WorstFirst(result.Lint.Findings)...)}
}

func untitled(title string, blocks ...report.Block) report.Section {
	return report.Section{Title: title, Terminal: report.Untitled, Blocks: blocks}
}

func reference(title string, blocks ...report.Block) report.Section {
	return report.Section{Title: title, Terminal: report.Omitted, Folded: true, Blocks: blocks}
}

func notices(result *run.Result) report.Section { return report.NoticeSection(result.Notices) }

func tiers(result *run.Result) report.Section {
	table := report.Table{Columns: []string{"Tier", "Status", "Tests", "Lines covered", "Time", ""}}
	for _, tier := range result.Tiers {
		if tier.Counts == (run.Counts{}) {
			table.Add(tier.Tier, status(tier.Status, string(tier.Status)), "", "", "", tier.Note)
		} else {
			table.Add(tier.Tier, status(tier.Status, string(tier.Status)), tier.String(), tierCoverage(tier), duration(tier.DurationMS), tier.Note)
		}
	}
	var fields report.Fields
	fields.Add("stopped", report.Plain, result.Stopped)
	return untitled("Tiers", table, fields)
}

func coverageSection(result *run.Result) report.Section {
	var fields report.Fields
	if len(result.Tests) > 0 || result.Coverage != nil {
		fields.Add("coverage", report.Plain, append([]string{coverageSummary(result.Coverage)}, coverageGaps(result.Coverage, 3)...)...)
	}
	all := report.List{Lines: report.Texts(report.Plain, coverageGaps(result.Coverage, 50)...)}
	if slices.Equal(coverageGaps(result.Coverage, 3), coverageGaps(result.Coverage, 50)) {
		all.Lines = nil
	}
	return untitled("Coverage and gaps", fields, reference("More gaps", all))
}

func mutants(result *run.Result) report.Section {
	var fields report.Fields
	if result.Mutation != nil {
		fields.Add("mutants", report.Plain, mutationLines(result)...)
	}
	return untitled("Mutation", fields)
}

func fixes(result *run.Result) report.Section {
	var fields report.Fields
	for _, fix := range result.Fixes {
		fields.Add("fix", report.Plain, fixLine(fix))
	}
	fields.Add("suggested", report.Plain, result.Suggestions...)
	return untitled("Fixes made and suggested", fields)
}

func slowest(result *run.Result) report.Section {
	const shown = 5
	tests := slices.DeleteFunc(slices.Clone(result.Tests), func(test *run.Test) bool { return test.DurationMS == 0 || test.Name == "" })
	slices.SortStableFunc(tests, func(a, b *run.Test) int { return cmp.Compare(b.DurationMS, a.DurationMS) })
	table := report.Table{Columns: []string{"Test", "File", "Time"}}
	for _, test := range tests[:min(len(tests), shown)] {
		table.Add(test.Label(), report.Code(place(test)), duration(test.DurationMS))
	}
	return report.Section{Title: "Slowest tests", Terminal: report.Omitted, Blocks: []report.Block{table}}
}

func nextSteps(result *run.Result) report.Section {
	if all := steps(result); len(all) > 0 {
		return reference("Next steps", report.List{Lines: report.Texts(report.Prose, all...)})
	}
	return reference("Next steps", report.Paragraph("None."))
}

func lintSection(result *run.Result) report.Section {
	var fields report.Fields
	if counts := report.LevelCounts(result.Lint.Findings); !counts.Empty() {
		fields.Add("lint", report.Prose, counts.String()+" in these test files; `testvet lint` shows them")
	}
	return untitled("Lint", fields, reference("Not analysed", report.Notices(result.Lint.Notices)))
}

func cycles(result *run.Result) report.Section {
	table := report.Table{Columns: []string{"Cycle", "After", "Ran", "Failed"}}
	for _, cycle := range result.Cycles {
		table.Add(cycle.Number, cycle.After, cycle.Ran, cycle.Failed)
	}
	return reference("Cycles", table)
}

func planSection(result *run.Result) report.Section {
	return reference("Plan", planBlocks(cmp.Or(result.Plan, &run.Plan{}))...)
}
