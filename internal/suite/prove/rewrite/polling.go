package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/wait"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
)

// Polling ends a wait as soon as its checks hold, so the test no longer sees what happens in the rest of that time.
// This file decides when nothing is lost by that.

// NothingToPoll is the refusal for a wait that no readable check follows.
const NothingToPoll = "no check that could be polled follows the wait"

// RefusePolling says why a wait cannot give way to polling the checks in a span after it, or is "".
func (f *File) RefusePolling(w Wait, polled source.Span) string {
	test := w.Sleep.In.Owner()
	switch {
	case w.Purpose == wait.Elapse, w.Purpose == wait.Load:
		return "the wait is for time to pass, which polling does not replace"
	case w.Sleep.AmongSteps || w.Sleep.Sometimes:
		return "the helper does more than wait"
	case test.Role != model.Test:
		return "the wait is not in a test, so the checks that rely on it are unknown"
	case test.Has(model.Counts):
		return "the test counts its assertions, which polling would repeat"
	}
	if call := f.Actor(test, polled); call != nil {
		return fmt.Sprintf("polling would call `%s` again and again, and it may change something", call.Label())
	}
	shortened := f.Shortened(w)
	for _, check := range test.Asserts() {
		line := f.Source.LineOf(check.Focus().Lo)
		switch isPolled := polled.Contains(check.Start.Focus()); {
		case check.Start.In.Owner() != test || check.Start.In.Enclosing(model.Deferred) != nil:
			return fmt.Sprintf("the check on line %d runs in a callback, which polling might not wait for", line)
		case !isPolled && !shortened.Contains(check.Start.Focus()), f.ChecksError(check):
		case !f.Settles(check):
			return fmt.Sprintf("the check on line %d is of an exact count or a whole value, which something later could still break", line)
		case !isPolled && f.expectsAbsence(check):
			return fmt.Sprintf("the check on line %d is that something has not happened, and polling would give it less time to", line)
		}
	}
	return f.refuseUnread(test, shortened)
}

// refuseUnread knows the checks that come too soon for all one can see: those in helpers and after the test.
func (f *File) refuseUnread(test *model.Block, shortened source.Span) string {
	for check := range test.With(model.Checks) {
		switch {
		case check.At == nil || !shortened.Contains(check.At.Focus()):
		case check.Site != check.At && !check.Has(model.Retries), strings.HasPrefix(check.At.CalleeName(), "Assert") && check.Has(model.MayAssert):
			return fmt.Sprintf("`%s` makes checks of its own after the wait, which polling would make sooner", check.At.Label())
		case check.Has(model.MayAssert) && slices.ContainsFunc(check.At.Args, HoldsNumber):
			return fmt.Sprintf("the check on line %d is of an exact count, which something later could still break", f.Source.LineOf(check.At.Focus().Lo))
		}
	}
	for hook := range test.HooksAround() {
		if hook.Role == model.AfterEach && hook.Has(model.Expect|model.Assert) {
			return "a hook makes checks after the test, which polling would make sooner"
		}
	}
	return ""
}

// Shortened returns the code that runs sooner without a wait: up to the next wait that is as long, and all of a loop around it.
func (f *File) Shortened(w Wait) source.Span {
	test := w.Sleep.In.Owner()
	span := source.Span{Lo: w.Sleep.At.Span.Hi, Hi: test.Span.Hi}
	for block := range w.Sleep.In.UpToOwner() {
		if block.Shape == model.Loop || block.Role == model.Repeated {
			span.Lo = block.Span.Lo
		}
	}
	for _, next := range f.Waits {
		if next.Sleep.In == test && next.Sleep.At.Span.Lo >= w.Sleep.At.Span.Hi && w.Sleep.Measured && next.Duration >= w.Duration {
			span.Hi = min(span.Hi, next.Sleep.At.Span.Lo)
		}
	}
	return span
}

var (
	// milestones are the matchers without a relation in the model that say that something has come about.
	milestones = lazy.Regexp(`^assert(Visible|Missing|Present|Enabled|Disabled|PathIs|SeeLink)$|^to(HaveBeenCalled|BeCalled|HaveBeenCalledWith|BeCalledWith|BeVisible|BeHidden|BeInTheDocument|BeAttached|BeEnabled|BeDisabled|BeChecked|` +
		`BeFocused|HaveFocus|BeInViewport|BeInstanceOf|HaveText|ContainText|HaveTextContent|HaveValue|HaveURL|HaveTitle|HaveAttribute|HaveClass|ContainClass|HaveCSS|HaveStyle)$`)
	// tallies are the words of what counts things, or joins them into one value.
	tallies   = lazy.Regexp(`\b(len|length|count|size|num|total)|Len\b|Length|Count|Size|Num[A-Z]|Total|[jJ]oin\(|stringify|Sprint|\b(to)?String\(`)
	number    = lazy.Regexp(`(^|[\s(:/])\d+($|[\s)/$])`)
	stateName = lazy.Regexp(`(?i)(state|status|phase|mode)(\(\))?$`)
	errorName = lazy.Regexp(`^(err|\w+Err)\d*$`)
)

// ChecksError reports whether a Go check only says that a call gave no error.
func (f *File) ChecksError(check *model.Assertion) bool {
	demands := f.Demands(check)
	return f.Lang == model.Go && (strings.HasPrefix(check.Start.CalleeName(), "NoError") ||
		len(demands) == 1 && errorName().MatchString(demands[0].Left.Source()) && f.expectsAbsence(check))
}

