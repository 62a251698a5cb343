package flaky

import (
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/escape"
)

// Next says what to try with a flagged test, the most promising step first.
func (a *Analysis) Next(test *Test) []string {
	var steps []string
	add := func(wanted bool, format string, arguments ...any) {
		if wanted {
			steps = append(steps, fmt.Sprintf(format, arguments...))
		}
	}
	switch {
	case test.Polluter != nil:
		return []string{fmt.Sprintf("make %q undo what it changes, or have this test set up its own state", test.Polluter.ID.Name)}
	case test.DependsOn != nil:
		return []string{fmt.Sprintf("move what it needs from %q into its own setup", test.DependsOn.ID.Name)}
	}
	commit := a.failingSince(test)
	add(commit != "", "it has failed every run since commit %s, so look for a regression there first", commit)
	add(len(test.Causes) > 0, "mend the likely causes")
	add(test.Group > 0, "look for what group %d shares: a fixture, a service, or a test that runs before them", test.Group)
	timing := slices.ContainsFunc(test.Messages, func(m Message) bool { return speaksOfTime(m.Text) })
	switch hunted := slices.ContainsFunc(a.Evidence, func(e Evidence) bool { return e.Kind == Hunted }); {
	case hunted && timing:
		add(true, "wait for the condition itself, not for a fixed time; a longer limit only hides the race")
	case hunted:
		add(true, "look for what differs between runs: the clock, random values, map order, or work that is not awaited")
	case timing:
		add(true, "it runs out of time, so see whether load brings it on: %s", test.huntCommand("--stress"))
	case len(test.Messages) > 1:
		add(true, "messages that vary point to timing or random data: %s", test.huntCommand("--stress"))
	default:
		add(true, "see whether it depends on the order: %s", test.huntCommand("--shuffle"))
	}
	const longStreak = 20
	add(test.CleanStreak >= longStreak, "it has passed its last %d runs, so it may have been mended", test.CleanStreak)
	return steps
}

func speaksOfTime(message string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc([]string{"timeout", "timed out", "deadline", "in time", "race detected"},
		func(word string) bool { return strings.Contains(message, word) })
}

func (t *Test) huntCommand(flag string) string {
	arguments := []string{"testvet", "flaky", "--runs", "20", flag, "--test", t.ID.Name}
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
