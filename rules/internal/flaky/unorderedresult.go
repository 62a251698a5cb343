package flaky

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed unorderedresult.md
var unorderedResultPage string

var unorderedResult = &rule.Rule{
	ID:         "flaky/unordered-result",
	Summary:    "Test compares, in order, elements that come in no fixed order",
	Page:       unorderedResultPage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Check:      checkUnorderedResult,
}

func checkUnorderedResult(pass *rule.Pass) {
	reported := map[*model.Value]bool{}
	for _, source := range unorderedSources(pass.File) {
		comparisons := []*model.Value{source.At}
		if !source.Has(model.Assert) {
			comparisons = orderedComparisons(pass.File, rule.Shared(pass, operandsOf), source.At, source.Has(model.Unordered) && (source.MayBeHarmless || source.Arg == model.NoArg))
		}
		for _, comparison := range comparisons {
			if reported[comparison] || comparison.In.Enclosing(model.Test) == nil {
				continue
			}
			reported[comparison] = true
			found := pass.Reportf(comparison.Focus(), "this comparison depends on the order of elements, which can differ from run to run")
			found.Help = advice(pass, source, model.Unordered)
			rule.Weigh(found, source.MayBeHarmless, rule.Doubt("small tables mostly answer in the order of their keys"))
			if comparison != source.At {
				rule.Relate(found, source.At, "the elements come from here, in no fixed order")
			}
		}
	}
}

func unorderedSources(file *model.File) []*model.Event {
	var sources []*model.Event
	for event := range executed(file, model.Unordered|model.Appends) {
		if event.Has(model.Unordered) || !event.Has(model.Sort) && collectsInAnyOrder(event.OperandOf(event.At), event.At) {
			sources = append(sources, event)
		}
	}
	for _, assign := range file.Root.Assigns {
		if list := extended(assign); list != nil && collectsInAnyOrder(list, assign) {
			sources = append(sources, &model.Event{At: assign, In: assign.In})
		}
	}
	return sources
}

// extended returns the text that `text += part` adds to, or the list in `list[next] = element; next++`, or nil.
func extended(assign *model.Value) *model.Value {
	switch target := assign.X; {
	case assign.Name == "+=" && target.Var != nil && len(target.Var.Writes) > 0 && target.Var.Writes[0].Value.Is(model.String):
		return target
	case assign.Name == model.Set && target.Is(model.Index) && target.Arg(0).Is(model.Ref) && slices.ContainsFunc(target.Arg(0).Var.Writes, func(write model.Write) bool {
		return write.At != nil && write.At.Name == model.Step && write.At.In == assign.In && flow.Dominates(assign, write.At)
	}):
		return target.X
	}
	return nil
}

// collectsInAnyOrder reports whether a list is filled by a loop over an unordered collection, or by
// tasks that race each other.
func collectsInAnyOrder(list, appends *model.Value) bool {
	home := appends.In.Owner() // of an example's output
	if list != nil && list.Var != nil {
		home = list.Var.In
	} else if !appends.File().API(appends).Has(model.Assert) {
		return false
	}
	for block := appends.In; block != nil && !home.Within(block); block = block.Parent {
		switch {
		case block.Shape == model.Loop && (block.Marks&model.Unordered != 0 || appends.File().API(cmp.Or(flow.LastWrite(block.Over).Value, block.Over)).Has(model.Unordered)):
			return !appends.In.Conditional() // a filter may leave one element
		case block.Role == model.Background:
			return block.Parent.InLoop() != nil && !home.Within(block.Parent.InLoop())
		case block.Role == model.Repeated:
			return appends.File().API(block.Value.Parent).Has(model.Unordered) && !appends.In.Conditional() || slices.ContainsFunc(block.Calls, func(call *model.Value) bool { return call.Parent.Is(model.Await) && flow.Dominates(call, appends) })
		}
	}
	return false
}

