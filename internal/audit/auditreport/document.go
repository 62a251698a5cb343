package auditreport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
)

// Options shape the document.
type Options struct {
	Learn      bool   // show an example and a lesson with each recommendation
	ReportPath string // of findings.md, as the user can open it; "" in that file itself
}

// Document returns the audit. A terminal gets the first recommendations, and not the checks.
func Document(r *audit.Report, options Options) report.Document {
	d := newDocument(r, state(r))
	d.Rules, d.Wrap = Findings(r).Rules, true
	d.Summary = []report.Block{report.Paragraph("%s", runOutcome(r)), report.Paragraph("%s", leftOut(r))}
	first := report.Section{Title: "What to do first", Terminal: report.Untitled}
	later := report.Section{Title: "Smaller recommendations", Terminal: report.Omitted}
	for i := range r.Recommendations {
		if item := recommendation(&r.Recommendations[i], options.Learn); i < audit.Headlines {
			first.Blocks = append(first.Blocks, item)
		} else {
			later.Blocks = append(later.Blocks, item)
		}
	}
	d.Body = []report.Block{
		first, later, ladder(&r.Suite), report.Section{Title: "Packages", Blocks: []report.Block{packageTable(r)}},
		report.Section{Title: "Snapshot", Terminal: report.Omitted, Blocks: snapshot(r)},
		report.Section{Title: "Checks", Terminal: report.Omitted, Blocks: []report.Block{layerTable(r)}},
	}
	for _, layer := range audit.Layers() {
		section := report.Section{Title: layer.Title, Terminal: report.Omitted}
		for i := range r.Checks {
			if r.Checks[i].Layer == layer.ID {
				section.Blocks = append(section.Blocks, check(&r.Checks[i]))
			}
		}
		d.Body = append(d.Body, section)
	}
	d.Body = append(d.Body, report.Section{Title: "Not fully analysed", Terminal: report.Omitted, Blocks: []report.Block{report.Notices(r.Notices)}})
	if options.ReportPath != "" {
		d.Body = append(d.Body, pointers(r, options)...)
	}
	return d
}

// Places lists what the checks only sample, for a page that has filters.
func Places(r *audit.Report) report.Section {
	return report.Section{Title: "Findings", Terminal: report.Omitted, Blocks: report.Findings(report.Prose, finding.WorstFirst(Findings(r).Findings)...)}
}

func newDocument(r *audit.Report, title string) report.Document {
	return report.Document{
		Command: "audit", Title: report.Line{report.Plain(title).In(report.Strong)}, Sources: report.MaskedSources(r.Root),
		Origin: report.Origin{
			Project: strings.TrimSuffix(r.Target.Repository+", "+r.Dir, ", ."), Commit: string(r.Target.Commit),
			Dirty: r.Target.Commit != "" && !r.Target.Clean && !r.Options.Worktree, At: r.Started,
		},
	}
}

// pointers say what a terminal leaves out, and where it is.
func pointers(r *audit.Report, options Options) (lines []report.Block) {
	if len(r.Notices) > 0 {
		lines = append(lines, report.Paragraph("%s not fully analysed, such as %s: %s.", report.Count(len(r.Notices), "file"), r.Notices[0].File, r.Notices[0].Message))
	}
	switch more := len(r.Recommendations) - audit.Headlines; {
	case more > 0:
		lines = append(lines, report.Paragraph("The report has %s too.", report.Count(more, "smaller recommendation")))
	case len(r.Recommendations) == 0 && r.Tally("").Graded() > 0:
		lines = append(lines, report.Paragraph("Nothing to recommend."))
	}
	if len(r.Recommendations) > 0 && !options.Learn {
		lines = append(lines, report.Line{report.Plain("--learn shows each on your own code; --plan or --plan=1,2b writes a plan.").In(report.Muted)})
	}
	return append(lines, report.Line{report.Plain("Full report: "), report.Code(options.ReportPath)})
}

func recommendation(r *audit.Recommendation, learn bool) report.Item {
	item := report.Item{Rank: r.Number, Title: report.Prose(r.Title + " (" + r.Concern.String() + ")").In(report.Strong)}
	var fields report.Fields
	fields.Add("Why", report.Prose, r.Why)
	fields.Add("If left", report.Prose, r.Cost)
	for _, action := range r.Actions {
		fields.Add(action.Label, report.Prose, action.Instruction+".", string(action.Check.Gap), "Effort: "+effort(&action)+".")
		if len(action.Files) > 0 {
			fields = append(fields, report.Field{Lines: files(&action, len(action.Files)), Limit: audit.FirstFiles})
		}
		if learn && action.Example != nil {
			item.Blocks, fields = append(append(item.Blocks, fields), example(action.Example)...), nil
		}
	}
	if learn {
		fields.Add("Lesson", report.Prose, r.Lesson)
	}
	item.Blocks = append(item.Blocks, fields)
	return item
}

// files leads from each of an action's first files to its places there.
func files(action *audit.Action, limit int) (lines []report.Text) {
	for _, file := range first(action.Files, limit) {
		line := report.Code(file.Path).To(report.Link{Rule: action.Check.ID, File: file.Path})
		if file.Count > 1 {
			line.Value += fmt.Sprintf(" (%d)", file.Count)
		}
		lines = append(lines, line)
	}
	return lines
}

func example(e *audit.Example) []report.Block {
	marked := func(mark, code string) string { return mark + strings.ReplaceAll(code, "\n", "\n"+mark) + "\n" }
	if e.Before == "" {
		return []report.Block{report.Paragraph("Before: nothing. After:"), report.Listing{Text: marked("+ ", e.After), Diff: true}}
	}
	return []report.Block{
		report.Line{report.Plain("Before and after, at "), report.Code(fmt.Sprintf("%s:%d", e.Path, e.Line))},
		report.Listing{Text: marked("- ", e.Before) + marked("+ ", e.After), Diff: true},
	}
}

func check(c *audit.Check) report.Item {
	var fields report.Fields
	fields.Add("Expected", report.Prose, c.Expectation)
	fields.Add(map[bool]string{false: "Reason", true: "Degraded evidence"}[c.EvidenceQuality == "degraded"], report.Code, string(cmp.Or(c.ApplicabilityReason, c.EvaluationReason)))
	fields.Add("Evidence", report.Prose, c.Evidence...)
	fields.Add("Fix", report.Prose, string(c.Remediation))
	fields.Add("To get full evidence", report.Prose, string(c.RecoveryHint))
	var samples []string
	for _, sample := range c.Samples {
		samples = append(samples, strings.TrimSpace(fmt.Sprintf("%s:%d %s", sample.Path, sample.Line, sample.Match)))
	}
	fields.Add(fmt.Sprintf("Samples, %d of %d", len(samples), c.TotalCount), report.Code, samples...)
	tone := map[audit.Text]report.Tone{audit.Present: report.Good, audit.Partial: report.Doubt, audit.Missing: report.Trouble, audit.Violation: report.Trouble}[c.Status]
	title := report.Plain(strings.TrimPrefix(c.ID, audit.IDPrefix) + ": " + statusOf(c)).In(tone).To(report.Link{Rule: c.ID})
	return report.Item{Title: title, Blocks: []report.Block{fields}}
}

func statusOf(c *audit.Check) string {
	if c.ApplicabilityReason != "" {
		return "not applicable"
	}
	return cmp.Or(string(c.Status), "not evaluated")
}
