package flakyreport

import (
	"fmt"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/flaky"
)

// maxListed keeps a list in the terminal short; the other formats hold all.
const maxListed = 50

var tones = map[flaky.Verdict]report.Tone{flaky.Flaky: report.Trouble, flaky.Suspect: report.Doubt, flaky.Broken: report.Trouble, flaky.Stable: report.Good}

// Document returns the analysis of the project at root.
func Document(a *flaky.Analysis, root string) report.Document {
	whole := Findings(a)
	tone := map[string]report.Tone{flaky.NoFlakiness: report.Good, flaky.SuspectsFound: report.Doubt, flaky.ConfirmedFlaky: report.Trouble}[a.Verdict()]
	d := report.Document{
		Command: "flaky", Title: report.Line{report.Plain("Verdict: "), report.Plain(a.Verdict()).In(tone)}, TitleLast: true,
		Sources: report.MaskedSources(root), Rules: whole.Rules, Body: flaggedSections(a),
	}
	for _, sentence := range summary(a) {
		d.Summary = append(d.Summary, report.Line{report.Prose(sentence)})
	}
	if a.Scan != nil {
		d.Body = append(d.Body, report.Section{Title: "Risks in the source", Terminal: report.Untitled, Blocks: report.Findings(report.Prose, whole.Findings...)})
	}
	for _, part := range apart {
		section := report.Section{Title: part.heading, Note: "(not flakiness)", Limit: maxListed}
		for _, test := range a.With(part.verdict) {
			var fields report.Fields
			fields.Add("passed", report.Plain, brief(test))
			fields.Add("reproduce", report.Command, test.Reproduce)
			section.Blocks = append(section.Blocks, report.Item{Title: report.Plain(name(test)), Place: lineOf(test.Location), Blocks: []report.Block{fields}})
		}
		d.Body = append(d.Body, section)
	}
	if a.Probe != nil {
		d.Body = append(d.Body, triedSection(a.Probe), report.NoticeSection(whole.Notices))
		return d
	}
	d.Body = append(append(d.Body, report.NoticeSection(whole.Notices)), charts(a, root)...)
	return d
}

func flaggedSections(a *flaky.Analysis) []report.Block {
	flagged := report.Section{Title: "Flagged tests, by the builds they broke", Terminal: report.Untitled, Limit: maxListed}
	for i, test := range a.With(flaky.Flaky, flaky.Suspect) {
		rule := ruleOf(test)
		flagged.Blocks = append(flagged.Blocks, report.Item{
			Rank: i + 1, Badge: report.Plain(string(test.Verdict)).In(tones[test.Verdict]), Title: report.Plain(name(test)),
			Place: lineOf(test.Location), Level: rule.Level, Rule: rule.ID, Blocks: []report.Block{details(a, test)},
		})
	}
	if flagged.Empty() {
		return nil
	}
	if a.Probe != nil {
		flagged.Title = "Flagged tests"
		return []report.Block{flagged}
	}
	groups := report.Section{Title: "Groups", Terminal: report.Untitled, Limit: maxListed}
	for i, group := range a.Groups {
		members := report.Table{Columns: []string{"Test", "File"}, Bare: true}
		for _, test := range group {
			members.Add(name(test), report.Code(place(test.Location)).In(report.Muted))
		}
		groups.Blocks = append(groups.Blocks, report.Section{Title: fmt.Sprintf("Group %d: these fail in the same runs", i+1), Blocks: []report.Block{members}})
	}
	return []report.Block{flagged, report.Line{report.Plain("runs: " + report.RunLegend).In(report.Muted)}, groups}
}
