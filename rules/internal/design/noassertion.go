package design

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/rule"
	"github.com/testvet/testvet/internal/source"
)

//go:embed noassertion.md
var noAssertionPage string

var noAssertion = &rule.Rule{
	ID:         "design/no-assertion",
	Summary:    "Test checks nothing",
	Page:       noAssertionPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Aliases: []string{
		"jest/expect-expect",
		"vitest/expect-expect",
		"playwright/expect-expect",
	},
	Check: checkNoAssertion,
}

func checkNoAssertion(pass *rule.Pass) {
	if pass.File.Dialect.TypesOnly {
		return
	}
	checks := rule.Shared(pass, checksOf)
	for index, test := range pass.File.Tests {
		hasSubtests := index+1 < len(pass.File.Tests) && pass.File.Tests[index+1].Within(test)
		if len(checks[test]) > 0 || hasSubtests || test.Bodiless || isExcused(test) {
			continue
		}
		found := pass.Reportf(test.NameSpan, "this test checks nothing, so it passes whatever the code does short of crashing")
		found.Help = "assert on the outcome with " + pass.File.Dialect.Advice[model.Assert] + ", or say in its name that it must not crash"
		// Each step of a browser test fails when its element is missing, and a subtest can be a step of its parent.
		if test.Has(model.Retries) || test.Parent.Enclosing(model.Test) != nil {
			found.Level = finding.Note
		}
	}
}

// saysNoCrash matches the names of tests whose point is that the code gets to its end.
var saysNoCrash = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(without|not|n't|nt|no|never)[ _]?(an?y? )?(crash|throw|panic|error|fail|blow|explod|break|exception|hang|deadlock|leak|warn|rais)` +
		`|smoke|compiles|type[ _-]?check|race|deadlock|no[ _-]?op`)
})

func isExcused(test *model.Block) bool {
	if test.Inherits(model.Skip|model.Todo) || test.Has(model.Checks|model.DeclaresTests) || saysNoCrash().MatchString(test.Name) {
		return true
	}
	for hook := range test.HooksAround() {
		if hook.Role == model.AfterEach && !hook.Bodiless && hook.Has(model.Expect|model.Assert) {
			return true
		}
	}
	// The compiler checks a test that expects a type error.
	return slices.ContainsFunc(test.File.Comments, func(comment source.Span) bool {
		return test.Span.Contains(comment) && strings.Contains(test.File.Source.Slice(comment), "@ts-expect-error")
	})
}
