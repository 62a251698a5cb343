package mill

import (
	"maps"
	"slices"
	"strings"
)

type Store struct{ bins map[string]int }

func NewStore() *Store { return &Store{} }

func (s *Store) Grains() []string {
	var grains []string
	for grain := range s.bins {
		grains = append(grains, grain)
	}
	return grains
}

func Keys(bins map[string]int) []string { return slices.Collect(maps.Keys(bins)) }

func Ranked(bins map[string]int) (grains []string) {
	for grain := range bins {
		grains = append(grains, grain)
	}
	rank(grains)
	return grains
}

func Copied(all []string) (grains []string) {
	for _, grain := range all {
		grains = append(grains, grain)
	}
	return grains
}

func Query(bins map[string]int) string {
	var text strings.Builder
	for grain := range bins {
		text.WriteString(grain + "&")
	}
	return text.String()
}

func Total(bins map[string]int) (sum int) {
	for _, sacks := range bins {
		sum += sacks
	}
	return sum
}
