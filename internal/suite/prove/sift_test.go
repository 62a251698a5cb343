package prove

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

func someChanges(count int) []*change {
	f := &file{File: &rewrite.File{Refusals: map[*finding.Finding][]string{}}}
	changes := make([]*change, count)
	for i := range changes {
		changes[i] = &change{Change: &rewrite.Change{}, file: f}
	}
	return changes
}

// failsWith is a stage that fails as a whole, without saying why, whenever all of one group are tried together.
func failsWith(trials *int, groups ...[]*change) stage {
	return func(_ context.Context, kept, batch []*change) []fault {
		*trials++
		all := slices.Concat(kept, batch)
		if slices.ContainsFunc(groups, func(group []*change) bool { return len(among(group, all)) == len(group) }) {
			return []fault{{reason: "it fails", suspects: all}}
		}
		return nil
	}
}

func TestSiftTriesASoundBatchOnce(t *testing.T) {
	trials, batch := 0, someChanges(40)
	if passed := sift(t.Context(), failsWith(&trials), nil, batch); len(passed) != 40 || trials != 1 {
		t.Errorf("%d passed in %d trials, want 40 in 1", len(passed), trials)
	}
}

func TestSiftBisectsToTheFaultyChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		trials, batch := 0, someChanges(32)
		first, second := batch[random.IntN(16)], batch[16+random.IntN(16)]
		passed := sift(t.Context(), failsWith(&trials, []*change{first}, []*change{second}), nil, batch)
		if len(passed) != 30 || first.state != refused || second.state != refused || trials > 19 {
			t.Fatalf("%d passed in %d trials; the faulty ones have the states %d and %d", len(passed), trials, first.state, second.state)
		}
	}
}

func TestSiftKeepsOneOfTwoThatFailOnlyTogether(t *testing.T) {
	trials, batch := 0, someChanges(8)
	passed := sift(t.Context(), failsWith(&trials, []*change{batch[1], batch[6]}), nil, batch)
	if !slices.Equal(passed, without(batch, batch[6:7])) {
		t.Errorf("%d passed, want all but the later of the two", len(passed))
	}
}
