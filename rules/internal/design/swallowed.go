package design

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
)

// checkSwallowed reports the checks whose failure the test catches itself, and then passes.
func checkSwallowed(pass *rule.Pass) {
	caught := map[*model.Block][]*model.Event{}
	var handlers []*model.Block
	for check := range pass.File.With(model.Expect | model.Assert | model.Fail) {
		if check.Has(model.Soft) || check.Site.Is(model.Throw) && !endsAttempt(check) || !check.In.IsStep() || check.In.InLoop() != nil || check.In.InPollingLoop() {
			continue
		}
		if handler := handlerOf(check.In); handler != nil {
			if caught[handler] == nil {
				handlers = append(handlers, handler)
			}
			caught[handler] = append(caught[handler], check)
		}
	}
	for _, handler := range handlers {
		if test := handler.Enclosing(model.Test); test != nil && passesWhateverIsThrown(handler) {
			reportSwallowed(pass, caught[handler], test)
		}
	}
}

func reportSwallowed(pass *rule.Pass, checks []*model.Event, test *model.Block) {
	const message = "this assertion cannot fail: the `catch` around it drops its failure"
	// Where the attempt ends in a failure, an exception is what the test expects. A count of assertions notices one too many, but no throw.
	if at := slices.IndexFunc(checks, failsOutright); at >= 0 && (!test.Has(model.Counts) || checks[at].Site.Is(model.Throw)) {
		found := pass.Reportf(checks[at].At.Focus(), message+", so the test passes whether or not the code throws")
		found.Help = "expect the exception with " + pass.File.Dialect.Advice(model.Counts)
		return
	}
	// A failure that skips the call of `done` fails the test after all.
	if test.Inherits(model.Counts) || slices.ContainsFunc(checks[0].In.Calls, func(call *model.Value) bool { return call.X.Is(model.Ref) && call.X.Var.Param > 0 }) {
		return
	}
	hasOthers := slices.ContainsFunc(rule.Shared(pass, checksOf)[test], func(check *model.Event) bool {
		return !check.In.Within(checks[0].In) && !slices.Contains(checks, check)
	})
	for _, check := range slices.CompactFunc(checks, func(a, b *model.Event) bool { return a.At == b.At }) {
		if check.Site == check.At && check.OperandOf(check.At).IsLiteral() {
			continue // it marks that the test got there
		}
		found := pass.Reportf(check.At.Focus(), message)
		found.Help = "move it out of the `try`, or throw the error again"
		rule.Weigh(found, hasOthers || check.Site != check.At, rule.Doubt("it may be a wait for something that need not come"))
		rule.Weigh(found, len(checks) == 1, onlyCheck)
	}
}

// endsAttempt tells a throw that stands for "this should have thrown" from one that gives the handler something to catch.
func endsAttempt(throw *model.Event) bool {
	calls := throw.In.Calls
	return throw.Site == throw.At && (throw.In.Role == model.Inline || len(calls) > 0 && !throw.At.Span.Contains(calls[0].Span))
}

func failsOutright(check *model.Event) bool {
	if check.Has(model.Fail) {
		return check.In.Shape != model.Branch && !check.Sometimes
	}
	for _, assertion := range check.In.Asserts() {
		if demands := check.In.File.Demands(assertion); assertion.Start == check.At && len(demands) == 1 && demands[0].Left.Is(model.Bool) {
			return demands[0].Relation == model.Truthy && (demands[0].Left.Num == 1) == demands[0].Negated
		}
	}
	return false
}

// handlerOf returns the catch, or the promise's handler, that takes whatever a block throws, or nil.
func handlerOf(block *model.Block) *model.Block {
	for at := range block.UpToOwner() {
		if at.Shape == model.Try && len(at.Arms) > 1 && at.Arms[1].Shape == model.Catch {
			if at.Arms[1].Else {
				return at.Arms[1]
			}
			return nil
		}
		if at.Shape != model.Function {
			continue
		}
		if then := at.Value.PassedTo(); at.Role == model.Inline && then != nil {
			if next := then.Parent.CalledBy(); len(then.Args) == 1 && next.Arg(0).Is(model.Func) && next.Arg(0).Block.Role == model.OnFailure {
				return next.Arg(0).Block
			}
		}
		return nil // the call that runs it may deal with the failure
	}
	return nil
}

// passesWhateverIsThrown reports whether a handler only logs, and checks what holds of any exception.
func passesWhateverIsThrown(handler *model.Block) bool {
	file := handler.File
	isCaught := func(v *model.Value) bool {
		made := flow.LastWrite(v)
		return v.Is(model.Ref) && (v.Var.In == handler || made.At != nil && made.At.In == handler && made.Value.Is(model.Opaque))
	}
	var harmless []*model.Value
	for _, assertion := range handler.Asserts() {
		reason, _ := whyItHolds(file, assertion)
		if demands := file.Demands(assertion); reason == "" && (len(demands) != 1 || !isCaught(demands[0].Left) || !holdsOfAnyError(demands[0])) {
			return false
		}
		harmless = append(harmless, assertion.Start, assertion.Call)
	}
	keeps := func(assign *model.Value) bool { return !assign.Arg(0).Is(model.Opaque) }
	return len(handler.Exits) == 0 && !slices.ContainsFunc(handler.Assigns, keeps) && !slices.ContainsFunc(handler.Calls, func(call *model.Value) bool {
		return !slices.Contains(harmless, call) && !file.API(call).Has(model.Log)
	})
}

func holdsOfAnyError(demand model.Demand) bool {
	switch demand.Relation {
	case model.Defined, model.Present, model.Truthy:
		return !demand.Negated
	case model.OtherRelation:
		class := demand.Right
		return !demand.Negated && (class.Is(model.Global) || class.Is(model.String)) && slices.Contains([]string{"Error", "Exception", "Throwable"}, class.Name)
	}
	return false
}
