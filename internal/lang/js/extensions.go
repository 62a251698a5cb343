package js

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/js/apis"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/lang/js/settings"
)

// extensions finds what a project has added to its runner: Cypress commands, and the fixtures
// through which Playwright and Vitest tests get their page objects and helpers.
type extensions struct {
	file   *model.File
	loader *modules.Loader
	byName map[string]*model.Value
}

func (e *extensions) define(_ model.Resolver, symbol model.Symbol) *model.Value {
	prefix, collect := "cy.", e.collectCommands
	if symbol.Module == apis.Playwright {
		prefix, collect = "Fixtures.", e.collectFixtures
	} else if e.file.Dialect.Runner == settings.Vitest {
		if prefix, collect = "test(0).", e.collectFixtures; strings.HasPrefix(symbol.Name, "it(0).") {
			prefix = "it(0)."
		}
	}
	name, ok := strings.CutPrefix(symbol.Name, prefix)
	if !ok {
		return nil
	}
	if e.byName == nil {
		e.byName = map[string]*model.Value{}
		collect()
	}
	return e.byName[name]
}

func (e *extensions) collectCommands() {
	for _, file := range slices.Concat(e.file.Dialect.Setup, []*model.File{e.file}) {
		for _, call := range file.Calls() {
			if len(call.Args) == 0 || !strings.HasPrefix(call.X.Source(), "Cypress.Commands.add") {
				continue
			}
			switch name, last := call.Args[0], call.Args[len(call.Args)-1]; {
			case call.CalleeName() == "add" && name.Is(model.String):
				e.byName[name.Name] = last
			case call.CalleeName() == "addAll" && last.Is(model.Record):
				for _, command := range last.Args {
					e.byName[command.Name] = command.X
				}
			}
		}
	}
}

func (e *extensions) collectFixtures() {
	seen := map[*model.Value]bool{}
	for _, variable := range e.file.Vars {
		if variable.In == e.file.Root && (variable.Name == "test" || variable.Name == "it") {
			e.followTest(variable.Only(), seen)
		}
	}
}

// followTest walks back from a test function through imports, extend and mergeTests.
func (e *extensions) followTest(v *model.Value, seen map[*model.Value]bool) {
	if v == nil || seen[v] {
		return
	}
	seen[v] = true
	switch {
	case v.Is(model.Ref):
		e.followTest(v.Var.Only(), seen)
	case v.Is(model.Member) && v.X.Is(model.Import):
		e.followTest(e.loader.Import(v.File(), v.X.Name, v.Name), seen)
	case v.CalleeName() == "extend":
		e.followTest(v.Receiver(), seen)
		if fixtures := v.Arg(0); fixtures.Is(model.Record) {
			for _, fixture := range fixtures.Args {
				e.byName[fixture.Name] = provided(fixture.X)
			}
		}
	case v.Is(model.Call):
		for _, argument := range v.Args {
			e.followTest(argument, seen)
		}
	}
}

// provided returns what a fixture passes to its use function.
func provided(fixture *model.Value) *model.Value {
	if fixture.Is(model.List) {
		fixture = fixture.Arg(0)
	}
	if !fixture.Is(model.Func) || len(fixture.Block.Params) < 2 {
		return nil
	}
	for _, use := range fixture.Block.Params[1].Reads {
		if call := use.CalledBy(); call != nil {
			return call.Arg(0)
		}
	}
	return nil
}