// Settles reports whether a check is of a kind that more of the same work cannot make false again.
func (f *File) Settles(check *model.Assertion) bool {
	demands := slices.DeleteFunc(f.Demands(check), func(d model.Demand) bool { // toHaveText('Ready', {timeout}) expects only the text
		return !strings.Contains(check.Matcher, "Called") && len(check.Expected) == 2 && d.Right == check.Expected[1] && d.Right.Is(model.Record)
	})
	return len(demands) > 0 && !check.Unwraps && !slices.ContainsFunc(demands, func(d model.Demand) bool { return !f.settles(d) })
}

func (f *File) settles(d model.Demand) bool {
	isTally := tallies().MatchString(f.spelled(d.Left))
	switch d.Relation {
	case model.Truthy, model.Present, model.Defined:
		return !d.Negated || !isTally
	case model.Greater:
		return !d.Left.IsLiteral() && !tallies().MatchString(f.spelled(d.Right))
	case model.Less: // turned round, as in 0 < len(got)
		_, isBound := f.Number(d.Left)
		return isBound && !d.Left.Is(model.Ref)
	case model.Contains, model.HasClass:
		return !HoldsNumber(d.Right) && !holdsTally(d.Right)
	case model.Length:
		return d.Negated && (d.Right == nil || isZero(d.Right))
	case model.Equal:
		return d.Negated && (isZero(d.Right) || isZero(d.Left)) || f.isState(d.Left, d.Right) || f.isState(d.Right, d.Left)
	case model.OtherRelation:
		return milestones().MatchString(d.Assertion.Call.CalleeName()) && !d.Right.Is(model.List) && (!strings.Contains(d.Assertion.Matcher, "Text") || !HoldsNumber(d.Right))
	}
	return false
}

// spelled returns a value's code, and that which its variable was given.
func (f *File) spelled(v *model.Value) string {
	if v == nil {
		return ""
	}
	text := v.Source()
	if v.Is(model.Ref) {
		for _, write := range v.Var.Writes {
			if write.Value != nil {
				text += " " + write.Value.Source()
			}
		}
	}
	return text
}

func isZero(v *model.Value) bool { return v.Is(model.Number) && v.Num == 0 }

// HoldsNumber knows a count that is shown as text.
func HoldsNumber(v *model.Value) bool { return v.Is(model.String) && number().MatchString(v.Name) }

// holdsTally knows a partial object with a number or a list in it.
func holdsTally(v *model.Value) bool {
	for part := range v.Parts() {
		if part.Is(model.List) || part.Is(model.Number) && part != v && part.Parent.Name != "id" {
			return true
		}
	}
	return false
}

// isState reports whether a subject is to be a flag, a word or nothing, or is a state that is to be a named constant.
func (f *File) isState(subject, expected *model.Value) bool {
	if expected.Is(model.Ref) && expected.Var.Only().IsLiteral() {
		expected = expected.Var.Only()
	}
	isName := expected.Is(model.Global) || expected.Is(model.Member)
	return !tallies().MatchString(f.spelled(subject)) && (expected.Is(model.Bool) || expected.Is(model.Null) || expected.Is(model.String) && !HoldsNumber(expected) ||
		isName && stateName().MatchString(f.spelled(subject)))
}

func (f *File) expectsAbsence(check *model.Assertion) bool {
	return check.Matcher == "toBeHidden" || slices.ContainsFunc(f.Demands(check), func(d model.Demand) bool {
		isNothing := d.Relation == model.Equal && (d.Right.Is(model.Null) || isZero(d.Right) || d.Right.Is(model.String) && d.Right.Name == "")
		return d.Negated != (isNothing || d.Relation == model.Length)
	})
}

// Decide reports whether a change's notes speak against it, whatever became of its test.
func (n Notes) Decide(change string) bool {
	return n.Has(change, Outside) || n.Has(ProbeID(change, 0), Held)
}

// Before returns a change's edits, of which the first takes a wait away, with code in the wait's place.
func (c *Change) Before(code string) []Edit {
	return append([]Edit{Insert(c.Edits[0].Span.Lo, code)}, c.Edits...)
}

// Brings reports whether each check was false when its wait began, whenever it did.
func (n Notes) Brings(id string) bool { return n.Has(id, Pending) && !n.Has(id, Held) }

// ProbeID is the id of the notes on the nth check or wait of a change.
func ProbeID(change string, n int) string { return fmt.Sprint(change, ".", n) }

// JudgePolling judges the checks on some lines, whose notes have the ids that ProbeID gives.
func JudgePolling(id string, lines []int) Judge {
	return func(notes Notes) (proof, refusal string) {
		for n, line := range lines {
			switch probe := ProbeID(id, n); {
			case notes.Has(probe, Held):
				return "", fmt.Sprintf("what line %d needs was true when the wait began, so polling would pass at once", line)
			case notes.Has(probe, Unsteady):
				return "", fmt.Sprintf("the check on line %d gave different answers when it was repeated", line)
			case !notes.Has(probe, Pending):
				return "", "the wait was not reached"
			}
		}
		return "what it now waits for was false when the wait began, and is no exact count or whole collection", ""
	}
}

// RemoveWait returns the edit that deletes a wait's statement, and the comments that only announce it.
func (f *File) RemoveWait(statement source.Span) Edit {
	whole := WithRemark(f.Source, statement)
	above := WithComments(f.Source, statement)
	if comment := f.Source.Text[above.Lo:statement.Lo]; strings.Count(comment, "\n") == 1 && announcesWait().MatchString(comment) {
		whole.Lo = above.Lo
	}
	return Delete(f.Source, whole)
}

var announcesWait = lazy.Regexp(`(?i)^\s*//\s*(wait|sleep|give|let|allow|pause)\b`)
