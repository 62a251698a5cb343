package design

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/lang/js/apis"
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
		if class := firstUtilityClass(pass.File, assertion); class != "" {
			found := pass.Reportf(assertion.Focus(), "`%s` is a utility class, so a restyle breaks this test while nothing changes for users", class)
			found.Help = "assert on a role, a state such as being disabled, or a theme token such as `bg-primary`"
			rule.Weigh(found, !apis.HasUtilityFramework(pass.File), rule.Doubt("the class may be what the component promises"))
		}
	}
}

func firstUtilityClass(file *model.File, assertion *model.Assertion) string {
	for _, expected := range apis.ExpectedClasses(file, assertion) {
		text := file.Text(expected)
		if pattern, isRegexp := strings.CutPrefix(expected.Source(), "/"); isRegexp {
			text = strings.Trim(strings.ReplaceAll(pattern, `\b`, ""), "/^$")
		}
		for class := range strings.FieldsSeq(text) {
			if apis.IsUtilityClass(class) && !isHandedIn(class, assertion) {
				return class
			}
		}
	}
	return ""
}

var classProperty = lazy.Regexp(`(?i)class(?:name)?\s*[=:]\s*\{?["']([^"']*)`)

// isHandedIn reports whether the test itself gives the class to the component, so that no restyle can change it.
func isHandedIn(class string, assertion *model.Assertion) bool {
	test := assertion.Start.In.Owner()
	return slices.ContainsFunc(classProperty().FindAllStringSubmatch(test.File.Source.Slice(test.Span), -1), func(match []string) bool {
		return slices.Contains(strings.Fields(match[1]), class)
	})
}
