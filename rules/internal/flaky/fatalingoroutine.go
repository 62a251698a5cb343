package flaky

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed fatalingoroutine.md
var fatalInGoroutinePage string

var fatalInGoroutine = &rule.Rule{
	ID:         "flaky/fatal-in-goroutine",
	Summary:    "A check that stops its goroutine runs on another than the test's",
	Page:       fatalInGoroutinePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.Go},
	Check:      checkFatalInGoroutine,
}

func checkFatalInGoroutine(pass *rule.Pass) {
	reported, warned := map[*model.Block]bool{}, map[*model.Value]bool{}
	for halt := range executed(pass.File, model.Halts) {
		task := halt.In.Owner()
		served := isServed(task)
		if reported[task] || task.Role != model.Background && !served || task.Has(model.Recovers) {
			continue
		}
		reported[task] = true
		consequence, isJoined := "and the test goes on, or has already ended", served || signalsAtExit(task)
		switch {
		case served:
			consequence = "and the client sees only a broken connection"
		case pass.File.Body(task.Value.PassedTo()) != nil:
			consequence, isJoined = "which is not the test's own", true // the helper that starts it mostly waits for it
		case halt.Instead != "":
			consequence, isJoined = "with a panic that nothing recovers, which ends the whole run", false
		case isJoined:
			consequence = "and the test goes on"
		case skipsSignal(halt):
			consequence = "before it signals, so the test is left waiting"
		}
		found := pass.Reportf(halt.At.Focus(), "when `%s` fails it stops this goroutine alone, %s", halt.At.Label(), consequence)
		found.Help = cmp.Or(halt.Instead, "report with `t.Error` and return, or send the error to the test's goroutine; and wait for this one before the test ends")
		rule.Weigh(found, isJoined, rule.Minor("the test still fails, and does not hang"))
		rule.Weigh(found, halt.Site != halt.At && len(task.Calls) > 1, rule.Minor("it is in a helper that is sound where tests call it themselves"))
		rule.Weigh(found, halt.Has(model.Assert) && halt.Instead == "" && isLastStep(halt), rule.Minor("it is the goroutine's last step, so stopping there skips nothing"))
		rule.Weigh(found, warned[halt.Site], rule.Repeat)
		warned[halt.Site] = warned[halt.Site] || found.Level > finding.Note
		relateSite(found, halt, "it stops here")
	}
}

// isServed reports whether a function is handed, as it is or in a wrapper, to a server that the test starts.
func isServed(function *model.Block) bool {
	for call := function.Value.PassedTo(); call != nil; call = call.PassedTo() {
		if function.File.API(call).Has(model.Spawns) {
			return true
		}
	}
	return false
}

// signalsAtExit reports whether a goroutine tells the test that it has ended, however it ends.
func signalsAtExit(task *model.Block) bool {
	isDeferred := func(step *model.Value) bool { return step.In.Func().Role == model.Deferred }
	return task.File.API(task.Value.PassedTo()).Has(model.Signals) || slices.ContainsFunc(task.Events, func(event *model.Event) bool {
		return event.Has(model.Signals) && (isDeferred(event.Site) || slices.ContainsFunc(event.Via, isDeferred))
	})
}

func skipsSignal(halt *model.Event) bool {
	for signal := range halt.In.Owner().With(model.Signals) {
		// The failure leads nowhere, so go by the condition that it is under.
		if check := cmp.Or(halt.In.Cond, halt.At); signal.At == halt.At || flow.Precedes(check, signal.At) {
			return true
		}
	}
	return false
}

func isLastStep(halt *model.Event) bool {
	steps := halt.In.Owner().Steps
	return halt.Site == halt.At && halt.In.InLoop() == nil && steps[len(steps)-1] == halt.At
}
