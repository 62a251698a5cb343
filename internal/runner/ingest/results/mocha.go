package results

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
)

// mochaReport covers Mocha's own JSON reporter, mochawesome, and the result of cypress.run().
type mochaReport struct {
	Passes, Failures, Pending []mochaTest
	Results                   []mochaSuite
	StartedTestsAt            string
	Runs                      []struct {
		Spec        struct{ Relative string }
		Error       string
		Tests       []cypressTest
		Screenshots []struct{ Path string }
	}
}

type mochaSuite struct {
	Title, File                    string
	Tests, BeforeHooks, AfterHooks []mochaTest
	Suites                         []mochaSuite
}

type mochaTest struct {
	Title, FullTitle, File, State string
	Duration                      float64
	CurrentRetry                  int
	Skipped                       bool // mochawesome: a hook failed before it
	Err                           struct{ Message, Stack, Estack string }
}

type cypressTest struct {
	Title               []string
	State, DisplayError string
	Duration            float64
	Attempts            []struct{}
}

func (m *mochaReport) isMocha(start string) bool {
	return start != "" && (m.Passes != nil || m.Results != nil) || m.StartedTestsAt != "" && m.Runs != nil
}

func (m *mochaReport) read() *Report {
	report := &Report{Format: MochaJSON, Runner: "mocha", dialect: mochaDialect()}
	add := func(tests []mochaTest, state string) {
		for _, test := range tests {
			test.State = state
			report.addMocha(test.attempt(test.File, []string{strings.TrimSpace(strings.TrimSuffix(test.FullTitle, test.Title))}))
		}
	}
	add(m.Passes, "passed")
	add(m.Failures, "failed")
	add(m.Pending, "pending")
	for _, suite := range m.Results {
		suite.read(report, "", nil)
	}
	for _, run := range m.Runs {
		if run.Error != "" {
			report.Attempts = append(report.Attempts, wholeFile(run.Spec.Relative, Load, parseFailure(run.Error)))
		}
		for _, test := range run.Tests {
			attempt := test.attempt(run.Spec.Relative)
			for _, screenshot := range run.Screenshots {
				if attempt.Status == Failed && strings.Contains(screenshot.Path, strings.Join(test.Title, " -- ")+" (failed)") {
					attempt.Attachments = append(attempt.Attachments, Attachment{Name: "screenshot", ContentType: "image/png", Path: screenshot.Path})
				}
			}
			report.addMocha(attempt)
		}
	}
	return report
}

func (s *mochaSuite) read(report *Report, file string, titles []string) {
	file, titles = cmp.Or(s.File, file), append(slices.Clip(titles), s.Title)
	for _, test := range s.Tests {
		report.addMocha(test.attempt(file, titles))
	}
	for _, hook := range slices.Concat(s.BeforeHooks, s.AfterHooks) {
		if hook.State == "failed" {
			report.addMocha(hook.attempt(file, titles))
		}
	}
	for _, inner := range s.Suites {
		inner.read(report, file, titles)
	}
}

func (t *mochaTest) attempt(file string, suites []string) Attempt {
	attempt := titled(file, append(slices.Clip(suites), t.Title)...)
	attempt.Duration = milliseconds(t.Duration)
	attempt.retried(t.CurrentRetry)
	switch {
	case t.State == "failed":
		attempt.fail(parseFailure(cmp.Or(t.Err.Stack, t.Err.Estack, t.Err.Message, noReason)))
	case t.Skipped:
		attempt.Status = Blocked
	case t.State == "" || t.State == "pending" || t.State == "skipped":
		attempt.Status = Skipped
	case t.State != "passed":
		attempt.unknownStatus(t.State)
	}
	return attempt
}

func (t *cypressTest) attempt(file string) Attempt {
	test := mochaTest{State: t.State, Duration: t.Duration, CurrentRetry: len(t.Attempts) - 1, Skipped: t.State == "skipped"}
	test.Err.Stack = t.DisplayError
	return test.attempt(file, t.Title)
}

var (
	mochaHook   = lazy.Regexp(`^"(before|after) (?:each|all)" hook(?:: .*?)?(?: for "(.*)"| in ".*")?$`)
	cypressHook = lazy.Regexp("occurred during an? `(before|after) (?:each|all)` hook")
)

// hookLookBack bounds the search for the test that a failed hook belongs to.
const hookLookBack = 1000

// addMocha adds a test, or gives a failed hook, which Mocha reports as a test, to the test that it ran for.
func (r *Report) addMocha(attempt Attempt) {
	if attempt.Status != Failed || len(attempt.Titles) == 0 {
		r.Attempts = append(r.Attempts, attempt)
		return
	}
	phases := map[string]Phase{"before": Setup, "after": Teardown}
	suites, title := attempt.Titles[:len(attempt.Titles)-1], attempt.Titles[len(attempt.Titles)-1]
	if m := cypressHook().FindStringSubmatch(attempt.Failures[0].Message); m != nil {
		attempt.Phase = phases[m[1]]
	}
	switch hook := mochaHook().FindStringSubmatch(title); {
	case title == "An uncaught error was detected outside of a test":
		attempt = wholeFile(attempt.ID.File, Load, attempt.Failures...)
	case hook != nil && hook[2] == "":
		attempt = wholeFile(attempt.ID.File, phases[hook[1]], attempt.Failures...)
	case hook != nil:
		test := titled(attempt.ID.File, append(slices.Clip(suites), hook[2])...)
		attempt.ID, attempt.Titles, attempt.Phase = test.ID, test.Titles, phases[hook[1]]
		for i := len(r.Attempts) - 1; i >= max(0, len(r.Attempts)-hookLookBack); i-- {
			if r.Attempts[i].ID == attempt.ID && r.Attempts[i].Status != Failed {
				r.Attempts[i] = attempt
				return
			}
		}
	}
	r.Attempts = append(r.Attempts, attempt)
}
