package flaky

import (
	"cmp"
	_ "embed"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/wait"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/wording"
)

//go:embed fixedwait.md
var fixedWaitPage string

var fixedWait = &rule.Rule{
	ID:         "flaky/fixed-wait",
	Summary:    "Test waits for a fixed time instead of a condition",
	Page:       fixedWaitPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Aliases:    []string{"playwright/no-wait-for-timeout", "cypress/no-unnecessary-waiting"},
	Check:      checkFixedWait,
}

func checkFixedWait(pass *rule.Pass) {
	reported := map[*model.Value]bool{}
	waits := wait.In(pass.File)
	for i, w := range waits {
		sleep := w.Sleep
		// The upstream rules report every wait of a browser's driver alike.
		mirrors := pass.Compat && sleep.Key == model.DriverClock && pass.File.Lang == model.JS
		found := reportWait(pass, w)
		rule.Weigh(found, w.Purpose != wait.Condition && !mirrors, rule.Minor("it costs time, but does not wait for something to happen"))
		rule.Weigh(found, isBrief(sleep) && !mirrors, rule.Minor("it does little more than yield"))
		rule.Weigh(found, w.Follower == wait.Retries && sleep.Key != model.DriverClock, rule.Minor("it costs time, but the next step waits for as long as it takes"))
		rule.Weigh(found, sleep.AmongSteps && reported[sleep.Site] || sleep.Site != sleep.At && sleep.Site.In.Func().Role == model.Test, rule.Repeat)
		rule.Weigh(found, sleep.MayBeHarmless, rule.Doubt("such a wait often only orders the steps of an event loop"))
		rule.Weigh(found, w.Doubt != "", rule.Doubt(w.Doubt))
		rule.Weigh(found, !mirrors && isSaidToPassTime(w), rule.Doubt("a comment or message suggests that time itself is to pass, or that nothing is to happen"))
		test := sleep.In.Enclosing(model.Test)
		isLast := test != nil && !sleep.AmongSteps && (i+1 == len(waits) || !waits[i+1].Sleep.In.Within(test))
		rule.Weigh(found, isLast && !mirrors && namesAbsence().MatchString(wording.Words(test.Name)), rule.Doubt("the test's name says that something must not happen"))
		rule.Weigh(found, test != nil && sleep.Key != model.DriverClock && namesLifetime().MatchString(wording.Words(test.Name)), rule.Doubt("the test's name suggests that time itself is to pass"))
		rule.Weigh(found, isSubjectOfFile(sleep), rule.Doubt("the file is named after the function that waits"))
		rule.Weigh(found, pass.File.Dialect.TestsRunner, rule.RunnersInput)
		reported[sleep.Site] = true
	}
}

const lifetime = `expir(es?|ed|y|ation)|ttl|max ?age|time ?stamp(s|ed)?|mtime`

var (
	namesLifetime     = lazy.Regexp(`\b(` + lifetime + `)\b`)
	namesOtherPurpose = lazy.Regexp(`(?i)\b(` + lifetime + `|newer|older|simulates?|(should|must) (still|not|remain|stay)|(is|are|was|does|did) ?n[o']t|ensure (no|nothing)|nothing happens)\b`)
	namesNoChange     = lazy.Regexp(`(?i)\b(should|must) (still|not|remain|stay)\b`) // in a failure's message, where a plain "not" says what went wrong
	namesAbsence      = lazy.Regexp(`^(test )?(it )?(never|no|ignores|prevents)\b|\b(should|must|does|do|will|is) (not|never)\b|\b(should|does|do|wo)n'?t\b`)
)

func isSaidToPassTime(w *wait.Wait) bool {
	file := w.Sleep.In.File
	above, beside := file.CommentsAbout(w.Sleep.At.Focus())
	if w.Next != nil && w.Sleep.Key != model.DriverClock {
		aboveNext, _ := file.CommentsAbout(w.Next.Focus())
		above = append(above, aboveNext...)
	}
	if len(w.Checks) > 0 && namesNoChange().MatchString(w.Checks[0].Start.Source()) {
		return true
	}
	return slices.ContainsFunc(slices.Concat(above, beside), namesOtherPurpose().MatchString)
}

