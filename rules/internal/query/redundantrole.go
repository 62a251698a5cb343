package query

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/lang/js/aria"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed redundantrole.md
var redundantRolePage string

var redundantRole = &rule.Rule{
	ID:         "query/redundant-role",
	Summary:    "Test asserts the role by which it found the element",
	Page:       redundantRolePage,
	Level:      finding.Note,
	Confidence: finding.High,
	Langs:      []model.Lang{model.JS},
	Check:      checkRedundantRole,
}

func checkRedundantRole(pass *rule.Pass) {
	file := pass.File
	for _, assertion := range file.Asserts {
		if assertion.Matcher != "toHaveAttribute" || assertion.Negated || len(assertion.Expected) != 2 || file.Text(assertion.Expected[0]) != "role" {
			continue
		}
		if role := file.Text(assertion.Expected[1]); role != model.Unknown && role != "" && roleOf(pass, assertion.Subject) == role {
			found := pass.Reportf(assertion.Focus(), "the way this element was found already proves its role")
			found.Help = "assert what users get from it, such as its name or its being visible"
		}
	}
}

// roleOf returns the role that an element must have to be found as it was.
func roleOf(pass *rule.Pass, element *model.Value) string {
	if query := rule.Shared(pass, tl.Decode).NodeOf(element).Query; query.By == "Role" && len(query.QueryArgs()) > 0 {
		return pass.File.Text(query.QueryArgs()[0])
	}
	if element.Is(model.Ref) {
		element = element.Var.Only()
	}
	if name := element.CalleeName(); (name == "querySelector" || name == "closest") && len(element.Args) == 1 {
		return aria.NativeRole(pass.File.Text(element.Args[0]))
	}
	return ""
}
