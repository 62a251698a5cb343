package hunt

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func numbers(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

func TestBisectFindsAnyPolluterQuickly(t *testing.T) {
	for polluter := range 100 {
		probes := 0
		got := bisect(numbers(100), func(with []int) bool { probes++; return slices.Contains(with, polluter) })
		if !slices.Equal(got, []int{polluter}) || probes > 12 {
			t.Errorf("got %v after %d probes, want %d", got, probes, polluter)
		}
	}
}

func TestBisectFindsTwoThatOnlyHarmTogether(t *testing.T) {
	got := bisect(numbers(50), func(with []int) bool { return slices.Contains(with, 3) && slices.Contains(with, 40) })
	if !slices.Equal(got, []int{40, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestBisectRarelyBlamesChance(t *testing.T) {
	coin, blamed := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		if bisect(numbers(20), func([]int) bool { return coin.IntN(2) == 0 }) != nil {
			blamed++
		}
	}
	// A search starts only after three passes alone and a failure with the candidates: one time in 16.
	if blamed > 80 {
		t.Errorf("blamed a test in %d of 1000 searches", blamed)
	}
}
