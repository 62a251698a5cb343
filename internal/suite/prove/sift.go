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
	isDecided := false
	for _, f := range try(ctx, kept, batch) {
		suspects := among(f.suspects, batch)
		if len(suspects) == 0 { // what has passed before fails in this company
			suspects = among(f.unproven, batch)
		}
		if len(suspects) == 1 {
			if suspects[0].state != refused { // the first reason is the best
				suspects[0].refuse(f.reason)
			}
			isDecided = true
		} else if heldBack == nil && len(suspects) > 1 {
			heldBack = suspects[len(suspects)/2:]
		}
		doubtful = slices.Concat(doubtful, suspects, f.unproven)
	}
	passed = without(batch, doubtful)
	again := runner.Those(among(doubtful, batch), func(c *change) bool { return c.state != refused })
	if isDecided {
		heldBack = nil
	}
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
