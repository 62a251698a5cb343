package auditreport

import (
	"fmt"
	"io"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/report"
)

const filesInPlan = 15

func planPage(w io.Writer, r *audit.Report, chosen []audit.Recommendation) error {
	var p, checklist page
	p.block("# ", "Implementation plan")
	p.provenance(r)
	p.table(layerTable(r))
	if len(chosen) == 0 {
		p.block("", "There is nothing to do: no check fails.")
	}
	for section := audit.BehaviourOverImplementation; section <= audit.CoverageAndEndToEnd; section++ {
		started := false
		for _, recommendation := range chosen {
			for _, action := range recommendation.Actions {
				if action.Section != section {
					continue
				}
				if !started {
					p.block("## ", "%s", section)
				}
				started = true
				p.action(&recommendation, &action)
				checklist.line("- [ ] ", "%s: %s", action.Label, action.Instruction)
			}
		}
	}
	p.block("## ", "Pull request checklist")
	checklist.line("- [ ] ", "The tests pass, and `testvet audit` shows no check worse than before")
	p.WriteString(checklist.String())
	return p.writeTo(w)
}

func (p *page) action(recommendation *audit.Recommendation, action *audit.Action) {
	p.block("### ", "%s. %s", action.Label, action.Instruction)
	p.block("", "%s %s", recommendation.Why, recommendation.Cost)
	p.line("- Now: ", "%s", action.Check.Gap)
	p.line("- Done when: ", "%s (`%s`)", action.Check.Expectation, action.Check.ID)
	p.line("- Effort: ", "%s", effort(action))
	p.line("- ", "Files, in this order:")
	for _, file := range first(action.Files, filesInPlan) {
		p.line("  - "+codeSpan(file.Path), "%s", times(file.Count))
	}
	if more := len(action.Files) - filesInPlan; more > 0 {
		p.line("  - ", "and %s; `testvet audit --format sarif` lists every place", report.Count(more, "other file"))
	}
	p.end()
	switch example := action.Example; {
	case example == nil:
	case example.Before == "":
		p.code(example.After)
	default:
		p.block("Before, at "+codeSpan(fmt.Sprintf("%s:%d", example.Path, example.Line)), ":")
		p.code(example.Before)
		p.block("", "After:")
		p.code(example.After)
	}
}

func times(count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(" (%d)", count)
}
