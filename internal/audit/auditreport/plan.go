package auditreport

import (
	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/report"
)

const filesInPlan = 15

func planDocument(r *audit.Report, chosen []audit.Recommendation) report.Document {
	d := newDocument(r, "Implementation plan")
	d.Body = []report.Block{layerTable(r)}
	if len(chosen) == 0 {
		d.Body = append(d.Body, report.Paragraph("There is nothing to do: no check fails."))
	}
	var checklist []string
	for part := audit.BehaviourOverImplementation; part <= audit.CoverageAndEndToEnd; part++ {
		section := report.Section{Title: part.String()}
		for _, recommendation := range chosen {
			for _, action := range recommendation.Actions {
				if action.Section == part {
					section.Blocks = append(section.Blocks, planItem(&recommendation, &action))
					checklist = append(checklist, action.Label+": "+action.Instruction)
				}
			}
		}
		d.Body = append(d.Body, section)
	}
	checklist = append(checklist, "The tests pass, and `testvet audit` shows no check worse than before")
	d.Body = append(d.Body, report.Section{Title: "Pull request checklist", Blocks: []report.Block{report.List{Lines: report.Texts(report.Prose, checklist...), Tasks: true}}})
	return d
}

func planItem(recommendation *audit.Recommendation, action *audit.Action) report.Item {
	var fields report.Fields
	fields.Add("Now", report.Prose, string(action.Check.Gap))
	fields.Add("Done when", report.Prose, action.Check.Expectation+" (`"+action.Check.ID+"`)")
	fields.Add("Effort", report.Prose, effort(action))
	lines := files(action, filesInPlan)
	if more := len(action.Files) - filesInPlan; more > 0 {
		lines = append(lines, report.Prose("and "+report.Count(more, "other file")+"; `testvet audit --format sarif` lists every place"))
	}
	if lines != nil {
		fields = append(fields, report.Field{Label: "Files, in this order", Lines: lines})
	}
	blocks := []report.Block{report.Paragraph("%s %s", recommendation.Why, recommendation.Cost), fields}
	if action.Example != nil {
		blocks = append(blocks, example(action.Example)...)
	}
	return report.Item{Title: report.Prose(action.Label + ". " + action.Instruction), Blocks: blocks}
}
