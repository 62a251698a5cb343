package run

import (
	"slices"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// replacement takes the outcomes of a rerun into a part. A failure gives way only to a new execution
// of the same test: a filter that matched nothing, or only a namesake, must not look like a cure.
type replacement struct {
	*part
	fix     string // "" for a retry
	strict  bool   // a test that had passed and now fails counts as failed, since it may have stopped others
	byName  bool
	renewed map[string]bool // the keys of the outcomes that were taken
}

func (r replacement) apply(attempts []results.Attempt) {
	if r.byName && r.traits.Isolation != runner.PerPackage { // runners report what a filter left out as skipped
		attempts = runner.Those(attempts, func(a results.Attempt) bool { return a.Status != results.Skipped })
	}
	old, fresh, reached := byKey(r.attempts), byKey(attempts), map[string]bool{}
	for _, attempt := range attempts {
		reached[attempt.ID.File] = reached[attempt.ID.File] || attempt.Status == results.Passed || r.fix != ""
	}
	var merged []results.Attempt
	for _, attempt := range slices.Concat(r.attempts, attempts) {
		key := keyOf(attempt)
		switch before, after := old[key], fresh[key]; {
		case after != nil:
			merged = append(merged, r.merge(key, before, after)...)
		case before == nil: // it was taken with a namesake
		case attempt.ID.Name != "" || r.byName || !reached[attempt.ID.File] || !hasFailed(attempt):
			merged = append(merged, before...)
		case r.fix == "": // no report says that a file passed as a whole
			merged = append(merged, r.merge(key, before, []results.Attempt{{ID: attempt.ID, Class: attempt.Class, Phase: attempt.Phase, Status: results.Passed}})...)
		}
		delete(old, key)
		delete(fresh, key)
	}
	r.attempts = merged
}

func byKey(attempts []results.Attempt) map[string][]results.Attempt {
	groups := map[string][]results.Attempt{}
	for _, attempt := range attempts {
		groups[keyOf(attempt)] = append(groups[keyOf(attempt)], attempt)
	}
	return groups
}

func executed(attempts []results.Attempt) int {
	return len(runner.Those(attempts, func(a results.Attempt) bool { return a.Status == results.Passed || hasFailed(a) }))
}

// merge returns what stands of the attempts that share a name.
func (r replacement) merge(key string, before, after []results.Attempt) []results.Attempt {
	isOpen := slices.ContainsFunc(before, func(a results.Attempt) bool { return hasFailed(a) || a.Status == results.Blocked })
	failure := slices.IndexFunc(after, hasFailed)
	switch {
	case executed(after) < executed(before) && failure < 0 && !r.neverRan(before):
		return before
	case isOpen, executed(after) > executed(before), before == nil:
	case failure < 0:
		return before
	case !r.strict && !crashed(after[failure]) && len(after[failure].Failures) == 1:
		// It only ran along, and has both passed and failed on this code.
		before[0].Retries = append(before[0].Retries, after[failure].Failures[0])
		return before
	}
	if executed(after) < executed(before) && isOpen && len(before) > 1 {
		return before // whichever of them fails now, another may be the one that failed before
	}
	r.renewed[key] = true
	if r.fix != "" {
		r.fixedBy[key] = r.fix
		return after
	}
	for at, earlier := range before {
		next := &after[min(at, len(after)-1)]
		if hasFailed(earlier) && next.Status != results.Skipped {
			next.Retries = slices.Concat(earlier.Retries, earlier.Failures[:1], next.Retries)
			if next.Status == results.Passed {
				next.Output, next.Attachments = earlier.Output, slices.Concat(earlier.Attachments, next.Attachments)
			}
		}
	}
	return after
}

// neverRan reports whether tests were only called failed for a hook, as even the skipped ones are.
func (r replacement) neverRan(attempts []results.Attempt) bool {
	return r.traits.FailsBehindHooks && !r.byName && !slices.ContainsFunc(attempts, func(a results.Attempt) bool { return a.Phase != results.Setup || a.Duration > 0 })
}
