package testinglibrary

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed preferquerybydisappearance.md
var preferQueryByDisappearancePage string

var preferQueryByDisappearance = &rule.Rule{
	ID:         "testing-library/prefer-query-by-disappearance",
	Summary:    "waitForElementToBeRemoved is given getBy or findBy",
	Page:       preferQueryByDisappearancePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkPreferQueryByDisappearance,
}

func checkPreferQueryByDisappearance(pass *rule.Pass) {
	for wait := range calls(pass, tl.WaitForRemoval) {
		watched := []*model.Value{wait.Arg(0)}
		if body := callback(wait); body != nil {
			watched = slices.Collect(steps(body))
		}
		for _, v := range watched {
			query := decode(pass, v)
			if query.Kind != tl.Query || query.Variant == tl.Maybe || query.Parent.Is(model.Assign) {
				continue
			}
			message := "if the element is already gone, `%s` fails as if it had never appeared"
			if query.Variant == tl.Find {
				message = "`%s` gives a promise, whose removal cannot be seen"
			}
			pass.Reportf(query.X.NameSpan(), message, query.Method).Help = "use `" + query.As(tl.Maybe) + "`"
		}
	}
}
