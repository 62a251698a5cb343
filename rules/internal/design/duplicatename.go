package design

import (
	_ "embed"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed duplicatename.md
var duplicateNamePage string

var duplicateName = &rule.Rule{
	ID:         "design/duplicate-name",
	Summary:    "Two tests in one suite have the same name",
	Page:       duplicateNamePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Aliases: []string{
		"jest/no-identical-title",
		"vitest/no-identical-title",
		"playwright/no-identical-title",
	},
	Check: checkDuplicateName,
}

// manyRepeats are more than slips of copying explain.
const manyRepeats = 5

func checkDuplicateName(pass *rule.Pass) {
	type place struct {
		parent *model.Block // two arms of a branch never both declare
		role   model.Role
		name   string
	}
	placeOf := func(block *model.Block) place {
		return place{block.Parent, block.Role, pass.File.API(block.Decl).Key + block.Name}
	}
	first, uses, repeats := map[place]*model.Block{}, map[place]int{}, map[*model.Block]int{}
	for _, test := range pass.File.Tests {
		if uses[placeOf(test)]++; uses[placeOf(test)] > 1 {
			repeats[test.Parent]++
		}
	}
	check := func(block *model.Block) {
		if block.Name == "" || strings.Contains(block.Name, model.Unknown) || block.Has(model.Todo) || block.Parent == nil ||
			block.Has(model.Parameterised) && !pass.File.Dialect.RejectsDuplicates {
			return
		}
		at := placeOf(block)
		earlier := first[at]
		if earlier == nil {
			first[at] = block
			return
		}
		problem := "a report, a filter or a snapshot cannot tell them apart"
		if pass.File.Dialect.RejectsDuplicates {
			problem = "the runner cannot load the file"
		}
		found := pass.Reportf(block.NameSpan, "line %d already uses this name, so %s", pass.File.Source.LineOf(earlier.NameSpan.Lo), problem)
		found.Help = "say in each name what sets it apart, or delete the copy"
		found.Related = []finding.Related{{Location: finding.Locate(pass.File.Source, earlier.NameSpan), Message: "first used here"}}
		rule.Weigh(found, block.Bodiless && block.Decl == nil && repeats[block.Parent] > 1, rule.Doubt("the table uses names as labels of groups"))
		rule.Weigh(found, uses[at] > 2 && repeats[block.Parent] > manyRepeats, rule.Doubt("the suite uses names as labels of groups"))
		rule.Weigh(found, block.Role == model.Suite, rule.Minor("the tests inside keep names of their own"))
		rule.Weigh(found, flow.Skipped(block) || flow.Skipped(earlier), rule.Minor("one of the two never runs"))
	}
	for _, test := range pass.File.Tests {
		if test.Decl == nil || !isConditional(test.Decl) {
			check(test)
		}
	}
	for _, block := range pass.File.Blocks {
		if block.Role == model.Suite && block.Decl != nil && !isConditional(block.Decl) {
			check(block)
		}
	}
}

// isConditional recognises it.runIf(x)(...) and aliases that choose a function, which often come in opposite pairs.
func isConditional(declaration *model.Value) bool {
	return declaration.X.Is(model.Call) || declaration.X.Is(model.Choice) || declaration.X.Var.Only().Is(model.Choice)
}
