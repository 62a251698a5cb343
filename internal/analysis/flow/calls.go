package flow

import (
	"iter"

	"github.com/testvet/testvet/internal/analysis/model"
)

// CallsAfter yields the calls that can run after a step, on one way through its function: at a fork, through the first arm.
// It is for rules that stop at the first few.
func CallsAfter(step *model.Value) iter.Seq[*model.Value] {
	return func(yield func(*model.Value) bool) {
		g := graphOf(ownerOf(step.In))
		for at := g.nodeOf(step); len(g.nodes[at].succs) > 0; {
			at = g.nodes[at].succs[0]
			if next := g.nodes[at].step; next.Is(model.Call) && !yield(next) {
				return
			}
		}
	}
}
