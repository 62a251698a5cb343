package prove

import (
	"context"
	"slices"

	"github.com/testvet/testvet/internal/runner"
)

// fault is something that went wrong in a batch.
type fault struct {
	reason   string
	suspects []*change // one of these is to blame
	unproven []*change // these have to be tried again
}

// stage tries a batch of changes, together with some that have passed it before.
type stage func(ctx context.Context, kept, batch []*change) []fault

// sift returns the changes that pass a stage, and refuses the others. It tries all at once, and
// bisects only where a fault has several suspects.
func sift(ctx context.Context, try stage, kept, batch []*change) (passed []*change) {
	if len(batch) == 0 || ctx.Err() != nil {
		return nil
	}
	var doubtful, heldBack []*change
	var undecided [][]*change
	for _, f := range try(ctx, kept, batch) {
		suspects := among(f.suspects, batch)
		if len(suspects) == 0 { // what has passed before fails in this company
			suspects = among(f.unproven, batch)
		}
		if len(suspects) > 1 {
			undecided = append(undecided, suspects)
		} else if len(suspects) == 1 && !suspects[0].isRefused() { // the first reason is the best
			suspects[0].refuse(f.reason)
		}
		doubtful = slices.Concat(doubtful, suspects, f.unproven)
	}
	for _, suspects := range undecided {
		if !slices.ContainsFunc(suspects, (*change).isRefused) { // otherwise that one may explain it
			heldBack = among(slices.Concat(heldBack, suspects[len(suspects)/2:]), batch)
		}
	}
	passed = without(batch, doubtful)
	again := slices.DeleteFunc(among(doubtful, batch), (*change).isRefused)
	for _, part := range [][]*change{without(again, heldBack), heldBack} {
		passed = append(passed, sift(ctx, try, slices.Concat(kept, passed), part)...)
	}
	return passed
}

// among returns those of a batch that are wanted, in the batch's order.
func among(wanted, batch []*change) []*change {
	return runner.Those(batch, func(c *change) bool { return slices.Contains(wanted, c) })
}

func without(batch, unwanted []*change) []*change {
	return runner.Those(batch, func(c *change) bool { return !slices.Contains(unwanted, c) })
}
