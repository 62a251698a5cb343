package testinglibrary

import (
	"iter"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

func uses(pass *rule.Pass) *tl.Uses { return rule.Shared(pass, tl.Decode) }

// calls yields the file's calls of some kinds.
func calls(pass *rule.Pass, kinds ...tl.Kind) iter.Seq[tl.Call] {
	return func(yield func(tl.Call) bool) {
		all := uses(pass)
		lists := [2][]tl.Call{all.Calls}
		if presumes(pass) {
			lists[1] = all.Presumed
		}
		for _, list := range lists {
			for _, call := range list {
				if slices.Contains(kinds, call.Kind) && !yield(call) {
					return
				}
			}
		}
	}
}

// decode returns what a value calls, or the zero Call.
func decode(pass *rule.Pass, v *model.Value) tl.Call {
	if presumes(pass) {
		return uses(pass).OfAny(v)
	}
	return uses(pass).Of(v)
}

// presumes reports whether a query's name is enough, as it is upstream in a file that imports the library.
func presumes(pass *rule.Pass) bool { return pass.Compat && uses(pass).Imports }

// callback returns the function written as a call's first argument, or nil.
func callback(call tl.Call) *model.Block {
	if function := call.Arg(0); function.Is(model.Func) {
		return function.Block
	}
	return nil
}

// conciseBody returns the expression that is an arrow function's whole body, or nil.
func conciseBody(function *model.Block) *model.Value {
	if function == nil || len(function.Returns) != 1 || function.Value.Node().Field("body").Kind() == "statement_block" {
		return nil
	}
	return function.Returns[0]
}

// steps yields the calls that a function's own statements consist of, whether or not they await,
// return or store the result.
func steps(function *model.Block) iter.Seq[*model.Value] {
	return func(yield func(*model.Value) bool) {
		for _, call := range function.Calls {
			user := call.Parent
			for user.Is(model.Await) {
				user = user.Parent
			}
			if call.In == function && (user == nil || user.Is(model.Return) || user.Is(model.Assign)) && !yield(call) {
				return
			}
		}
	}
}

// assertedOn returns the assertion whose subject is a query's result, or one element of its list.
func assertedOn(pass *rule.Pass, query tl.Call) (expectation.Chain, bool) {
	subject := query.Value
	if subject.Parent.Is(model.Await) {
		subject = subject.Parent
	}
	if query.All && subject.Parent.Is(model.Index) && subject.Parent.X == subject {
		subject = subject.Parent
	}
	chain, ok := expectation.Starting(pass, subject.PassedTo())
	return chain, ok && chain.Subject == subject
}

// rename returns the fix that makes queries another variant, or nil.
func rename(pass *rule.Pass, variant tl.Variant, queries ...tl.Call) *finding.Fix {
	name := queries[0].As(variant)
	edits, ok := rewrite.QueryName(pass, name, queries...)
	if !ok {
		return nil
	}
	return rewrite.Unsafe("Use "+name, edits...)
}

// sameOutcome is evidence for a habit that changes no result. The upstream presets warn of it all the same.
var sameOutcome = rule.Minor("the test passes and fails as it would in the better form")
