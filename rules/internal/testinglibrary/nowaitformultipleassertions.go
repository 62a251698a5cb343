package testinglibrary

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed nowaitformultipleassertions.md
var noWaitForMultipleAssertionsPage string

var noWaitForMultipleAssertions = &rule.Rule{
	ID:         "testing-library/no-wait-for-multiple-assertions",
	Summary:    "waitFor asserts twice on one subject",
	Page:       noWaitForMultipleAssertionsPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Options:    func() any { return &multipleAssertionsOptions{} },
	Fixable:    true,
	Check:      checkNoWaitForMultipleAssertions,
}

type multipleAssertionsOptions struct {
	AnySubject bool `yaml:"any-subject" json:"anySubject" doc:"Report each callback with several assertions, whatever their subjects."`
}

func checkNoWaitForMultipleAssertions(pass *rule.Pass) {
	for wait := range calls(pass, tl.WaitFor) {
		body := callback(wait)
		if body == nil {
			continue
		}
		if rule.Options[multipleAssertionsOptions](pass).AnySubject {
			if asserts := body.Asserts(); len(asserts) > 1 {
				found := pass.Reportf(wait.Focus(), "this `waitFor` holds %d assertions, so a wrong value in a later one fails only after the timeout", len(asserts))
				found.Help = "wait for one assertion, and make the others after it"
				if asserts[1].Call.In == body {
					found.Fix = moveRestAfter(pass, asserts[1].Call, wait)
				}
			}
			continue
		}
		seen, first := map[string]bool{}, true
		for step := range steps(body) {
			chain, ok := expectation.Ending(pass, step)
			if !ok || chain.Not && pass.Compat {
				continue
			}
			if subject := chain.Subject.Source(); !seen[subject] {
				seen[subject] = true
				continue
			}
			found := pass.Reportf(chain.Focus(), "this `waitFor` already waits on the same subject, so a wrong value here fails only after the timeout")
			found.Help = "move the assertion after the wait"
			if first {
				found.Fix, first = moveRestAfter(pass, step, wait), false
			}
		}
	}
}

// moveRestAfter moves a statement and those below it out of a wait's callback.
func moveRestAfter(pass *rule.Pass, from *model.Value, wait tl.Call) *finding.Fix {
	anchor, statement := rewrite.Alone(wait.Value), rewrite.Alone(from)
	if !anchor.Exists() || !statement.Exists() || !wait.Parent.Is(model.Await) {
		return nil
	}
	moved := statement.Span()
	for ; statement.Exists(); statement = statement.Next() {
		if moved.Hi = statement.Span().Hi; statement.Kind() != "expression_statement" {
			return nil
		}
	}
	isMoved := func(read *model.Value) bool { return moved.Contains(read.Span) }
	for _, assign := range callback(wait).Assigns {
		for local := range assign.Targets() {
			if local.Var != nil && local.Var.In == callback(wait) && slices.ContainsFunc(local.Var.Reads, isMoved) {
				return nil
			}
		}
	}
	return rewrite.Unsafe("Move the assertion after the wait", rewrite.MoveAfter(pass, moved, anchor)...)
}
