// Package pairwise picks few rows in which every two values of different factors meet.
package pairwise

import "math/rand/v2"

const retries = 30

// Rows returns a value's index for each factor, whose numbers of values are sizes. It leaves out
// only the pairs for which it finds no feasible row.
func Rows(sizes []int, random *rand.Rand, feasible func(row []int) bool) [][]int {
	t := newTable(sizes)
	var rows [][]int
	t.eachPair(func(a, b choice) {
		for try := 0; try < retries && !*t.met(a, b); try++ {
			if row := t.fill(a, b, random, try == 0); feasible(row) {
				t.cover(row)
				rows = append(rows, row)
			}
		}
	})
	return rows
}

type choice struct{ factor, value int }

type table struct {
	sizes, offsets []int
	total          int
	covered        []bool
}

func newTable(sizes []int) *table {
	t := &table{sizes: sizes}
	for _, size := range sizes {
		t.offsets = append(t.offsets, t.total)
		t.total += size
	}
	t.covered = make([]bool, t.total*t.total)
	return t
}

func (t *table) met(a, b choice) *bool {
	i, j := t.offsets[a.factor]+a.value, t.offsets[b.factor]+b.value
	return &t.covered[min(i, j)*t.total+max(i, j)]
}

func (t *table) eachPair(visit func(a, b choice)) {
	for i, size := range t.sizes {
		for j := i + 1; j < len(t.sizes); j++ {
			for pair := range size * t.sizes[j] {
				visit(choice{i, pair % size}, choice{j, pair / size})
			}
		}
	}
}

// fill completes a row around a pair: greedily with the values that meet the most new partners, or at random.
func (t *table) fill(a, b choice, random *rand.Rand, greedy bool) []int {
	row := make([]int, len(t.sizes))
	row[a.factor], row[b.factor] = a.value, b.value
	chosen := []choice{a, b}
	for factor, size := range t.sizes {
		if factor == a.factor || factor == b.factor {
			continue
		}
		start, best := random.IntN(size), 0
		row[factor] = start
		for i := 0; greedy && i < size; i++ {
			candidate, gain := choice{factor, (start + i) % size}, 0
			for _, other := range chosen {
				if !*t.met(candidate, other) {
					gain++
				}
			}
			if gain > best {
				row[factor], best = candidate.value, gain
			}
		}
		chosen = append(chosen, choice{factor, row[factor]})
	}
	return row
}

func (t *table) cover(row []int) {
	for i := range row {
		for j := i + 1; j < len(row); j++ {
			*t.met(choice{i, row[i]}, choice{j, row[j]}) = true
		}
	}
}
