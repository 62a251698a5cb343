package flaky

import (
	"cmp"
	_ "embed"
	"sort"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed deferbeforeparallel.md
var deferBeforeParallelPage string

var deferBeforeParallel = &rule.Rule{
	ID:         "flaky/defer-before-parallel",
	Summary:    "A defer releases what parallel subtests have yet to use",
	Page:       deferBeforeParallelPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.Go},
	Check:      checkDeferBeforeParallel,
}

func checkDeferBeforeParallel(pass *rule.Pass) {
	subtests := map[*model.Block][]*model.Event{}
	for parallel := range executed(pass.File, model.Parallel) {
		if subtest := parallel.In.Owner(); subtest.Role == model.Test && subtest.Decl != nil {
			subtests[subtest.Parent.Func()] = append(subtests[subtest.Parent.Func()], parallel)
		}
	}
	if len(subtests) == 0 {
		return
	}
	for _, call := range pass.File.Root.Steps {
		deferred := call.In.Func()
		if deferred.Role != model.Deferred || deferred.Value.PassedTo() != nil { // a clean-up function waits for them
			continue
		}
		if pauses := subtests[deferred.Parent.Func()]; len(pauses) > 0 {
			checkDeferred(pass, call, pauses)
		}
	}
}

func checkDeferred(pass *rule.Pass, step *model.Value, pauses []*model.Event) {
	const useCleanup = "use `t.Cleanup`, which waits for subtests"
	switch api := pass.File.API(step); {
	case api.Has(model.Releases):
		if use := cmp.Or(lateUse(api.OperandOf(step), pauses), lateUseOfPart(api.OperandOf(step), pauses)); use != nil {
			found := pass.Reportf(step.Focus(), "`%s` runs when this function returns, which is before its parallel subtests use `%s`", step.Label(), use.Label())
			found.Help = useCleanup
			rule.Relate(found, use, "a parallel subtest uses it here")
		}
	case api.Has(model.Restore|model.SetGlobal) && setsBefore(step.In.Func(), api.Key), isTeardown(step):
		found := pass.Reportf(step.Focus(), "`%s` undoes the set-up when this function returns, which is before its parallel subtests run", step.Label())
		found.Help = useCleanup
		rule.Weigh(found, true, rule.Doubt("whether the subtests depend on that set-up is out of sight"))
	}
}

// isTeardown recognises the call of a function that is all that an earlier call gave, as in defer setUp(t)().
func isTeardown(call *model.Value) bool {
	made := flow.LastWrite(call.X)
	return call.Is(model.Call) && len(call.Args) == 0 && (call.X.Is(model.Call) || made.Value.Is(model.Call) && made.At.X.Is(model.Ref))
}

// setsBefore reports whether the function around a deferred one changes some state itself.
func setsBefore(deferred *model.Block, key string) bool {
	for set := range deferred.Owner().With(model.SetGlobal) {
		if !set.In.Within(deferred) && model.KeyCovers(key, set.Key) && key != "" {
			return true
		}
	}
	return false
}

// lateUse returns a use of a variable, or of one of its fields, in a subtest that has been put off.
func lateUse(resource *model.Value, pauses []*model.Event) *model.Value {
	if resource.Base() == nil || resource.Base().Var == nil {
		return nil
	}
	for _, use := range resource.Base().Var.Reads {
		for use.Parent.Is(model.Member) && !model.Same(use, resource) {
			use = use.Parent
		}
		first := sort.Search(len(pauses), func(i int) bool { return pauses[i].In.Owner().Extent().Hi >= use.Span.Hi })
		for _, pause := range pauses[first:] {
			subtest := pause.In.Owner()
			if !subtest.Extent().Contains(use.Span) {
				break
			}
			if model.Same(use, resource) && (subtest.Bodiless || use.In.Within(subtest) && !flow.Dominates(use, pause.At)) {
				return use
			}
		}
	}
	return nil
}

// lateUseOfPart is lateUse for a variable that holds a field of the resource, such as a server's address.
func lateUseOfPart(resource *model.Value, pauses []*model.Event) *model.Value {
	if !resource.Is(model.Ref) {
		return nil
	}
	for _, use := range resource.Var.Reads {
		part := fieldOf(use)
		for part != nil && part.Parent.Is(model.Op) {
			part = part.Parent
		}
		if part != nil && part.Parent.Is(model.Assign) && part.Parent.X.Is(model.Ref) {
			if late := lateUse(part.Parent.X, pauses); late != nil {
				return late
			}
		}
	}
	return nil
}
