package lower

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// The runners take some orders from declarations. Those become calls of these globals.
const (
	SkipOrder = "(skip)" // if its argument is true, or a reason
	SeedOrder = "(seed)"
)

// roleOf knows the names of GUT, old and new, and of gdUnit.
func roleOf(function string) model.Role {
	switch function {
	case "before_all", "before", "prerun_setup":
		return model.BeforeAll
	case "before_each", "before_test", "setup":
		return model.BeforeEach
	case "after_each", "after_test", "teardown":
		return model.AfterEach
	case "after_all", "after", "postrun_teardown":
		return model.AfterAll
	}
	if strings.HasPrefix(function, "test_") {
		return model.Test
	}
	return model.NoRole
}

// testOption reads the parameters through which gdUnit4 configures a test, or in before() the suite.
func (l lowerer) testOption(parameter syntax.Node, value *model.Value) {
	block := l.Block()
	if block.Role == model.NoRole {
		return
	}
	switch strings.TrimPrefix(parameter.Field("name").Text(), "_") {
	case "do_skip":
		l.order(SkipOrder, parameter.Field("name").Span(), value)
	case "fuzzer_seed":
		l.order(SeedOrder, parameter.Field("name").Span(), value)
	case "test_parameters", "fuzzer":
		block.Marks |= model.Parameterised
	}
}

// skipScript reads the two ways in which a GUT script skips itself.
func (l lowerer) skipScript(fields map[string]*model.Var) {
	if reason := fields["skip_script"].Only(); reason != nil {
		l.order(SkipOrder, fields["skip_script"].Span, reason)
	}
	if function := fields["should_skip_script"].Only(); function.Is(model.Func) {
		if results := function.Block.Returns; len(results) == 1 && results[0].In == function.Block {
			l.order(SkipOrder, function.Block.NameSpan, results[0])
		}
	}
}

func (l lowerer) order(name string, span source.Span, value *model.Value) {
	if value.IsLiteral() {
		argument := *value // the original keeps its parent
		l.Call(l.Named(model.Global, name, span), []*model.Value{&argument}, span)
	}
}
