package runner

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

var (
	//go:embed validdescribecallback.jest.md
	jestValidDescribeCallbackPage string
	//go:embed validdescribecallback.vitest.md
	vitestValidDescribeCallbackPage string
	//go:embed validdescribecallback.playwright.md
	playwrightValidDescribeCallbackPage string
)

var validDescribeCallback = rule.Rule{
	ID:         "valid-describe-callback",
	Summary:    "describe has an invalid callback",
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkDescribeCallback,
}

func checkDescribeCallback(pass *rule.Pass) {
	runner := pass.File.Dialect.Runner
	for _, call := range pass.File.Calls() {
		if pass.File.API(call).Role == model.Suite && call.CalleeName() == "describe" && lacksCallback(call) {
			pass.Reportf(call.Focus(), "this `describe` has no callback, so it holds no tests").Help = "pass a function after the title"
		}
	}
	for _, suite := range pass.File.Blocks {
		if suite.Role != model.Suite || suite.Decl == nil || suite.Bodiless || suite.Value == nil {
			continue
		}
		// Vitest waits for the callback and passes it the test function.
		if runner != "vitest" && rewrite.IsAsync(suite) {
			found := pass.Reportf(suite.Value.Focus(), "tests are collected synchronously, so those after an `await` in this callback are lost")
			found.Help = "remove `async`, and wait in a hook or a test"
			rule.Weigh(found, !pass.Compat && isOfOtherPackage(suite.Decl.X) && runner == "", rule.Doubt("the package that declares the suite may wait for it"))
			if runner == "playwright" && !waits(suite) { // only Jest rejects the promise
				found.Message = "tests are collected synchronously, so this callback gains nothing from `async`"
				rule.Weigh(found, true, rule.Minor("it awaits nothing"))
			}
		}
		if runner != "vitest" && len(suite.Params) > 0 && takesNoTable(suite.Decl) {
			pass.Reportf(suite.Value.Focus(), "`describe` passes no argument to its callback").Help = "take the parameter in a test or hook"
		}
		for _, exit := range suite.Exits {
			if exit.Is(model.Return) && exit.X != nil && exit.In.Func() == suite && exit.Node().Kind() == "return_statement" {
				pass.Reportf(exit.Focus(), "`describe` does nothing with a returned value, and Jest rejects one").Help = "remove `return`; clean up in `afterAll`"
			}
		}
	}
}

func isOfOtherPackage(name *model.Value) bool { return name.Base().Var.Only().Base().Is(model.Import) }

func waits(function *model.Block) bool {
	return slices.ContainsFunc(function.Calls, func(call *model.Value) bool { return call.In.Func() == function && call.Parent.Is(model.Await) })
}

func lacksCallback(call *model.Value) bool {
	return call.Parent == nil && !slices.ContainsFunc(call.Args, func(arg *model.Value) bool { return !arg.IsLiteral() && !arg.Is(model.Template) })
}

// takesNoTable rules out describe.each(table), and aliases that may stand for it.
func takesNoTable(declaration *model.Value) bool {
	return slices.Contains([]string{"describe", "only", "skip", "serial", "parallel", "fixme"}, declaration.CalleeName())
}
