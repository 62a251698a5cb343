package testinglibrary

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed preferfindby.md
var preferFindByPage string

var preferFindBy = &rule.Rule{
	ID:         "testing-library/prefer-find-by",
	Summary:    "waitFor does what a findBy query does",
	Page:       preferFindByPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferFindBy,
}

func checkPreferFindBy(pass *rule.Pass) {
	for wait := range calls(pass, tl.WaitFor) {
		body := callback(wait)
		if body == nil || !wait.Awaited() {
			continue
		}
		if inner := onlyFinds(pass, body); inner.Kind == tl.Query {
			found := pass.Reportf(wait.Focus(), "`%s` waits by itself, so inside `waitFor` two timeouts compete", inner.Method)
			found.Help = "remove `waitFor`; to wait for a state, keep it and use `" + inner.As(tl.Get) + "` inside"
			continue
		}
		query, lone := awaitedPresence(pass, wait), loneQuery(pass, body)
		isLone := (lone.Variant == tl.Get || lone.Variant == tl.Maybe) && lone.Via != tl.Imported && !pass.Compat
		if isLone {
			query = lone
		}
		if query.Kind != tl.Query {
			continue
		}
		chain, asserted := expectation.Ending(pass, conciseBody(body))
		message := "`waitFor` around `%s` is a longer way to write `%s`"
		returnsAtOnce := query.Variant == tl.Maybe && (!asserted || query.All || chain.Matcher == "toBeDefined")
		if returnsAtOnce {
			message = "`waitFor` returns at once, since `%s` gives a result even when nothing matches; `%s` would wait"
		}
		found := pass.Reportf(wait.Focus(), message, query.Method, query.As(tl.Find))
		found.Help = "write `await " + strings.TrimSuffix(query.X.Source(), query.X.Name) + query.As(tl.Find) + "(...)`"
		rule.Weigh(found, !returnsAtOnce && !pass.Compat, sameOutcome)
		if !isLone {
			found.Fix = findByFix(pass, wait, query)
		}
	}
}

// loneQuery returns the query that is all there is between a callback's braces. Upstream sees only a callback without them.
func loneQuery(pass *rule.Pass, callback *model.Block) tl.Call {
	body := callback.Value.Node().Field("body")
	if body.Kind() != "statement_block" || len(callback.Calls) != 1 || len(callback.Assigns) > 0 || callback.Calls[0].In != callback || body.First().Next().Exists() {
		return tl.Call{}
	}
	return decode(pass, callback.Calls[0])
}

// awaitedPresence returns the query whose element is all that a waitFor waits for, or the zero Call.
func awaitedPresence(pass *rule.Pass, wait tl.Call) tl.Call {
	if wait.Kind != tl.WaitFor || !wait.Awaited() {
		return tl.Call{}
	}
	body := conciseBody(callback(wait))
	query := decode(pass, body)
	chain, asserted := expectation.Ending(pass, body)
	if present, _ := chain.Presence(); asserted && present {
		query = decode(pass, chain.Subject)
	}
	// A scope that is looked up inside the callback may be what has yet to appear.
	if query.Kind != tl.Query || query.Variant == tl.Find || query.Via == tl.Imported || query.Receiver().Is(model.Call) {
		return tl.Call{}
	}
	return query
}

// onlyFinds returns the findBy query of a callback that does nothing but return its element, or store it and
// assert that it is there. Upstream knows only the second form, and takes any assertion.
func onlyFinds(pass *rule.Pass, body *model.Block) (query tl.Call) {
	if query = decode(pass, conciseBody(body).Unawaited()); query.Variant == tl.Find && !query.Receiver().Is(model.Call) && !pass.Compat {
		return query
	}
	statements := slices.Collect(body.Value.Node().Field("body").Children())
	own := slices.Collect(steps(body))
	if len(statements) != 2 || len(own) != 2 || decode(pass, own[0]).Variant != tl.Find {
		return tl.Call{}
	}
	chain, asserted := expectation.Ending(pass, own[1])
	if present, _ := chain.Presence(); !asserted || !present && !pass.Compat || flow.LastWrite(chain.Subject).Value.Unawaited() != own[0] {
		return tl.Call{}
	}
	return decode(pass, own[0])
}

// findByFix peels the wait off the query, and passes its options on as findBy's third argument.
func findByFix(pass *rule.Pass, wait, query tl.Call) *finding.Fix {
	fix, body := rename(pass, tl.Find, query), conciseBody(callback(wait))
	asserted := body != query.Value
	if fix == nil || len(query.Args) == 0 || len(query.Args) > 2 || asserted && rewrite.Alone(wait.Value).Kind() == "" {
		return nil
	}
	// After a spread, the place of the options is not known.
	if len(wait.Args) > 1 && slices.ContainsFunc(query.Args, func(arg *model.Value) bool { return arg.Is(model.Spread) }) {
		return nil
	}
	head, tail := source.Span{Lo: wait.Span.Lo, Hi: body.Span.Lo}, source.Span{Lo: body.Span.Hi, Hi: wait.Span.Hi}
	if rewrite.HasComment(pass.File, head) || rewrite.HasComment(pass.File, tail) || rewrite.Operand(body) != body.Node() {
		return nil
	}
	if asserted {
		head.Lo = wait.Parent.Span.Lo
		fix.Edits = append(fix.Edits, pass.Edit(source.Span{Lo: query.Span.Lo, Hi: query.Span.Lo}, "await "))
	}
	if options := wait.Arg(1); options != nil {
		end := rewrite.Operand(query.Args[len(query.Args)-1]).Span().Hi
		fix.Edits = append(fix.Edits, pass.Edit(source.Span{Lo: end, Hi: end}, strings.Repeat(", {}", 2-len(query.Args))+", "+rewrite.Argument(options)))
	}
	unimport, tidy := rewrite.Release(pass, wait.X)
	fix = rewrite.Unsafe(fix.Title, slices.Concat(fix.Edits, unimport, []finding.Edit{pass.Edit(head, ""), pass.Edit(tail, "")})...)
	fix.Safe = tidy && !asserted && query.Variant == tl.Get && query.BuiltIn() && isConstant(query.X) &&
		wait.Parent.Is(model.Await) && rewrite.FailsUnseen(wait.Value) &&
		!slices.ContainsFunc(query.Args, func(arg *model.Value) bool { return !isConstant(arg) })
	return fix
}

// isConstant reports whether an expression has the same value on every retry.
func isConstant(v *model.Value) bool {
	for part := range v.Parts() {
		switch part.Kind {
		case model.Call, model.Index, model.Spread, model.Await, model.Assign, model.Global:
			return false
		case model.Member:
			if part.CalledBy() == nil {
				return false
			}
		case model.Ref:
			if writes := part.Var.Writes; len(writes) > 1 || len(writes) == 1 && writes[0].At != nil && writes[0].At.Name == model.Set {
				return false
			}
		}
	}
	return true
}
