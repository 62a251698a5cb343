package design

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
)

//go:embed utilityclassassertion.md
var utilityClassAssertionPage string

var utilityClassAssertion = &rule.Rule{
	ID:         "design/utility-class-assertion",
	Summary:    "Assertion pins a utility class instead of what users see",
	Page:       utilityClassAssertionPage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.JS},
	Check:      checkUtilityClassAssertion,
}

func checkUtilityClassAssertion(pass *rule.Pass) {
	for _, assertion := range pass.File.Asserts {
		classes := pass.File.Dialect.UtilityClasses(assertion)
		if at := slices.IndexFunc(classes, func(class string) bool { return !isHandedIn(class, assertion) }); at >= 0 {
			class := classes[at]
			found := pass.Reportf(assertion.Focus(), "`%s` is a utility class, so a restyle breaks this test while nothing changes for users", class)
			found.Help = "assert on a role, a state such as being disabled, or a theme token such as `bg-primary`"
			rule.Weigh(found, !pass.File.Dialect.HasUtilityFramework(pass.File), rule.Doubt("the class may be what the component promises"))
		}
	}
}

var classProperty = lazy.Regexp(`(?i)class(?:name)?\s*[=:]\s*\{?["']([^"']*)`)

// isHandedIn reports whether the test itself gives the class to the component, so that no restyle can change it.
func isHandedIn(class string, assertion *model.Assertion) bool {
	test := assertion.Start.In.Owner()
	return slices.ContainsFunc(classProperty().FindAllStringSubmatch(test.File.Source.Slice(test.Span), -1), func(match []string) bool {
		return slices.Contains(strings.Fields(match[1]), class)
	})
}
