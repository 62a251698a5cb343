package rewrite

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
)

// Polling repeats a check, so the check may only read.

const (
	harmless    = model.Pure | model.Compare | model.Format | model.Log | model.Locks | model.ReadFile
	mostHelpers = 3
)

var (
	readerName = lazy.Regexp(`^(?i:get|is|has|find|query|contains|includes|starts|ends|stringify|exists|load|lookup|peek|len|match|some|every|filter|map|at|locator|nth|within|stat|lstat|count|size|list|state|status)([A-Z_]|$)`)
	actorName  = lazy.Regexp(`^(?i:pop|shift|next|take|poll|read|recv|receive|flush|allow|acquire|try|send|close|stop|start|run|do|call|connect|dial|` +
		`dequeue|drain|inc|add|fetch|load|refresh|reset|retry|execute|process|tick|update|sync|consume|reserve|wait|lock|unlock|click|save|new|create)([A-Z_]|$)|Or[A-Z]|And[A-Z]`)
	propertyPath = lazy.Regexp(`^[\w.?]+$`)
)

// Actor returns a call in a span of a test that may do more than read, or nil.
func (f *File) Actor(test *model.Block, span source.Span) *model.Value {
	for _, call := range test.Calls {
		if span.Contains(call.Span) && !f.onlyReads(call) {
			return call
		}
	}
	return nil
}

// onlyReads goes by the name where the model knows nothing. A watched trial then asks twice, and compares.
func (f *File) onlyReads(call *model.Value) bool {
	api, name := f.API(call), call.CalleeName()
	if api.Has(model.Checks|harmless) || slices.ContainsFunc(f.Asserts, func(check *model.Assertion) bool {
		return check.Call == call || check.Guard != nil && check.Guard.Span.Contains(call.Span)
	}) {
		return true
	}
	if f.isSeenToRead(call, mostHelpers) {
		return true
	}
	isAtomic := f.Lang == model.Go && strings.HasPrefix(name, "Load") && !strings.Contains(name, "Or") && !strings.Contains(name, "And")
	return isAtomic || name != "" && !actorName().MatchString(name) && (len(call.Args) == 0 || readerName().MatchString(name))
}

// isSeenToRead looks into a JavaScript helper, and into what a browser is to evaluate.
func (f *File) isSeenToRead(call *model.Value, depth int) bool {
	body := f.Body(call)
	if script := call.Arg(0); body == nil && script != nil && call.CalleeName() == "evaluate" {
		if script.Is(model.String) {
			return propertyPath().MatchString(script.Name)
		}
		body = script.Block
	}
	if f.Lang != model.JS || body == nil || depth == 0 {
		return false
	}
	writesOutside := func(assign *model.Value) bool { return !assign.X.Is(model.Ref) || !assign.X.Var.In.Within(body) }
	acts := func(inner *model.Value) bool {
		name := inner.CalleeName()
		isReader := f.Body(inner) == nil && readerName().MatchString(name) && !actorName().MatchString(name)
		return !isReader && !f.API(inner).Has(harmless) && !f.isSeenToRead(inner, depth-1)
	}
	return !slices.ContainsFunc(body.Assigns, writesOutside) && !slices.ContainsFunc(body.Calls, acts)
}
