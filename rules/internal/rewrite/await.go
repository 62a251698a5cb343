// Package rewrite builds the edits of fixes, and the fixes that other families' rules attach.
package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/rules/internal/promise"
)

// Unsafe returns a fix that may change whether the test passes. It sorts the edits, since editors
// need an insertion to come before a replacement that starts at the same place.
func Unsafe(title string, edits ...finding.Edit) *finding.Fix {
	slices.SortFunc(edits, func(a, b finding.Edit) int {
		return cmp.Or(cmp.Compare(a.Location.Span.Lo, b.Location.Span.Lo), cmp.Compare(a.Location.Span.Hi, b.Location.Span.Hi))
	})
	return &finding.Fix{Title: title, Edits: edits}
}

// AskForAwait gives the help and the fix to a finding about a promise that nothing waits for.
func AskForAwait(pass *rule.Pass, found *finding.Finding, v *model.Value) {
	if loop := promise.LoopAround(v); loop != "" {
		found.Help = "await it in a `for...of` loop: `" + loop + "` does not wait for its callback"
		return
	}
	found.Help, found.Fix = "await it", AddAwait(pass, v)
}

// AddAwait returns the fix that awaits v, or nil if the function around v cannot become async.
func AddAwait(pass *rule.Pass, v *model.Value) *finding.Fix {
	for v.Parent.Is(model.List) && v.Parent.PassedTo() != nil {
		v = v.Parent.Parent // Promise.all and its kin
	}
	edits, ok := Await(pass, v)
	if !ok {
		return nil
	}
	return Unsafe("Add await", edits...)
}

// Await returns the edits that await v and, if need be, make its test async.
func Await(pass *rule.Pass, v *model.Value) (edits []finding.Edit, ok bool) {
	if edits, ok = makeAsync(pass, v.In.Func()); !ok {
		return nil, false
	}
	if !v.Parent.Is(model.Member) && !v.Parent.Is(model.Index) || v.Parent.X != v {
		return append(edits, insert(pass, v.Span.Lo, "await ")), true
	}
	return append(edits, insert(pass, v.Span.Lo, separator(pass, v)+"(await "), insert(pass, v.Span.Hi, ")")), true
}

// separator returns the semicolon, if one is needed, that keeps a parenthesis put at the start of v from
// continuing the line above.
func separator(pass *rule.Pass, v *model.Value) string {
	before := strings.TrimRight(pass.File.Source.Text[:v.Span.Lo], " \t\r\n")
	if Statement(v).Span().Lo != v.Span.Lo || before == "" || strings.HasSuffix(before, ";") || strings.HasSuffix(before, "{") {
		return ""
	}
	return ";"
}

// makeAsync returns the edits that allow await in a function. Only a test or hook can be changed
// without changing its callers, and not one that takes done.
func makeAsync(pass *rule.Pass, function *model.Block) (edits []finding.Edit, ok bool) {
	if function.Shape != model.Function {
		return nil, false
	}
	node := function.Value.Node()
	switch {
	case IsAsync(function):
		return nil, true
	case function.Role != model.Test && !function.Role.IsHook(), TakesDone(function), node.Field("return_type").Exists(), node.Child("*").Exists():
		return nil, false
	}
	return []finding.Edit{insert(pass, node.Span().Lo, "async ")}, true
}

// IsAsync reports whether a function is declared async.
func IsAsync(function *model.Block) bool { return function.Value.Node().Child("async").Exists() }

// TakesDone reports whether a test or hook ends by calling its last parameter, as Jest and Mocha allow,
// or through its context, as in tape and tap.
func TakesDone(function *model.Block) bool {
	if runner := function.File.Dialect.Runner; len(function.Params) == 0 || runner == "vitest" || runner == "playwright" {
		return false
	}
	last := function.LastParam()
	return last.Name == "done" || slices.ContainsFunc(last.Reads, func(read *model.Value) bool {
		member := read.Parent
		return read.CalledBy() != nil || member.Is(model.Member) && (member.Name == "end" || member.Name == "done" || member.Name == "plan")
	})
}

// RemoveAwait returns the fix that removes the keyword of an Await value. The lost turn is a short wait,
// so there is no fix before a check that would pass if it came too early.
func RemoveAwait(pass *rule.Pass, await *model.Value) *finding.Fix {
	if slices.ContainsFunc(await.In.Owner().Asserts(), func(check *model.Assertion) bool {
		return flow.Precedes(await, check.Call) && check.ExpectsNoMore()
	}) {
		return nil
	}
	return Unsafe("Remove await", dropAwait(pass, await))
}

func dropAwait(pass *rule.Pass, await *model.Value) finding.Edit {
	text := await.Source()
	operand := strings.TrimLeft(strings.TrimPrefix(text, "await"), " \t\r\n")
	keyword := source.Span{Lo: await.Span.Lo, Hi: await.Span.Hi - uint32(len(operand))}
	if strings.HasPrefix(operand, "(") {
		return pass.Edit(keyword, separator(pass, await))
	}
	return pass.Edit(keyword, "")
}

func insert(pass *rule.Pass, offset uint32, text string) finding.Edit {
	return pass.Edit(source.Span{Lo: offset, Hi: offset}, text)
}
