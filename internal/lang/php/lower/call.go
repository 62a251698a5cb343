package lower

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
)

// call returns the callee itself for f(...).
func (l *lowerer) call(callee *model.Value, n syntax.Node) *model.Value {
	arguments := n.Child("arguments")
	if arguments.First().Kind() == "variadic_placeholder" {
		if callee.Is(model.Member) && callee.X.Is(model.This) {
			l.handsOutMethod()
		}
		return callee
	}
	values := l.expressions(arguments)
	for _, value := range values {
		if argument := value.Node().Parent(); argument.Kind() == "argument" && argument.Field("name").Exists() {
			if l.File.Named == nil {
				l.File.Named = map[*model.Value]string{}
			}
			l.File.Named[value] = "$" + argument.Field("name").Text()
		}
	}
	if strings.HasPrefix(callee.Name, "assert") || callee.Name == "skip" {
		sortNamed(values)
	}
	return l.Call(callee, values, n.Span())
}

// sortNamed puts the named arguments of the runners' own methods in the order of their parameters.
func sortNamed(arguments []*model.Value) {
	place := func(argument *model.Value) int {
		switch n := argument.Node().Parent(); n.Field("name").Text() {
		case "":
			return 0
		case "expected", "expectedCount", "needle", "key", "pattern", "prefix", "suffix", "minimum", "maximum", "conditionOrMessage":
			return 1
		case "delta":
			return 3
		case "message":
			return 4
		}
		return 2
	}
	slices.SortStableFunc(arguments, func(a, b *model.Value) int { return place(a) - place(b) })
}

func (l *lowerer) creation(n syntax.Node) *model.Value {
	var call *model.Value
	if n.Child("declaration_list").Exists() {
		arguments := l.expressions(n.Child("arguments"))
		call = l.Call(l.class(n), arguments, n.Span())
	} else {
		call = l.Call(l.className(n.First()), l.expressions(n.Child("arguments")), n.Span())
	}
	call.New = true
	return call
}

// isOwnCallable recognises [$this, 'method'].
func isOwnCallable(elements []*model.Value) bool {
	return len(elements) == 2 && elements[1].Is(model.String) &&
		slices.Contains([]string{"$this", "self::class", "static::class", "__CLASS__"}, elements[0].Source())
}

// handsOutMethod notes that other code will call a method of the test, which may hold its checks.
func (l *lowerer) handsOutMethod() {
	for block := l.Block(); block.Shape != model.ClassBody && block.Parent != nil; block = block.Parent {
		if block.Shape == model.Function {
			block.Marks |= model.MayAssert
		}
	}
}
