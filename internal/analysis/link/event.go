package link

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
)

// events returns new events for a call, assignment or throw of any file.
func (l *linker) events(step *model.Value) []*model.Event {
	if step.Is(model.Throw) {
		return []*model.Event{{API: model.API{Effects: model.Fail, Arg: model.NoArg}, At: step, Site: step}}
	}
	if body := l.Body(step); body != nil {
		if step.X.Is(model.Func) {
			return nil // it runs in place, so its steps are events already
		}
		return append(l.through(step, l.summary(body)), l.handedChecks(step)...)
	}
	api := l.API(step)
	if api.Effects&^(model.Pure|model.Log|model.Format|model.Compare|model.OrNull|model.NeverNull|model.KeepsOrder|model.Releases) == 0 {
		if !step.Is(model.Call) || isDeclaration(api.Role) {
			return nil
		}
		return l.handedChecks(step)
	}
	event := &model.Event{API: *api, At: step, Site: step}
	if api.Has(model.Clock) && step.In.OnlyCompares() {
		event.API = l.spin(step, api)
	}
	if step.Is(model.Call) && l.callee(step, nil).maybe {
		event.Effects &^= model.Skip | model.Focus // as in: const maybe = ready ? it : it.skip
	}
	if event.Has(model.Seed) && l.Varies(api.OperandOf(step)) {
		event.Effects ^= model.Seed | model.Unseed
	}
	l.measure(event)
	return []*model.Event{event}
}

// handedChecks returns an event if a call is given a named function that asserts, as in rows.forEach(checkRow).
func (l *linker) handedChecks(call *model.Value) []*model.Event {
	asserts := func(event *model.Event) bool { return event.Has(model.Expect | model.Assert) }
	for _, argument := range call.Args {
		if !argument.Is(model.Ref) {
			continue
		}
		held := argument.Var.Only()
		if held.Is(model.Member) && held.X.Is(model.Import) {
			held = l.origin(held, nil).value
		}
		if held.Is(model.Func) && slices.ContainsFunc(l.summary(held.Block).events, asserts) {
			return []*model.Event{{API: model.API{Effects: model.MayAssert, Arg: model.NoArg}, At: call, Site: call}}
		}
	}
	return nil
}

// through returns a helper's events as its caller meets them.
func (l *linker) through(call *model.Value, helper *summary) []*model.Event {
	events := make([]*model.Event, 0, len(helper.events))
	for _, inner := range helper.events {
		event := *inner
		event.At, event.Via = call, slices.Concat([]*model.Value{call}, inner.Via)
		l.measure(&event)
		events = append(events, &event)
	}
	return events
}

// measure evaluates an event's operand with the arguments that reach it.
func (l *linker) measure(event *model.Event) {
	const (
		timed = model.Sleep | model.Shift | model.Timer
		named = model.Network | model.Listen | model.ReadFile | model.WriteFile | model.MockModule
		keyed = model.SetGlobal | model.Restore
	)
	if !event.Has(timed | named | keyed) {
		return
	}
	var in *frame
	for _, call := range event.Via {
		if callee := l.calleeAlong(call, in); callee.value.Is(model.Func) {
			in = callFrame(callee, call, in)
		}
	}
	operand := event.OperandOf(event.Site)
	switch row := l.API(event.Site); {
	case event.Has(timed):
		event.Amount, event.Measured = l.duration(operand, in, event.Unit)
	case event.Has(named):
		event.Text = l.text(operand, in)
	case row.Key != "" && event.Site.Is(model.Call):
		event.Key = row.Key
		if operand != nil {
			entry, _, _ := strings.Cut(l.text(operand, in), "=") // putenv takes NAME=value
			event.Key += ":" + entry
		}
		if event.Has(model.Restore) && len(row.Covers) == 0 {
			whole, _, _ := strings.Cut(event.Key, ":"+model.Unknown)
			event.Covers = []string{whole}
		}
	}
}

func (l *linker) calleeAlong(call *model.Value, in *frame) origin {
	if !call.Is(model.Call) {
		return origin{}
	}
	if callee := l.callee(call, in); callee.known() {
		return callee
	}
	return l.callee(call, nil)
}

func (l *linker) duration(operand *model.Value, in *frame, unit time.Duration) (time.Duration, bool) {
	if given, _ := l.constant(operand, in); operand == nil || given == nil && omitted(operand, in) {
		return 0, true
	}
	number, ok := l.number(operand, in)
	nanoseconds := number * float64(unit)
	return time.Duration(nanoseconds), ok && math.Abs(nanoseconds) < math.MaxInt64
}

// omitted reports whether a value is a parameter for which the caller gave nothing, as in sleep().
func omitted(v *model.Value, in *frame) bool {
	for v.Is(model.Ref) && v.Var.Param > 0 && len(v.Var.Writes) == 0 {
		argument, caller, bound := in.argument(v.Var)
		if argument == nil {
			return bound
		}
		v, in = argument, caller
	}
	return false
}
