package auditreport

import (
	"fmt"
	"io"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/report/markdown"
)

const filesInPlan = 15

func planPage(w io.Writer, r *audit.Report, chosen []audit.Recommendation) error {
	var p page
	var checklist []string
	p.Block("# ", "Implementation plan")
	p.provenance(r)
	p.Table(layerTable(r))
	if len(chosen) == 0 {
		p.Block("", "There is nothing to do: no check fails.")
	}
	for section := audit.BehaviourOverImplementation; section <= audit.CoverageAndEndToEnd; section++ {
		started := false
		for _, recommendation := range chosen {
			for _, action := range recommendation.Actions {
				if action.Section != section {
					continue
				}
				if !started {
					p.Block("## ", "%s", section)
				}
				started = true
				p.action(&recommendation, &action)
				checklist = append(checklist, action.Label+": "+action.Instruction)
			}
		}
	}
	p.Block("## ", "Pull request checklist")
	for _, item := range append(checklist, "The tests pass, and `testvet audit` shows no check worse than before") {
		p.Line("- [ ] ", "%s", item)
	}
	return p.Write(w)
}

func (p *page) action(recommendation *audit.Recommendation, action *audit.Action) {
	p.Block("### ", "%s. %s", action.Label, action.Instruction)
	p.Block("", "%s %s", recommendation.Why, recommendation.Cost)
	p.Line("- Now: ", "%s", action.Check.Gap)
	p.Line("- Done when: ", "%s (`%s`)", action.Check.Expectation, action.Check.ID)
	p.Line("- Effort: ", "%s", effort(action))
	p.Line("- ", "Files, in this order:")
	for _, file := range first(action.Files, filesInPlan) {
		p.Line("  - "+markdown.Span(file.Path), "%s", times(file.Count))
	}
	if more := len(action.Files) - filesInPlan; more > 0 {
		p.Line("  - ", "and %s; `testvet audit --format sarif` lists every place", report.Count(more, "other file"))
	}
	p.End()
	switch example := action.Example; {
	case example == nil:
	case example.Before == "":
		p.Code(example.After)
	default:
		p.Block("Before, at "+markdown.Span(fmt.Sprintf("%s:%d", example.Path, example.Line)), ":")
		p.Code(example.Before)
		p.Block("", "After:")
		p.Code(example.After)
	}
}

func times(count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(" (%d)", count)
}
