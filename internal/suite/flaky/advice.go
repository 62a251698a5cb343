package flaky

import (
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/finding"
)

// Advice is what to try with a flagged test.
type Advice struct {
	Steps   []string // the most promising first
	Command string   // a hunt that takes the last step, or ""
}

// Lines returns the steps, the last with its command.
func (a Advice) Lines() []string {
	lines := slices.Clone(a.Steps)
	if a.Command != "" {
		lines[len(lines)-1] += ": " + a.Command
	}
	return lines
}

// Advise says what to try with a flagged test.
func (a *Analysis) Advise(test *Test) Advice {
	switch {
	case test.Trigger != nil && test.Polluter == nil && test.DependsOn == nil:
		return Advice{[]string{remedies[test.Trigger.Kind]}, test.command("--probe")}
	case a.Probe != nil && test.Trigger == nil:
		return Advice{[]string{"give it a budget of its own"}, test.command("--probe")}
	case test.Polluter != nil:
		return Advice{Steps: []string{`make "` + test.Polluter.ID.Name + `" undo what it changes, or have this test set up its own state`}}
	case test.DependsOn != nil:
		return Advice{Steps: []string{`move what it needs from "` + test.DependsOn.ID.Name + `" into its own setup`}}
	}
	var steps []string
	add := func(wanted bool, format string, arguments ...any) {
		if wanted {
			steps = append(steps, fmt.Sprintf(format, arguments...))
		}
	}
	const longStreak = 20
	commit := a.failingSince(test)
	add(commit != "", "it has failed every run since commit %s, so look for a regression there first", commit)
	add(test.CleanStreak >= longStreak && a.changedSinceFailure(test), "it has passed its last %d runs, so it may have been fixed", test.CleanStreak)
	add(len(test.Causes) > 0, "fix the likely causes")
	add(test.Group > 0, "look for what group %d shares: a fixture, a service, or a test that runs before them", test.Group)
	step, command := a.experiment(test)
	return Advice{append(steps, step), command}
}

// changedSinceFailure reports whether the test's last run may have been of other code than its last failure.
func (a *Analysis) changedSinceFailure(test *Test) bool {
	last := test.cells[len(test.cells)-1].run()
	for _, c := range slices.Backward(test.cells) {
		if c.outcome() >= retried {
			now := codesOf(&a.Runs[last], last)
			return !slices.ContainsFunc(codesOf(&a.Runs[c.run()], c.run()), func(then code) bool { return slices.Contains(now, then) })
		}
	}
	return false
}

// experiment chooses by the failure messages and the likely causes.
func (a *Analysis) experiment(test *Test) (step, command string) {
	timing := slices.ContainsFunc(test.Messages, func(m Message) bool { return speaksOfTime(m.Text) }) ||
		slices.ContainsFunc(test.Causes, func(cause finding.Finding) bool { return cause.Wait > 0 })
	switch hunted := slices.ContainsFunc(a.Evidence, func(e Evidence) bool { return e.Kind == Hunted }); {
	case hunted && timing:
		return "wait for the condition itself, not for a fixed time; a longer limit only hides the race", ""
	case hunted:
		return "look for what differs between runs: the clock, random values, map order, or work that is not awaited", test.command("--probe")
	case timing:
		return "it races the clock, so see whether load brings the failure on", test.command("--runs", "20", "--stress")
	case len(test.Messages) > 1:
		return "messages that vary point to timing or random data, so repeat it under load", test.command("--runs", "20", "--stress")
	}
	return "see whether it depends on the order", test.command("--runs", "20", "--shuffle")
}

func speaksOfTime(message string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc([]string{"timeout", "timed out", "deadline", "in time", "race detected"},
		func(word string) bool { return strings.Contains(message, word) })
}

func (t *Test) command(flags ...string) string {
	arguments := slices.Concat([]string{"testvet", "flaky"}, flags, []string{"--test", t.ID.Name})
	if t.ID.Name == OutsideTests {
		arguments = arguments[:len(arguments)-2]
	}
	if file := t.Location.File; strings.HasPrefix(file, "-") {
		arguments = append(arguments, "./"+file)
	} else if file != "" {
		arguments = append(arguments, file)
	}
	return escape.Shell(arguments...)
}

// failingSince returns the commit from which a test that had always passed has always failed, or "".
func (a *Analysis) failingSince(test *Test) string {
	first := slices.IndexFunc(test.cells, func(c cell) bool { return c.outcome() == failed })
	if first < 0 || test.PassedOnRetry > 0 {
		return ""
	}
	commit := a.Runs[test.cells[first].run()].Commit
	for i, c := range test.cells {
		if c.outcome() == passed && (i > first || a.Runs[c.run()].Commit == commit) {
			return ""
		}
	}
	return short(commit)
}
