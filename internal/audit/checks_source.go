package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// Places are "a few exceptions" when there are at most so many, in at most this share of the test files.
const (
	fewPlaces = 10
	fewFiles  = 0.05
)

// nearMiss is how far, in points, a share may fall short of its threshold and be partial.
const nearMiss = 10

// none grades a check that holds when some rules or counts find nothing.
func none(noun string, kinds ...string) func(*subject) verdict {
	return func(s *subject) verdict { return s.occurrences(noun, s.all(kinds...)) }
}

func (s *subject) occurrences(noun string, found []finding.Finding) verdict {
	if len(found) == 0 {
		return verdict{status: Present, evidence: []string{fmt.Sprintf("No %s in %s.", noun, counted(len(s.files), "test file"))}}
	}
	files := len(byFile(found))
	v := verdict{status: Violation, places: worstFirst(found), reach: min(1, float64(files)/float64(len(s.files)))}
	v.gap = fmt.Sprintf("%s in %d of %s.", counted(len(found), noun), files, counted(len(s.files), "test file"))
	v.evidence = []string{v.gap}
	if len(found) <= fewPlaces && v.reach <= fewFiles {
		v.status = Partial
	}
	return v
}

// worstFirst sorts places by file, the file with most of them first.
func worstFirst(found []finding.Finding) []finding.Finding {
	rank := map[string]int{}
	for i, file := range byFile(found) {
		rank[file.Path] = i
	}
	return slices.SortedStableFunc(slices.Values(found), func(a, b finding.Finding) int {
		return cmp.Or(rank[a.Location.File]-rank[b.Location.File], cmp.Compare(a.Location.Span.Lo, b.Location.Span.Lo))
	})
}

// share grades good/all against the least percentage that it should be. The others are the places.
func (s *subject) share(good, all int, least float64, others []finding.Finding) verdict {
	short := least - Percent(good, all)
	if short < 1e-9 {
		return verdict{status: Present}
	}
	v, uses := verdict{status: Violation}, int(math.Ceil(least*float64(all)/100-1e-9))-good
	for i, use := range worstFirst(others) {
		if len(v.places) == 0 || v.places[len(v.places)-1].Location != use.Location { // a line in a helper has many uses
			v.places = append(v.places, use)
		}
		if i < uses {
			v.toFix = len(v.places)
		}
	}
	v.reach = min(short/100, float64(uses)/float64(max(1, s.suite.Tests))) // a share of a handful says little about a large suite
	if short <= nearMiss {
		v.status = Partial
	}
	return v
}

// Percent returns a share, or 0 for a share of nothing.
func Percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

func (v verdict) stating(format string, arguments ...any) verdict {
	v.gap = fmt.Sprintf(format, arguments...)
	v.evidence = slices.Insert(v.evidence, 0, v.gap)
	return v
}

const reasonNoQueries = "no-queries-found"

func priorityOne(s *subject) verdict {
	good, all, least := s.suite.QueriesOf(1), s.suite.QueriesOf(0), s.options.Thresholds.PriorityOne
	if all == 0 {
		return verdict{reason: reasonNoQueries}
	}
	return s.withNamedQueries(s.share(good, all, least, s.all(countQuery+"TestId", countQuery+"Title", countQuery+"AltText"))).
		stating("%d of %s (%.1f%%) are of priority 1; at least %g%% should be.", good, counted(all, "query"), Percent(good, all), least)
}

func testIDsRare(s *subject) verdict {
	ids, all, most := s.suite.QueriesOf(3), s.suite.QueriesOf(0), s.options.Thresholds.TestID
	if all == 0 {
		return verdict{reason: reasonNoQueries}
	}
	return s.withNamedQueries(s.share(all-ids, all, 100-most, s.found[countQuery+"TestId"])).
		stating("%d of %s (%.1f%%) use a test id; at most %g%% should.", ids, counted(all, "query"), Percent(ids, all), most)
}

// withNamedQueries puts first the places for which the lint rule names the better query.
func (s *subject) withNamedQueries(v verdict) verdict {
	type line struct {
		file   string
		number int
	}
	named := map[line]finding.Finding{}
	for _, found := range s.found[rulePriority] {
		named[line{found.Location.File, found.Location.Start.Line}] = found
	}
	var known, unknown []finding.Finding
	for _, place := range v.places {
		at := line{place.Location.File, place.Location.Start.Line}
		if found, ok := named[at]; ok {
			known = append(known, found)
			delete(named, at)
		} else {
			unknown = append(unknown, place)
		}
	}
	if len(known) > 0 {
		v.places = append(known, unknown...)
		v.evidence = append(v.evidence, fmt.Sprintf("`testvet lint --enable-only %s` names the query to write for %d of them.", rulePriority, len(known)))
	}
	return v
}

func noQuerySelector(s *subject) verdict {
	v := s.occurrences("`querySelector` call", s.found[ruleSelector])
	if len(v.places) > 0 && !slices.ContainsFunc(v.places, func(found finding.Finding) bool { return found.Level != finding.Note }) {
		v.status, v.unavoidable, v.remedy = Partial, true, "Leave them, or read `document.head` directly"
		v.evidence = append(v.evidence, "Each reads an element such as `meta`, which no query can reach.")
	}
	return v
}