// isBrief reports whether a sleep does little more than yield. A timer's shortest delay is a millisecond.
func isBrief(sleep *model.Event) bool {
	return sleep.Measured && (sleep.Amount < time.Millisecond || (sleep.Async || sleep.In.File.Lang == model.JS) && sleep.Amount == time.Millisecond ||
		sleep.AmongSteps && sleep.Amount <= 5*time.Millisecond)
}

func reportWait(pass *rule.Pass, w *wait.Wait) *finding.Finding {
	sleep, length := w.Sleep, "a fixed time"
	if sleep.Measured {
		length = "a fixed " + cmp.Or(w.Duration.Round(time.Microsecond), w.Duration).String()
	}
	label := sleep.At.Label()
	if sleep.At.New {
		label = "new " + label
	}
	consequence, help := describeWait(pass, w)
	found := pass.Reportf(sleep.At.Focus(), "`%s` waits %s%s", label, length, consequence)
	found.Wait, found.Help = w.Duration, help
	if found.Series = sleep.Series; w.MayBeFaked {
		found.Series = " perhaps on a fake clock"
	} else if w.InTable {
		found.Series = " in a table"
	}
	relateSite(found, sleep, "the wait is here")
	return found
}

// describeWait returns the end of the message, and the help.
func describeWait(pass *rule.Pass, w *wait.Wait) (consequence, help string) {
	poll, fakeClock := advice(pass, w.Sleep, model.Sleep), pass.File.Dialect.Advice(model.FakeClock)
	switch w.Purpose {
	case wait.Absence:
		if !w.Checked && !w.Sleep.AmongSteps {
			return " that only gives a failure time to show, and every run pays for that", "first wait for a later sign, or move time on with " + fakeClock
		}
		return " before a check that something is absent or unchanged, and every run pays for that",
			"polling could pass too early: first wait for a later sign, or move time on with " + fakeClock
	case wait.Elapse:
		if w.Sleep.Simulated {
			return " of game time, and every run pays for that", "wait for the outcome with " + poll + "; or move time on with " + fakeClock
		}
		if w.Sleep.Instead != "" && w.Sleep.Key != model.DriverClock {
			return " to let time pass, and every run pays for that", "wait with " + poll
		}
		return " to let time pass, and every run pays for that", "move time on with " + fakeClock
	case wait.Load:
		return " to time or pace other work, and every run pays for that",
			"bound the work by a number of rounds; if it only waits on timers, move time on with " + fakeClock
	case wait.Spacing:
		if w.Sleep.Key == model.DriverClock {
			return " between two actions, and every run pays for that", "if it sits out an animation, turn animations off for the tests; else wait for what `" + w.Next.CalleeName() + "` needs with " + poll
		}
		return " between two actions, and no check shows what it waits for",
			"have the earlier work signal how far it has come, and wait for that; if time itself is to pass, move it on with " + fakeClock
	case wait.Ending:
		return " after the test's last check, and every run pays for that", "wait for the work to end with " + poll
	case wait.Skipped:
		return " in a skipped test, and every run will pay for that once it is back", "wait for the condition with " + poll + ", or move time on with " + fakeClock
	}
	switch {
	case w.Sleep.AmongSteps:
		return " among its other steps, which a slow machine can outlast", "in the helper, wait for the condition with " + poll
	case w.Follower == wait.Retries:
		return " before a step that waits by itself", "wait for the state that the step needs with " + poll + "; if nothing is to happen meanwhile, wait for a later sign"
	case w.Follower == wait.Uses:
		help = "wait for the state that the next steps need, or try them until they succeed, with " + poll
	default:
		help = "wait for the condition with " + poll
	}
	if w.Sleep.Key != model.DriverClock && !pass.File.Dialect.SingleThreaded && w.Duration >= time.Second && countsExactly(pass.File, w) {
		help += "; if the count is of a timer's ticks, move time on with " + fakeClock
	}
	return ", which a slow machine can outlast", help
}

// countsExactly reports whether the first check after a wait is of a number, which polling would take as soon as it is reached.
func countsExactly(file *model.File, w *wait.Wait) bool {
	return len(w.Checks) > 0 && slices.ContainsFunc(file.Demands(w.Checks[0]), func(demand model.Demand) bool {
		isExact := demand.Relation == model.Equal || demand.Relation == model.Length || demand.Relation == model.Called
		return isExact && !demand.Negated && (demand.Left.Is(model.Number) || demand.Right.Is(model.Number))
	})
}
