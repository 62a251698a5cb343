package flaky

import (
	_ "embed"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed racingselect.md
var racingSelectPage string

var racingSelect = &rule.Rule{
	ID:         "flaky/racing-select",
	Summary:    "A select fails the test unless the scheduler is quick",
	Page:       racingSelectPage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.Go},
	Check:      checkRacingSelect,
}

const (
	// A loaded machine often keeps a goroutine waiting for this long, and sometimes for the second.
	commonStall = 20 * time.Millisecond
	rareStall   = 50 * time.Millisecond
)

func checkRacingSelect(pass *rule.Pass) {
	timers := map[*model.Value]*model.Event{}
	for timer := range executed(pass.File, model.Timer) {
		timers[timer.At] = timer
	}
	for failure := range executed(pass.File, model.Fail) {
		arm := failure.In
		if failure.Sometimes || len(arm.Arms) < 2 || !slices.ContainsFunc(arm.Arms, func(other *model.Block) bool { return other.Comm != nil }) || isOnFakeClock(failure) {
			continue
		}
		if arm.Else {
			checkDefault(pass, arm)
		} else if !checkRivals(pass, arm, timers) {
			checkLimit(pass, arm, timerBehind(arm.Comm, timers))
		}
	}
}

// isOnFakeClock takes a helper to be on one if anything in its file is.
func isOnFakeClock(step *model.Event) bool {
	if step.In.Enclosing(model.Test) == nil {
		return slices.ContainsFunc(step.In.File.Events, func(event *model.Event) bool { return event.Has(model.FakeClock) })
	}
	return flow.Under(step, model.FakeClock) == flow.Must
}

// timerBehind returns the timer of a known length that a channel is, or is a part of, or nil.
func timerBehind(channel *model.Value, timers map[*model.Value]*model.Event) *model.Event {
	for range 6 {
		switch timer := timers[channel]; {
		case timer != nil && timer.Measured && timer.Amount > 0:
			return timer
		case channel.Is(model.Member):
			channel = channel.X
		case channel.Is(model.Ref):
			channel = flow.LastWrite(channel).Value
		case channel.Is(model.Call) && len(channel.Args) == 0:
			channel = channel.Receiver()
		}
	}
	return nil
}

func checkLimit(pass *rule.Pass, arm *model.Block, limit *model.Event) {
	if limit == nil || limit.Amount > rareStall {
		return
	}
	found := pass.Reportf(arm.Comm.Focus(), "the test fails unless another case is ready within %s, which a busy machine can miss", limit.Amount)
	found.Help = "allow some seconds: the limit costs nothing while the test passes"
	isFed := slices.ContainsFunc(arm.Arms, func(other *model.Block) bool { return len(senders(pass, other.Comm)) > 0 })
	rule.Weigh(found, !isFed, rule.Doubt("no goroutine is in sight, so the other case may be ready before the select starts"))
	rule.Weigh(found, limit.Amount > commonStall, rule.Minor("few machines stall for so long"))
}

// checkRivals reports an arm that fails the test, and is due at nearly the same time as one that does not.
func checkRivals(pass *rule.Pass, arm *model.Block, timers map[*model.Value]*model.Event) bool {
	due, known := dueAfter(pass, arm.Comm, timers)
	for _, rival := range arm.Arms {
		rivalDue, rivalKnown := dueAfter(pass, rival.Comm, timers)
		if gap := due - rivalDue; known && rivalKnown && rival != arm && gap >= 0 && gap <= rareStall {
			found := pass.Reportf(arm.Comm.Focus(), "this case is due after %s and fails the test; the other is due after %s, so on a busy machine either can win", due, rivalDue)
			found.Help = "set them seconds apart, or make the order certain with a channel"
			rule.Relate(found, rival.Comm, "the other case is here")
			return true
		}
	}
	return false
}

// dueAfter returns when a channel becomes ready: by its timer, or because its one sender sleeps first.
func dueAfter(pass *rule.Pass, channel *model.Value, timers map[*model.Value]*model.Event) (due time.Duration, known bool) {
	if timer := timerBehind(channel, timers); timer != nil {
		return timer.Amount, true
	}
	tasks := senders(pass, channel)
	if len(tasks) != 1 || tasks[0].In.InLoop() != nil {
		return 0, false
	}
	for sleep := range tasks[0].In.Owner().With(model.Sleep) {
		if sleep.Measured && flow.Dominates(sleep.At, tasks[0].At) {
			due += sleep.Amount
		}
	}
	return due, due > 0
}

// channelSends holds, for each channel, where goroutines send on it or close it.
type channelSends map[*model.Var][]*model.Event

func channelSendsOf(file *model.File) channelSends {
	all := channelSends{}
	for signal := range file.With(model.Signals) {
		channel := signal.OperandOf(signal.Site)
		if task := signal.In.Owner(); task.Role == model.Background && channel.Is(model.Ref) && channel.In.Owner() == task {
			all[channel.Var] = append(all[channel.Var], signal)
		}
	}
	return all
}

// senders returns up to two of the places where other goroutines send on a channel, or close it.
func senders(pass *rule.Pass, channel *model.Value) (sends []*model.Event) {
	if !channel.Is(model.Ref) {
		return nil
	}
	for _, signal := range rule.Shared(pass, channelSendsOf)[channel.Var] {
		if signal.In.Owner() != channel.In.Owner() {
			if sends = append(sends, signal); len(sends) == 2 {
				break
			}
		}
	}
	return sends
}

// checkDefault reports a default that fails the test, when the last thing before the select was to start a goroutine.
func checkDefault(pass *rule.Pass, fallback *model.Block) {
	channel, around := fallback.Arms[slices.IndexFunc(fallback.Arms, func(arm *model.Block) bool { return arm.Comm != nil })].Comm, fallback.Parent
	var last *model.Value
	for _, step := range slices.Backward(around.Steps[:min(int(channel.Order-around.Order), len(around.Steps))]) {
		if !channel.Span.Contains(step.Span) && flow.Precedes(step, channel) && !isSetAside(step, pass.File) {
			last = step
			break
		}
	}
	if last == nil {
		return
	}
	api := pass.File.API(last)
	isGo := last.In.Role == model.Background && last.In.Parent == around ||
		last.In == around && (api.Role == model.Background || last.X.Is(model.Func) && last.X.Block.Role == model.Background)
	if isGo || api.Has(model.Spawns) && last.In == around {
		found := pass.Reportf(channel.Focus(), "`default` fails the test unless this is ready at once, but the goroutine before it may not have run yet")
		found.Help = "replace `default` with a time limit of some seconds"
		rule.Weigh(found, !isGo, rule.Doubt("the call may wait for the goroutine that it starts"))
		rule.Relate(found, last, "the goroutine starts here")
	}
}

// isSetAside reports whether a step only keeps a result or is put off, and so gives no goroutine time to run.
func isSetAside(step *model.Value, file *model.File) bool {
	return step.In.Role == model.Deferred || step.Is(model.Assign) && file.API(step.Arg(0)).Has(model.Spawns)
}
