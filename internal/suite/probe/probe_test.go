package probe

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	c "github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/flaky"
)

func failedAt(line int) *results.Attempt {
	return &results.Attempt{Failures: []results.Failure{{Stack: []results.Frame{{File: "a.js", Line: line}}}}}
}

func TestWhatIsConclusive(t *testing.T) {
	zone, timer := c.Of(c.Zone, "UTC"), c.Of(c.Timer, late)
	for name, row := range map[string]struct {
		trigger       c.Condition
		screened      *results.Attempt
		with, without [2]int
		want          bool
	}{
		"one failure":                      {zone, nil, [2]int{1, 1}, [2]int{0, 5}, false},
		"the same one as in the screen":    {zone, failedAt(1), [2]int{1, 1}, [2]int{0, 1}, true},
		"another one than in the screen":   {zone, failedAt(2), [2]int{1, 1}, [2]int{0, 1}, false},
		"no control":                       {zone, failedAt(1), [2]int{3, 3}, [2]int{0, 0}, false},
		"it fails anyway":                  {zone, nil, [2]int{9, 9}, [2]int{9, 9}, false},
		"load could have done that twice":  {timer, failedAt(1), [2]int{1, 1}, [2]int{0, 1}, false},
		"a delay, three times":             {timer, failedAt(1), [2]int{2, 2}, [2]int{0, 1}, true},
		"rare, and as rare as chance":      {timer, nil, [2]int{3, 50}, [2]int{0, 50}, false},
		"rare, and never without":          {timer, nil, [2]int{6, 50}, [2]int{0, 50}, true},
		"about as often without":           {timer, nil, [2]int{12, 30}, [2]int{8, 30}, false},
		"far more often than it does else": {timer, nil, [2]int{28, 30}, [2]int{3, 30}, true},
	} {
		pr := &proof{
			conditions: []c.Condition{row.trigger}, screened: row.screened,
			with:    &tally{Rate: flaky.Rate{Failed: row.with[0], Runs: row.with[1]}, failure: failedAt(1)},
			without: &tally{Rate: flaky.Rate{Failed: row.without[0], Runs: row.without[1]}},
		}
		if got := pr.isConclusive(&subject{cleanRuns: 1}); got != row.want {
			t.Errorf("%s: conclusive is %v", name, got)
		}
	}
}

func TestChanceIsFishersTest(t *testing.T) {
	if got := chance(flaky.Rate{Failed: 3, Runs: 4}, flaky.Rate{Failed: 1, Runs: 4}); math.Abs(got-17.0/70) > 1e-9 {
		t.Errorf("got %v, want 17/70", got)
	}
}

func TestReduceStopsWhereBothHalvesAreNeeded(t *testing.T) {
	all := []int{0, 1, 2, 3, 4, 5, 6, 7}
	if got := reduce(all, func(some []int) bool { return slices.Contains(some, 5) }); !slices.Equal(got, []int{5}) {
		t.Errorf("got %v for one cause", got)
	}
	if got := reduce(all, func(some []int) bool { return slices.Contains(some, 5) && slices.Contains(some, 6) }); !slices.Equal(got, all[4:]) {
		t.Errorf("got %v for two", got)
	}
}

func TestDatesLieAheadAndAreExplained(t *testing.T) {
	for now := time.Date(2027, 1, 1, 23, 0, 0, 0, time.UTC); now.Year() < 2029; now = now.AddDate(0, 0, 17) {
		days := calendar{now}
		for want, date := range map[string]c.Condition{
			"years ahead": days.yearsAhead(), "end of a month": days.monthEnd(), "before midnight": days.lateEvening(), "leap day": days.leapDay(),
			"start of a year": days.newYear(), "Sunday": days.sunday(), "Wednesday": days.ordinary(), "daylight": days.changesOfTime()[2],
		} {
			start, err := time.Parse(time.RFC3339, date.Amount)
			if got := days.occasion(start); err != nil || !start.After(now) || !strings.Contains(got, want) {
				t.Errorf("on %v, %s is %q, want a word of %s (%v)", now, date.Amount, got, want, err)
			}
		}
	}
}

func TestATriggerFollowsItsLine(t *testing.T) {
	test := &subject{reach: map[c.How][]string{c.Go: {"cache.go:44", "pool.go:41"}}}
	forms := test.relocate([]c.Condition{c.Of(c.Go, slight).At("cache.go:41")})
	if len(forms) != 2 || spell(forms[1]) != "schedule=go 2ms at cache.go:44" {
		t.Errorf("got %v", forms)
	}
}
