package results

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Merge adds to primary what only secondary, another report of the same process, tells. Vitest
// needs it: its JSON has lines and retries, and its JUnit has timeouts, causes and hook errors.
func Merge(primary, secondary *Report) {
	explained := map[string]bool{}
	for _, attempt := range secondary.Attempts {
		explained[attempt.ID.File] = explained[attempt.ID.File] || attempt.Status == Failed
	}
	primary.Attempts = slices.DeleteFunc(primary.Attempts, func(a Attempt) bool {
		return explained[a.ID.File] && a.Status == Failed && a.Failures[0].Message == vitestHidesHookError
	})
	unmatched := map[string][]int{}
	for i, attempt := range primary.Attempts {
		key := printableKey(attempt)
		unmatched[key] = append(unmatched[key], i)
	}
	for _, other := range secondary.Attempts {
		key := printableKey(other)
		if same := unmatched[key]; len(same) > 0 {
			primary.Attempts[same[0]].complete(other)
			unmatched[key] = same[1:]
		} else if other.Status == Failed {
			primary.Attempts = append(primary.Attempts, other)
		}
	}
	primary.Terse = false
	primary.addProblems(secondary)
}

// printableKey leaves out the control characters of a name, which XML cannot hold.
func printableKey(attempt Attempt) string {
	attempt.ID.Name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, attempt.ID.Name)
	return attempt.ID.Key()
}

func (a *Attempt) complete(other Attempt) {
	a.Output = cmp.Or(a.Output, other.Output)
	if other.Status != Failed || a.Status == Passed || a.SkipReason == todo {
		return
	}
	failures := slices.Clone(other.Failures)
	for i := range min(len(failures), len(a.Failures)) {
		if len(failures[i].Stack) == 0 {
			failures[i].Stack = a.Failures[i].Stack
		}
	}
	a.fail(failures...)
	if a.Phase == "" {
		a.Phase, a.HookSuite = other.Phase, other.HookSuite
	}
}

// AddCauses adds the causes of exceptions, which PHPUnit leaves out of JUnit and puts in its log.
func AddCauses(report, log *Report) {
	causes := map[string]string{}
	for _, attempt := range log.Attempts {
		if attempt.Status == Failed {
			_, causes[attempt.ID.Key()], _ = strings.Cut(attempt.Failures[0].Message, "\nCaused by")
		}
	}
	for _, attempt := range report.Attempts {
		if cause := causes[attempt.ID.Key()]; cause != "" && attempt.Status == Failed {
			attempt.Failures[0].Message += "\nCaused by: " + strings.TrimSpace(cause)
		}
	}
}
