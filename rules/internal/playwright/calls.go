package playwright

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/lang/js/apis"
)

func isPlaywright(pass *rule.Pass) bool { return pass.File.Dialect.Runner == "playwright" }

// methods yields the calls of Playwright's methods with some names.
func methods(pass *rule.Pass, names ...string) iter.Seq[*model.Value] {
	return func(yield func(*model.Value) bool) {
		if !isPlaywright(pass) {
			return
		}
		for _, call := range pass.File.Calls() {
			if slices.Contains(names, call.CalleeName()) && isOwnMethod(pass.File, call) && !yield(call) {
				return
			}
		}
	}
}

// isOwnMethod accepts a receiver that cannot be traced, such as a helper's parameter: in a
// Playwright file the method's name settles it, unless a page object or a library defines it.
func isOwnMethod(file *model.File, call *model.Value) bool {
	if call.Receiver() == nil || file.Body(call) != nil || isProjectsObject(file, call.Receiver()) {
		return false
	}
	module := file.Origin(call.X).Symbol.Module
	return module == "" || strings.Contains(module, "playwright")
}

// isProjectsObject reports whether a value is an instance of one of the project's classes, which no page or locator is.
func isProjectsObject(file *model.File, object *model.Value) bool {
	held := file.Origin(object).Value
	made := cmp.Or(flow.LastWrite(object).Value, object)
	return held.Is(model.Class) || held.Is(model.Opaque) && made.New
}

// onPage is for the names that other objects have too, such as pause.
func onPage(file *model.File, call *model.Value) bool {
	receiver := call.Receiver()
	return strings.HasSuffix(strings.ToLower(receiver.Name), "page") || strings.Contains(file.Origin(call.X).Symbol.Module, "playwright")
}

// onLocator reports whether a method is traced to a page or a locator, for the names that the DOM or a database client has too.
func onLocator(file *model.File, call *model.Value) bool {
	symbol := file.Origin(call.X).Symbol
	owner := strings.TrimSuffix(symbol.Name, "."+call.CalleeName())
	return symbol.Module == apis.Playwright && (owner == "Locator" || owner == "Page")
}

// option returns a field of the object that is a call's last argument, or nil.
func option(file *model.File, call *model.Value, name string) *model.Value {
	if last := call.Arg(len(call.Args) - 1); len(call.Args) > 0 && !last.IsLiteral() {
		return file.Field(last, name)
	}
	return nil
}
