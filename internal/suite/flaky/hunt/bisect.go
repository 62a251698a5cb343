package hunt

import (
	"slices"
	"sort"
)

// confirmations is how often an outcome must repeat before the order is blamed for it. A test that
// fails at random half of the time gets through all the checks about once in 300 hunts.
const confirmations = 3

// maxAccomplices is how many tests may be needed together.
const maxAccomplices = 3

// bisect finds the tests that change another's outcome. changes runs it with some of the candidates,
// and is known to be true for all of them and false for none. The first of the result is the last
// needed candidate; the result is nil if the outcome does not hold steady.
func bisect[T any](candidates []T, changes func([]T) bool) []T {
	var needed []T
	for len(needed) < maxAccomplices && len(candidates) > 0 {
		// Prefixes, unlike halves, also find two tests that only do harm together.
		last := sort.Search(len(candidates)-1, func(i int) bool { return changes(slices.Concat(needed, candidates[:i+1])) })
		needed, candidates = append(needed, candidates[last]), candidates[:last]
		if !changes(needed) {
			continue
		}
		if always(confirmations, func() bool { return changes(needed) }) && !changes(nil) {
			return needed
		}
		break
	}
	return nil
}

func always(times int, holds func() bool) bool {
	for range times {
		if !holds() {
			return false
		}
	}
	return true
}