// orderedComparisons follows elements to where their order is checked. Where how many there are is unseen, the expected value must show several.
func orderedComparisons(file *model.File, all operands, source *model.Value, unseen bool) []*model.Value {
	var comparisons []*model.Value
	arrive := func(at *model.Value, unseen bool) {
		for _, side := range all[at] {
			if other := side.other(); side.demand.Relation == model.Equal && !side.demand.Negated && hasOrder(file, other, unseen) {
				comparisons = append(comparisons, side.demand.At)
			}
		}
	}
	arrive(source, unseen)
	flow.Follow(file, source, true, func(from, into *model.Value, _ bool) (bool, bool) {
		keepsOrder := false
		switch api := file.API(into); into.Kind {
		case model.Ref:
			keepsOrder = !isSortedBefore(file, source, into)
		case model.Return:
			for _, call := range file.Calls() {
				if helper := into.In.Func(); file.Body(call) == helper && helper.Role == model.NoRole && source.In.Enclosing(model.Test) == nil && call.In.Enclosing(model.Test) != nil {
					comparisons = append(comparisons, orderedComparisons(file, all, call, unseen)...)
				}
			}
		case model.Assign:
			keepsOrder = into.Name != model.Each // one element has no order
		case model.Await, model.Spread, model.List:
			keepsOrder = true
		case model.Index:
			// Whoever takes the first element may know that it is the only one.
			if position := into.Arg(0); from == into.X && !into.IsTarget() && (position.Is(model.Number) && position.Num > 0 || isCounter(position)) {
				for element := into; element != nil; element = fieldOf(element) {
					arrive(element, unseen && !position.Is(model.Number)) // a second element shows that there are several
				}
			}
		case model.Member:
			keepsOrder = into.CalledBy() != nil || into.Var != nil && !isSortedBefore(file, source, into)
		case model.Call:
			keepsOrder = !api.Has(model.Sort) && (api.Has(model.Format|model.Appends|model.KeepsOrder) || api.Has(model.Pure) && api.Keeps)
		}
		if keepsOrder {
			arrive(into, unseen)
		}
		return true, keepsOrder
	})
	return comparisons
}

func fieldOf(v *model.Value) *model.Value {
	if v.Parent.Is(model.Member) && v.Parent.CalledBy() == nil {
		return v.Parent
	}
	return nil
}

// isCounter reports whether a loop's variable walks through two lists in step.
func isCounter(v *model.Value) bool {
	if !v.Is(model.Ref) || v.In.InLoop() == nil {
		return false
	}
	lists := map[*model.Var]bool{}
	for _, read := range v.Var.Reads {
		if read.Parent.Is(model.Index) && read.Parent.X != read {
			lists[read.Parent.X.Var] = true
		}
	}
	return len(lists) > 1
}

// hasOrder reports whether an expected value has two or more elements, or unless that must be seen, whether it can.
func hasOrder(file *model.File, expected *model.Value, mustBeSeen bool) bool {
	held := file.Origin(expected).Value
	switch {
	case expected == nil, held.Is(model.Null), held.Is(model.Number), file.API(expected).Has(model.Sort):
		return false
	case held.Is(model.List):
		return len(held.Args) > 1 && slices.ContainsFunc(held.Args, func(element *model.Value) bool { return !model.Same(element, held.Args[0]) })
	case held.Is(model.Record):
		return len(held.Args) > 1 && !mustBeSeen // its keys are in no order
	case held.Is(model.String):
		return len(held.Name) > 1 && (!mustBeSeen || strings.ContainsAny(strings.Trim(held.Name, ",;&| \n"), ",;&|\n"))
	case mustBeSeen && expected.Is(model.Member): // a column of a table of cases
		if row := flow.LastWrite(expected.X).At; row != nil && row.Name == model.Each {
			for cell := range flow.Sources(row.Arg(0)) {
				if cell.Is(model.Field) && cell.Name == expected.Name && cell.X.Is(model.List) && hasOrder(file, cell.X, true) {
					return true
				}
			}
		}
	}
	return !mustBeSeen
}

// isSortedBefore counts any call that takes the variable and is not known to leave it alone.
func isSortedBefore(file *model.File, source, read *model.Value) bool {
	return slices.ContainsFunc(read.Var.Reads, func(earlier *model.Value) bool {
		if earlier.Parent.Is(model.Index) {
			return false
		}
		for earlier.Parent.Is(model.Member) || earlier.Parent.Is(model.Op) || earlier.Parent.Is(model.Opaque) || file.API(earlier.Parent).Keeps && earlier.Parent.Parent != nil {
			earlier = earlier.Parent
		}
		call := earlier.Parent
		return call.Is(model.Call) && (file.API(call).Has(model.Sort) || file.API(call).Effects == 0 && call.Parent == nil) &&
			!call.Span.Contains(read.Span) && flow.Precedes(source, call) && flow.Precedes(call, read)
	})
}
