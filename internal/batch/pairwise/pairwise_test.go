package pairwise

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEveryFeasiblePairMeets(t *testing.T) {
	feasible := func(row []int) bool { return row[0] != 1 || row[1] != 1 }
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		sizes := make([]int, 2+random.IntN(8))
		for i := range sizes {
			sizes[i] = 2 + random.IntN(4)
		}
		rows := Rows(sizes, random, feasible)
		newTable(sizes).eachPair(func(a, b choice) {
			met := slices.ContainsFunc(rows, func(row []int) bool { return row[a.factor] == a.value && row[b.factor] == b.value })
			if forbidden := a == (choice{0, 1}) && b == (choice{1, 1}); met == forbidden {
				t.Errorf("sizes %v: pair %v %v met: %v", sizes, a, b, met)
			}
		})
		if len(rows) > 60 {
			t.Errorf("sizes %v took %d rows", sizes, len(rows))
		}
	}
}
