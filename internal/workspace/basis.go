package workspace

import (
	"slices"
	"sync"
)

// Fact is a question with the answer that it got.
type Fact struct {
	Question
	Answer Answer
}

// Basis is what a result rests on. That of a shared result exists once, however many others rest on it.
type Basis struct {
	Facts  []*Fact
	Shared []*Basis
}

// Questions returns all that was asked, for shared results too, each once.
func (b *Basis) Questions() (all []Question) {
	seen := map[Question]bool{}
	collect := FactSearch{Wanted: func(fact *Fact) bool {
		if !seen[fact.Question] {
			seen[fact.Question], all = true, append(all, fact.Question)
		}
		return false
	}}
	collect.Finds(b)
	return all
}

// FactSearch looks for a kind of fact in many bases, and only once in what they share. It is safe for concurrent use.
type FactSearch struct {
	Wanted func(*Fact) bool

	known sync.Map // *Basis -> bool
}

// Finds reports whether a result rests on a wanted fact.
func (s *FactSearch) Finds(b *Basis) bool {
	return slices.ContainsFunc(b.Facts, s.Wanted) || slices.ContainsFunc(b.Shared, func(shared *Basis) bool {
		found, known := s.known.Load(shared)
		if !known {
			found = s.Finds(shared)
			s.known.Store(shared, found)
		}
		return found.(bool)
	})
}
