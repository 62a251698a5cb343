package testinglibrary

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/promise"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

// floating is a promise of Testing Library that nothing waits for.
type floating struct {
	at     *model.Value
	source tl.Call // at itself, or the call inside the helper that at runs
}

// floatingPromises returns those whose source is wanted.
func floatingPromises(pass *rule.Pass, wanted func(tl.Call) bool) []floating {
	all := rule.Shared(pass, func(file *model.File) (all []floating) {
		decoded := uses(pass)
		for _, call := range file.Calls() {
			source := decoded.Of(call)
			if source.Kind == tl.None {
				source = helperPromise(file, call)
			}
			if mayBeAsync(source) && (promise.Floats(call) || takenForAnElement(decoded, call)) {
				all = append(all, floating{call, source})
			}
		}
		return all
	})
	return slices.DeleteFunc(slices.Clone(all), func(found floating) bool { return !wanted(found.source) })
}

func mayBeAsync(call tl.Call) bool {
	switch call.Kind {
	case tl.UserEvent, tl.FireEvent, tl.WaitFor, tl.WaitForRemoval:
		return true
	}
	return call.Variant == tl.Find
}

func takenForAnElement(decoded *tl.Uses, call *model.Value) bool {
	needsElement := func(v *model.Value) bool {
		user := decoded.Of(v.PassedTo()).Kind
		return user == tl.UserEvent || user == tl.Within
	}
	if assign := call.Parent; assign.Is(model.Assign) && assign.X.Is(model.Ref) && assign.X.Var.Only() == call {
		return slices.ContainsFunc(assign.X.Var.Reads, needsElement)
	}
	return needsElement(call)
}

// helperPromise returns the first asynchronous call that a helper awaits or returns, if nothing waits for the helper.
func helperPromise(file *model.File, call *model.Value) tl.Call {
	if file.Body(call) == nil || !promise.Floats(call) {
		return tl.Call{}
	}
	return tl.Classify(file, promise.Inside(file, call, func(inner *model.Value) bool {
		source := tl.Classify(file, inner)
		return mayBeAsync(source) && (source.Kind != tl.FireEvent || firesAsync(source))
	}))
}

// firesAsync reports whether a package's components update only once fireEvent's promise settles.
func firesAsync(call tl.Call) bool {
	framework := tl.Framework(call.Module)
	return framework == "vue" || framework == "marko"
}

func (f floating) report(pass *rule.Pass, consequence string) {
	found := pass.Reportf(f.at.X.NameSpan(), "nothing waits for `%s`, so %s", f.at.Label(), consequence)
	rewrite.AskForAwait(pass, found, f.at)
	if f.source.Value != f.at {
		rule.Relate(found, f.source.Value, "the promise comes from here")
	}
}