func byRoleDominant(s *subject) verdict {
	roles, all, least := len(s.found[countQuery+"Role"]), s.suite.QueriesOf(1), s.options.Thresholds.ByRole
	if all == 0 {
		return verdict{reason: "no-priority-one-queries-found"}
	}
	v := s.share(roles, all, least, s.all(countQuery+"Text", countQuery+"LabelText", countQuery+"PlaceholderText", countQuery+"DisplayValue"))
	if roles > 0 {
		v.evidence = []string{fmt.Sprintf("%d of %s give a `name`.", len(s.found[countNamedRole]), counted(roles, "`ByRole` query"))}
	}
	return v.stating("%d of %s (%.1f%%) are `ByRole`; at least %g%% should be.", roles, counted(all, "priority 1 query"), Percent(roles, all), least)
}

func userEventPreferred(s *subject) verdict {
	good, least := s.suite.UserEvents, s.options.Thresholds.UserEvent
	all := good + s.suite.FireEvents
	if all == 0 {
		return verdict{reason: "no-interactions-found"}
	}
	return s.share(good, all, least, s.found[countFireEvent]).
		stating("%d of %s (%.1f%%) use `userEvent`; at least %g%% should.", good, counted(all, "interaction"), Percent(good, all), least)
}

func snapshotsBounded(s *subject) verdict {
	bloated := s.all(ruleTooLarge, ruleWhole, ruleTooMany)
	if apart := s.found[countFileSnapshot]; len(bloated) == 0 && len(apart) > 0 {
		v := s.occurrences("`toMatchFileSnapshot`", apart)
		v.status, v.degraded, v.reason = Partial, true, "snapshot-files-not-measured"
		v.evidence = append(v.evidence, "How many files they store, and how large, was not measured.")
		v.remedy, v.hint = "Keep only the file snapshots that are small and focused", "Look at the files that these calls name."
		return v
	}
	if len(bloated) == 0 && s.suite.Snapshots == 0 {
		return verdict{status: Present, evidence: []string{"No snapshots."}}
	}
	if len(bloated) == 0 {
		return verdict{status: Partial, places: worstFirst(s.found[countSnapshot]), remedy: "Prefer explicit assertions to the remaining snapshots"}.
			stating("%s, all small and focused.", counted(s.suite.Snapshots, "snapshot"))
	}
	v := s.occurrences("snapshot", bloated)
	v.status, v.evidence = Violation, nil
	return v.stating("Of %s: %s.", counted(s.suite.Snapshots, "snapshot"), listed(
		part{s.suite.Oversized, fmt.Sprintf("%d over %d lines", s.suite.Oversized, s.options.Thresholds.SnapshotLines)},
		part{len(s.found[ruleWhole]), fmt.Sprintf("%d of a whole component", len(s.found[ruleWhole]))},
		part{len(s.found[ruleTooMany]), fmt.Sprintf("too many in %s", counted(len(byFile(s.found[ruleTooMany])), "file"))}))
}

func noFlakyPatterns(s *subject) verdict {
	v := s.occurrences("flaky pattern", s.all(ruleFixedWait, ruleLeakedState, ruleSharedState))
	if v.status == Present {
		return v
	}
	waits, slept := counted(s.suite.FixedWaits, "fixed wait"), time.Duration(0)
	for _, wait := range s.found[ruleFixedWait] {
		slept += wait.Wait
	}
	if slept >= time.Second {
		waits += fmt.Sprintf(" (%s in all)", slept.Round(100*time.Millisecond))
	}
	switch s.suite.FixedWaits {
	case len(v.places):
		v.remedy = "Replace each fixed wait with a wait for the condition"
	case 0:
		v.remedy = "Give each test its own state, and restore what it changes"
	}
	v.evidence = nil
	return v.stating("In %d of %s: %s.", len(byFile(v.places)), counted(len(s.files), "test file"), listed(part{s.suite.FixedWaits, waits},
		part{s.suite.OrderingDependent, counted(s.suite.OrderingDependent, "change that later tests inherit")},
		part{s.suite.SharedState, counted(s.suite.SharedState, "use of shared mutable state")}))
}

func componentsHaveTests(s *subject) verdict {
	all, gaps := s.suite.Components, s.suite.Untested
	if all == 0 {
		return verdict{reason: "no-components-found"}
	}
	if len(gaps) == 0 {
		return verdict{status: Present, evidence: []string{fmt.Sprintf("Tests reach all of %s.", counted(all, "component module"))}}
	}
	v := verdict{status: Missing, reach: float64(len(gaps)) / float64(all)}
	for i, gap := range gaps {
		at := source.Position{Line: gap.Line, Column: 1}
		v.places = append(v.places, finding.Finding{
			Message:  fmt.Sprintf("no test reaches `%s`, imported by %s", gap.Name, counted(gap.Importers, "module")),
			Location: finding.Location{File: gap.Path, Start: at, End: at},
		})
		if i < 3 {
			v.evidence = append(v.evidence, fmt.Sprintf("`%s` is imported by %s.", gap.Path, counted(gap.Importers, "module")))
		}
	}
	v.snippet = fmt.Sprintf("test('shows …', () => {\n  render(<%s />)\n  expect(screen.getByRole('…', { name: '…' })).toBeVisible()\n})", gaps[0].Name)
	return v.stating("No test reaches %d of %s.", len(gaps), counted(all, "component module"))
}
