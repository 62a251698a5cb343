package rewrite

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
)

// Sleep returns the unsafe fix for a fixed wait in JavaScript, chosen by the statement after it, or nil.
// Before a step that retries, the wait is deleted. Before a getBy query, it becomes a wait for the element.
func Sleep(pass *rule.Pass, sleep *model.Event) *finding.Fix {
	if pass.File.Lang != model.JS || sleep.Buried || sleep.At == nil {
		return nil
	}
	statement := Alone(sleep.At)
	next := statement.Next()
	if kind := next.Kind(); kind != "expression_statement" && kind != "lexical_declaration" || HasComment(pass.File, statement.Span()) {
		return nil
	}
	if strings.ContainsAny(next.Text()[:1], "([`") {
		return nil // the semicolon that keeps it apart from the line above may be the wait's
	}
	calls := callsIn(sleep.At.In, next.Span())
	if slices.ContainsFunc(calls, checksAbsence) {
		return nil // it would pass at once, before the thing that must not happen
	}
	remove, _ := Release(pass, sleep.At.X)
	remove = append(remove, Delete(pass, statement.Span()))
	uses := rule.Shared(pass, tl.Decode)
	for _, call := range calls {
		if call.In != sleep.At.In {
			continue
		}
		switch decoded := uses.Of(call); {
		case decoded.Variant == tl.Get && decoded.Via != tl.Imported:
			return waitForElement(pass, decoded, remove)
		case decoded.Variant == tl.Find, decoded.Kind == tl.WaitFor, pass.File.API(call).Has(model.Retries):
			return Unsafe("Delete the wait, since the next step retries", remove...)
		}
	}
	return nil
}

func callsIn(block *model.Block, span source.Span) []*model.Value {
	var calls []*model.Value
	for _, call := range block.Calls {
		if span.Contains(call.Span) {
			calls = append(calls, call)
		}
	}
	return calls
}

func checksAbsence(call *model.Value) bool {
	switch call.CalleeName() {
	case "toBeNull", "toBeFalsy", "toBeHidden", "toBeUndefined":
		return call.Receiver() == nil || call.Receiver().Name != "not"
	case "toHaveCount", "toHaveLength", "toHaveBeenCalledTimes", "toBe", "toEqual", "toStrictEqual":
		if isNothing(call.Arg(0)) {
			return call.Receiver() == nil || call.Receiver().Name != "not"
		}
	case "should", "and":
		return call.Arg(0).Is(model.String) && strings.HasPrefix(call.Arg(0).Name, "not.")
	}
	return call.Receiver().Is(model.Member) && call.Receiver().Name == "not"
}

func isNothing(v *model.Value) bool {
	return v.Is(model.Null) || (v.Is(model.Number) || v.Is(model.Bool)) && v.Num == 0 || v.Is(model.List) && len(v.Args) == 0
}

func waitForElement(pass *rule.Pass, query tl.Call, remove []finding.Edit) *finding.Fix {
	subject := query.Value
	for subject.Parent.Is(model.Member) || subject.Parent.Is(model.Index) {
		subject = subject.Parent
	}
	if chain, asserted := expectation.Starting(pass, subject.PassedTo()); asserted {
		if present, _ := chain.Presence(); subject != query.Value || !present && chain.Matcher != "toBeVisible" {
			return waitForState(pass, chain, remove)
		}
	}
	renames, renamed := QueryName(pass, query.As(tl.Find), query)
	awaits, awaited := Await(pass, query.Value)
	if query.Parent.Is(model.Await) {
		awaits = nil
	}
	if !renamed || !awaited {
		return nil
	}
	return Unsafe("Wait for the element with "+query.As(tl.Find), slices.Concat(renames, awaits, remove)...)
}

// waitForState retries the whole assertion, since findBy would return before the element changes.
func waitForState(pass *rule.Pass, chain expectation.Chain, remove []finding.Edit) *finding.Fix {
	imports, imported := Import(pass, "waitFor", chain.End)
	if !imported || chain.End.Parent != nil || chain.TakesSnapshot() || strings.Contains(chain.End.Source(), "await") {
		return nil
	}
	return Unsafe("Retry the assertion with waitFor",
		append(slices.Concat(imports, remove), insert(pass, chain.End.Span.Lo, "await waitFor(() => "), insert(pass, chain.End.Span.Hi, ")"))...)
}
