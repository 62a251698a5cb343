package playwright

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed preferwebfirstassertions.md
var preferWebFirstAssertionsPage string

var preferWebFirstAssertions = &rule.Rule{
	ID:         "playwright/prefer-web-first-assertions",
	Summary:    "Assertion reads the page once instead of retrying",
	Page:       preferWebFirstAssertionsPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferWebFirstAssertions,
}

// reader is a method that reads the page once, and the matchers that retry the same read.
type reader struct {
	arity          int    // its arguments on a locator; a page takes a selector before them
	equal, contain string // for a text
	on, off        string // for a boolean; without off, on is negated
	before, after  string // arguments that the matcher needs around the expected value
}

func readerOf(method string) (reader, bool) {
	switch method {
	case "textContent", "allTextContents":
		return reader{equal: "toHaveText", contain: "toContainText"}, true
	case "innerText", "allInnerTexts":
		return reader{equal: "toHaveText", contain: "toContainText", after: ", { useInnerText: true }"}, true
	case "innerHTML":
		return reader{equal: "toHaveJSProperty", before: "'innerHTML', "}, true
	case "inputValue":
		return reader{equal: "toHaveValue"}, true
	case "getAttribute":
		return reader{arity: 1, equal: "toHaveAttribute"}, true
	case "count":
		return reader{equal: "toHaveCount"}, true
	case "isVisible":
		return reader{on: "toBeVisible", off: "toBeHidden"}, true
	case "isHidden":
		return reader{on: "toBeHidden", off: "toBeVisible"}, true
	case "isEnabled":
		return reader{on: "toBeEnabled", off: "toBeDisabled"}, true
	case "isDisabled":
		return reader{on: "toBeDisabled", off: "toBeEnabled"}, true
	case "isChecked":
		return reader{on: "toBeChecked"}, true
	case "isEditable":
		return reader{on: "toBeEditable"}, true
	}
	return reader{}, false
}

func checkPreferWebFirstAssertions(pass *rule.Pass) {
	if !isPlaywright(pass) {
		return
	}
	for chain := range expectation.Plain(pass) {
		read := singleRead(chain)
		method, ok := readerOf(read.CalleeName())
		if !ok || !isOwnMethod(pass.File, read) || isRetried(read.In) || !method.canRetry(chain) || !pass.Compat && pageMovedOn(read, chain) {
			continue
		}
		if read.CalleeName() == "count" && (pass.Compat || !chain.Compares() || !onLocator(pass.File, read)) {
			continue // upstream leaves it to a rule of style
		}
		found := pass.Reportf(chain.Focus(), "`%s` reads the page once, so the assertion fails if the page is slower than the test", read.CalleeName())
		found.Help = "write `await expect(locator)." + cmp.Or(method.on, method.equal) + "(...)`, which retries"
		rule.Weigh(found, !pass.Compat && followsOwnWait(read), rule.Doubt("the test has just waited for a condition of its own"))
		if matcher := method.matcherFor(chain, read); matcher != "" {
			name, _, _ := strings.Cut(matcher, "(")
			found.Help = "write `await expect(locator)." + name + "(...)`, which retries"
			found.Fix = webFirstFix(pass, chain, read, method, matcher)
		} else if read.CalleeName() == "innerHTML" {
			found.Help = "retry the read with `await expect.poll(() => locator.innerHTML())`, or assert on the text with `toContainText`"
		}
	}
}

// singleRead returns the awaited call that an assertion is about, directly or through a variable that serves nothing else.
func singleRead(chain expectation.Chain) *model.Value {
	subject := chain.Subject
	if subject.Is(model.Ref) && subject.Var.In == subject.In && subject.Var.Reads[0] == subject && !slices.ContainsFunc(subject.Var.Reads, isNotAsserted) {
		subject = subject.Var.Only()
	}
	if !subject.Is(model.Await) {
		return nil
	}
	return subject.X
}

// pageMovedOn reports whether the test acts between a read and its assertion, which is then about an earlier state.
func pageMovedOn(read *model.Value, chain expectation.Chain) bool {
	return slices.ContainsFunc(read.File().Root.Steps[read.Order:chain.Start.Order], func(call *model.Value) bool {
		_, reads := readerOf(call.CalleeName())
		between := flow.Precedes(read, call) && flow.Precedes(call, chain.Subject)
		return between && call.Is(model.Call) && call.Awaited() && !reads && call.Base().CalleeName() != "expect" && call.Base().Name != "expect"
	})
}

