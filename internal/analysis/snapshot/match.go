package snapshot

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/snapshot/snapfile"
	"github.com/testvet/testvet/internal/base/lazy"
)

// claim is a name under which a file may store snapshots.
type claim struct {
	parts []string     // folded, with any text between one and the next
	test  *model.Block // nil for tests that a helper declares
	taken []*Taken     // those that count towards this name, in order
	exact bool         // the test takes each of them once, and no other
}

func (c *claim) matches(name string) bool {
	rest, ok := strings.CutPrefix(name, c.parts[0])
	if !ok || len(c.parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range c.parts[1 : len(c.parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, c.parts[len(c.parts)-1])
}

func (s *Set) match() {
	type claims struct {
		literal  map[string][]*claim
		patterns []*claim
	}
	byLayout := map[snapfile.Layout]*claims{}
	for _, stored := range s.Stored {
		known := byLayout[stored.layout]
		if known == nil {
			known = &claims{literal: map[string][]*claim{}}
			for _, c := range s.claims(stored.layout) {
				if len(c.parts) == 1 {
					known.literal[c.parts[0]] = append(known.literal[c.parts[0]], c)
				} else {
					known.patterns = append(known.patterns, c)
				}
			}
			// The pattern that spells out most is the likeliest owner.
			slices.SortStableFunc(known.patterns, func(a, b *claim) int { return len(strings.Join(b.parts, "")) - len(strings.Join(a.parts, "")) })
			byLayout[stored.layout] = known
		}
		name := stored.layout.Fold(stored.Name)
		owners := slices.Clone(known.literal[name])
		for _, pattern := range known.patterns {
			if pattern.matches(name) {
				owners = append(owners, pattern)
			}
		}
		s.assign(stored, owners)
	}
}

// assign gives a snapshot to its assertion. Tests of one name share a counter.
func (s *Set) assign(stored *Stored, owners []*claim) {
	number := stored.Number
	for _, owner := range owners {
		if stored.Test = owner.test; owner.exact && number > len(owner.taken) {
			if len(owner.parts) == 1 {
				number -= len(owner.taken)
			}
			continue
		}
		switch {
		case owner.exact:
			stored.Taken = owner.taken[max(number, 1)-1]
		case len(owner.taken) == 1:
			stored.Taken = owner.taken[0]
		}
		if taken := stored.Taken; taken != nil && taken.Inline() {
			stored.Taken = nil
		} else if taken != nil {
			taken.Stored, taken.Lines = append(taken.Stored, stored), max(taken.Lines, stored.Lines)
			taken.Bytes = max(taken.Bytes, stored.Bytes)
		}
		return
	}
	// The cases of a table can have one title, and then count on from each other.
	repeats := slices.ContainsFunc(owners, func(c *claim) bool { return len(c.parts) > 1 && len(c.taken) > 0 })
	stored.Obsolete = !repeats && len(s.file.Unparsed) == 0 && !s.inherits(stored)
}

func (s *Set) claims(layout snapfile.Layout) []*claim {
	var claims []*claim
	add := func(name string, c claim) {
		for part := range strings.SplitSeq(name, model.Unknown) {
			c.parts = append(c.parts, layout.Fold(part))
		}
		claims = append(claims, &c)
	}
	byTest := map[*model.Block][]*Taken{}
	for _, taken := range s.Taken {
		byTest[taken.Test] = append(byTest[taken.Test], taken)
	}
	for _, test := range s.file.Tests {
		name, hidden := storedName(test, layout), len(byTest[nil]) > 0 || s.hidesSnapshots(test)
		hints, byHint := []string{""}, map[string][]*Taken{}
		for _, taken := range byTest[test] {
			hint := s.hint(taken, layout)
			if byHint[hint] = append(byHint[hint], taken); !slices.Contains(hints, hint) {
				hints = append(hints, hint)
			}
		}
		if hidden && layout == snapfile.Jest && byHint[model.Unknown] == nil {
			hints = append(hints, model.Unknown)
		}
		for _, hint := range hints {
			c := claim{test: test, taken: byHint[hint]}
			c.exact = !hidden && (layout != snapfile.Pest || !test.Has(model.Parameterised)) && !slices.ContainsFunc(c.taken, func(t *Taken) bool { return t.Start.In != test })
			if hint == "" {
				add(name, c)
				continue
			}
			add(name+": "+hint, c) // Jest
			add(name+" "+hint, c)  // Vitest
		}
	}
	for _, suite := range s.suitesWithUnseenTests() {
		add(storedName(suite, layout)+model.Unknown, claim{})
	}
	return claims
}

// placeholder matches what a table's row fills in: %s, %#, $name, ${name.path}, and Pest's :dataset.
var placeholder = lazy.Regexp(`%[psdifjoOc#$%]|\$[\w#][\w.]*|:dataset`)

// storedName returns a block's name as runners spell it, with model.Unknown for what varies.
func storedName(block *model.Block, layout snapfile.Layout) string {
	var titles []string
	for at := block; at != nil; at = at.Parent {
		switch {
		case at.Shape == model.ClassBody && layout != snapfile.Jest: // its name is the file's
		case at.Role == model.Suite || at.Role == model.Test:
			title := at.Name
			if at.Has(model.Parameterised) && layout == snapfile.Jest {
				title = placeholder().ReplaceAllString(title, model.Unknown) + model.Unknown
			}
			if at.Decl != nil && layout != snapfile.Jest && at.Decl.CalleeName() == "it" && !strings.HasPrefix(title, "it ") {
				title = "it " + title
			}
			titles = append(titles, title)
		case at.Shape == model.Function && !at.Role.InPlace() || at.Shape == model.Loop || at.Role == model.Repeated:
			titles = append(titles, model.Unknown) // it runs more than once, or in any suite
		}
	}
	slices.Reverse(titles)
	return strings.Join(titles, " ")
}

func (s *Set) hint(taken *Taken, layout snapfile.Layout) string {
	if layout != snapfile.Jest || taken.Inline() || len(taken.Expected) == 0 {
		return ""
	}
	if last := taken.Expected[len(taken.Expected)-1]; !last.Is(model.Record) && !s.file.Origin(last).Value.Is(model.Record) {
		if hint := s.file.Text(last); strings.Trim(hint, model.Unknown) != "" || len(taken.Expected) > 1 {
			return hint
		}
		return model.Unknown
	}
	return ""
}