// followsOwnWait reports whether the last step before a read, other reads apart, waits for a condition that the test spells out.
func followsOwnWait(read *model.Value) bool {
	for _, call := range slices.Backward(read.In.Steps[:read.Order-read.In.Order]) {
		if _, reads := readerOf(call.CalleeName()); call.Parent.Is(model.Await) && !reads && flow.Precedes(call, read) {
			return call.CalleeName() == "waitForFunction"
		}
	}
	return false
}

func isNotAsserted(read *model.Value) bool {
	name := read.PassedTo().CalleeName()
	return name != "expect" && name != "soft"
}

func isRetried(block *model.Block) bool {
	for at := block; at != nil; at = at.Parent {
		if at.Shape == model.Function && at.Value.PassedTo().CalleeName() == "expect" { // expect(callback).toPass()
			return true
		}
	}
	return block.InPollingLoop()
}

// canRetry reports whether a web-first matcher can say what the assertion does.
func (r reader) canRetry(chain expectation.Chain) bool {
	_, boolean := chain.Truth()
	return boolean || chain.Compares() || chain.WantsNull() || chain.Matcher == "toContain" || chain.Matcher == "toMatch"
}

// matcherFor returns the call that replaces the chain's matcher, or "" if none is close enough.
func (r reader) matcherFor(chain expectation.Chain, read *model.Value) string {
	not := ""
	if chain.Not {
		not = "not."
	}
	if wanted, boolean := chain.Truth(); r.on != "" {
		switch {
		case !boolean:
			return ""
		case wanted:
			return r.on + "()"
		}
		return cmp.Or(r.off, "not."+r.on) + "()"
	}
	expected, matcher := chain.Arg(0), r.equal
	if expected == nil || expected.Is(model.Null) || expected.Is(model.Bool) || len(read.Args) < r.arity || !r.accepts(expected) {
		return ""
	}
	if matchesPattern := chain.Matcher == "toMatch" && expected.Node().Kind() == "regex" && r.before == ""; !chain.Compares() && !matchesPattern {
		if matcher = r.contain; matcher == "" || strings.HasPrefix(read.CalleeName(), "all") {
			return ""
		}
	}
	if r.arity == 1 {
		r.before = rewrite.Argument(read.Args[len(read.Args)-1]) + ", "
	}
	return not + matcher + "(" + r.before + rewrite.Argument(expected) + r.after + ")"
}

// accepts rules out what a web-first matcher throws on: an asymmetric matcher, or a number in place of text.
func (r reader) accepts(expected *model.Value) bool {
	for part := range expected.Parts() {
		if part.Receiver().Base() != nil && part.Receiver().Base().Name == "expect" {
			return false
		}
	}
	return !expected.Is(model.Number) || r.equal == "toHaveCount"
}

// takesOptions reports whether a read has more arguments than a selector and its own, which a fix would drop.
func (r reader) takesOptions(file *model.File, read *model.Value) bool {
	switch len(read.Args) - r.arity {
	case 0:
		return slices.ContainsFunc(read.Args, func(arg *model.Value) bool { return arg.Is(model.Spread) })
	case 1:
		selector := read.Arg(0)
		return selector.Is(model.Spread) || !onPage(file, read) && !selector.Is(model.String) && !selector.Is(model.Template) ||
			strings.HasPrefix(file.Origin(read.X).Symbol.Name, "Locator.") || read.Args[r.arity].Is(model.Record)
	}
	return true
}

func webFirstFix(pass *rule.Pass, chain expectation.Chain, read *model.Value, method reader, matcher string) *finding.Fix {
	receiver := read.Receiver()
	isHandle := receiver.Is(model.Await) || flow.LastWrite(receiver).Value.Is(model.Await) && !onPageVariable(receiver)
	if each := flow.LastWrite(receiver).At; each != nil && each.Name == model.Each {
		isHandle = each.Arg(0).Unawaited().CalleeName() != "all"
	}
	if chain.Subject != read.Parent || isHandle || method.takesOptions(pass.File, read) || rewrite.HasComment(pass.File, chain.End.Span) {
		return nil
	}
	locator := rewrite.Operand(receiver).Text()
	if len(read.Args) > method.arity {
		locator += ".locator(" + rewrite.Argument(read.Arg(0)) + ")"
	}
	expect := chain.Start.X.Source()
	if !chain.End.Parent.Is(model.Await) {
		expect = "await " + expect
	}
	return rewrite.Unsafe("Use a web-first assertion",
		pass.Edit(chain.Start.X.Span, expect),
		pass.Edit(rewrite.Operand(chain.Subject).Span(), locator),
		pass.Edit(source.Span{Lo: chain.Start.Span.Hi, Hi: chain.End.Span.Hi}, "."+matcher))
}

func onPageVariable(v *model.Value) bool {
	return flow.LastWrite(v).Value.Unawaited().CalleeName() == "newPage"
}
