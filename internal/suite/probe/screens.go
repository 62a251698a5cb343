package probe

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/runner"
	c "github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// screen runs many tests under some conditions. A failure is only a lead, since the conditions are
// combined and hold everywhere, and other screens run beside it.
type screen struct {
	batch      *batch
	conditions []c.Condition
	wants      func(*subject) bool // nil for all
	effort     time.Duration       // how long to repeat the tests for, within the process
	most       int                 // tests; 0 for all
}

// The delays. A busy machine stalls a process for as long as late; no wait that is meant to be safe is shorter than two of them.
const (
	late   = 250 * time.Millisecond
	brief  = 20 * time.Millisecond
	slight = 2 * time.Millisecond
)

// synchronises are the events between which goroutines can overtake each other.
var synchronises = []c.How{c.Go, c.Lock, c.Unlock, c.Channel, c.Signal}

// eventsOf returns what a test must cause for a condition to matter to it, or nothing if any test may be affected.
func eventsOf(how c.How) []c.How {
	switch {
	case how == c.Pause || how == c.Yield:
		return []c.How{c.Go, c.Timer}
	case how.Delays():
		return []c.How{how}
	case how.Kind() == c.Clock:
		return []c.How{c.Reading}
	case how == c.Low || how == c.High || how == c.Seed:
		return []c.How{c.Draw}
	}
	return nil
}

func (t *subject) feels(condition c.Condition) bool {
	events := eventsOf(condition.How)
	return events == nil || t.reaches(events...)
}

// screens builds a batch's list, without what its runner cannot do or none of its tests would feel.
type screens struct {
	batch *batch
	list  []screen
}

func (s *screens) add(conditions ...c.Condition) *screen {
	b := s.batch
	conditions = runner.Those(conditions, func(one c.Condition) bool {
		return b.lacks(one.How) == "" && slices.ContainsFunc(b.tests, func(t *subject) bool { return t.isOpen() && t.feels(one) })
	})
	if len(conditions) == 0 {
		return &screen{}
	}
	s.list = append(s.list, screen{batch: b, conditions: conditions, wants: func(t *subject) bool { return slices.ContainsFunc(conditions, t.feels) }})
	return &s.list[len(s.list)-1]
}

// addTogether adds conditions that mean something only as a whole. The first is the one that matters.
func (s *screens) addTogether(conditions ...c.Condition) {
	if added := s.add(conditions[0]); added.batch != nil && s.batch.lacks(conditions[1].How) == "" {
		added.conditions = conditions
	}
}

func (s *screens) addDelays() {
	if s.batch.lacks(c.Go) == "" {
		for _, how := range []c.How{c.Timer, c.Go, c.File, c.Net, c.Sleep} {
			s.add(c.Of(how, late))
		}
	} else { // with one thread, a stall after a timer cannot make up for late I/O
		s.add(c.Of(c.File, late), c.Of(c.Net, late), c.Of(c.Timer, late))
		s.add(c.Of(c.Work, late), c.Of(c.Sleep, late))
	}
}

// mayRace spares the packages without goroutines a build that is dear.
func (b *batch) mayRace() bool {
	return b.lacks(c.Race) == "" && slices.ContainsFunc(b.tests, func(t *subject) bool {
		return t.isOpen() && (b.blind != "" || t.reaches(c.Go, c.Timer, c.Lock, c.Channel))
	})
}

func (s *screens) addRace() *screen {
	if !s.batch.mayRace() {
		return &screen{}
	}
	return s.add(way(c.Race))
}

func way(how c.How) c.Condition { return c.Condition{How: how} }

func firstScreens(b *batch) []screen {
	s, days := screens{batch: b}, calendar{time.Now()}
	if len(b.all) > 1 && len(b.Trial.Tests) == 0 {
		s.add(way(c.Reverse), way(c.Twice)) // the repetition in which a test fails tells them apart
	} else {
		s.add(way(c.Twice))
	}
	s.add(way(c.Low), c.Of(c.Zone, "Pacific/Pago_Pago"), c.Of(c.Language, "de_DE"), c.Of(c.Map, 1))
	s.add(way(c.High), c.Of(c.Zone, "Pacific/Kiritimati"), c.Of(c.Language, "sv_SE"), c.Of(c.Map, 2))
	s.addDelays()
	s.add(days.yearsAhead())
	s.add(days.monthEnd())
	s.add(c.Of(c.Second, 1))
	s.add(days.lateEvening())
	s.add(c.Of(c.Pause, slight)).effort = 200 * time.Millisecond
	s.add(way(c.Yield)).effort = 200 * time.Millisecond
	return s.list
}

func secondScreens(b *batch) []screen {
	s, days := screens{batch: b}, calendar{time.Now()}
	s.add(c.Of(c.Seed, seed())).effort = 500 * time.Millisecond
	s.add(days.leapDay())
	s.add(days.newYear())
	for _, day := range days.changesOfTime() {
		s.addTogether(day, c.Of(c.Zone, zoneWithDST))
	}
	s.add(c.Of(c.Second, 2))
	s.add(c.Of(c.Midnight, 1))
	s.add(days.sunday())
	s.add(c.Of(c.Zone, "America/Los_Angeles"), c.Of(c.Language, "tr_TR"), c.Of(c.Map, 0))
	s.add(c.Of(c.Zone, "Asia/Kathmandu"), c.Of(c.Language, "en_GB"), c.Of(c.Map, 3))
	s.sweep(0)
	s.addRace()
	if len(b.Trial.Tests) > 0 { // only now do the tests run that were not chosen
		s.add(way(c.InFile))
		s.addTogether(way(c.Reverse), way(c.InFile))
	}
	return s.list
}

func deepScreens(b *batch, round int) []screen {
	s, days := screens{batch: b}, calendar{time.Now()}
	effort := time.Duration(round+1) * 200 * time.Millisecond
	s.add(c.Of(c.Pause, slight)).effort = effort
	s.add(way(c.Yield)).effort = effort
	s.sweep(round + 1)
	if round%6 == 1 { // a busy machine may have hidden a delay, by making the test as late
		s.addDelays()
	}
	if round%2 == 0 {
		s.add(c.Of(c.Seed, seed())).effort = effort
	} else if slices.ContainsFunc(b.tests, (*subject).isOpen) && round < 12 {
		s.list = append(s.list, screen{batch: b, effort: effort}) // plain repetition
	}
	if round < 8 && len(b.all) > 2 && b.lacks(c.With) == "" { // a test in between may undo what a polluter did
		half := screen{batch: b, conditions: []c.Condition{way(c.Alone)}, most: (len(b.tests) + 1) / 2}
		if round%2 == 1 && b.lacks(c.Reverse) == "" {
			half.conditions = []c.Condition{way(c.Reverse)}
		}
		s.list = append(s.list, half)
	}
	switch round {
	case 0:
		s.add(c.Of(c.Second, 3))
		s.add(c.Of(c.Zone, "UTC"), c.Of(c.Language, "en_US"))
	case 1:
		s.add(days.yearEnd())
		s.add(c.Of(c.Zone, "Australia/Sydney"), c.Of(c.Language, "ar_EG"))
	case 2, 6:
		s.addRace().effort = effort
	}
	return s.list
}

func seed() int { return rand.IntN(1_000_000) }

// sweep delays one place at a time, since delays at all places can cancel out. It goes on in each
// round where the last one stopped.
func (s *screens) sweep(round int) {
	const eachRound, testsEach = 40, 12
	var singles, longer []c.Condition
	known := map[string]bool{}
	for _, how := range []c.How{c.Unlock, c.Signal, c.Go, c.Timer, c.Lock, c.Channel, c.File, c.Net, c.Work} {
		for _, t := range s.batch.tests {
			for _, place := range t.placesOf(how) {
				single := c.Of(how, brief).At(place)
				if known[single.String()] || s.batch.lacks(how) != "" || !t.reaches(c.Go, c.Timer) || s.batch.lacks(c.Go) != "" && len(t.reach[how]) == 1 {
					continue
				}
				known[single.String()], singles = true, append(singles, single)
				if (how == c.Unlock || how == c.Signal || how == c.Go) && !t.isTestCode(place) {
					longer = append(longer, c.Of(how, late).At(place))
				}
			}
		}
	}
	count := eachRound
	if s.batch.Job.Traits().Isolation != runner.PerPackage { // a process is dear
		count = 2
	}
	singles = append(singles, longer...)
	for _, single := range singles[min(len(singles), round*count):min(len(singles), (round+1)*count)] {
		s.list = append(s.list, screen{batch: s.batch, conditions: []c.Condition{single}, most: testsEach,
			wants: func(t *subject) bool { return slices.Contains(t.reach[single.How], single.Places[0]) }})
	}
}

// screen runs one, and gives each test that failed a lead.
func (p *prober) screen(ctx context.Context, s screen) {
	tests := runner.Those(s.batch.tests, func(t *subject) bool { return t.isOpen() && (s.wants == nil || s.wants(t)) })
	if s.most > 0 && len(tests) > s.most {
		left := rand.Perm(len(tests))[:s.most]
		slices.Sort(left)
		for i, at := range left {
			tests[i] = tests[at]
		}
		tests = tests[:s.most]
	}
	// A crash ends the process, and the tests after it have not run.
	for try := 0; try < 3 && len(tests) > 0; try++ {
		a := p.armOf(s, tests)
		seen := p.run(ctx, a)
		left := runner.Those(tests, func(t *subject) bool { return !seen.of[t.ID.Key()].ran() })
		if !p.note(s, a, seen) || c.Has(s.conditions, c.Reverse, c.Alone, c.InFile) {
			break
		}
		tests = left
	}
}

func (p *prober) armOf(s screen, tests []*subject) arm {
	b := s.batch
	a := arm{batch: b, tests: tests, conditions: s.conditions}
	switch {
	case c.Has(s.conditions, c.InFile):
		a.files, a.limit = runner.Distinct(tests, func(t *subject) string { return t.ID.File }), p.Budget/5
	case b.whole && (len(tests) == len(b.tests) || s.most == 0 && c.Has(s.conditions, c.Reverse)):
		a.files, a.tests = b.files, b.tests // a test with a trigger can still pollute another
	default:
		for _, t := range tests {
			a.named = append(a.named, t.Attempt)
		}
	}
	if c.Has(s.conditions, c.Twice) {
		a.repeat = 2
	}
	if s.effort > 0 && b.lacks(c.Twice) == "" {
		most, once := 2000, time.Duration(0)
		for _, t := range tests {
			if once += t.duration + 500*time.Microsecond; t.reaches(c.Connect) {
				most = 10 // each connection keeps a port of the machine busy for a minute
			}
		}
		if c.Has(s.conditions, c.Pause) {
			once += time.Duration(len(tests)) * 5 * slight
		}
		a.repeat = max(1, min(most, int(s.effort/once)))
	}
	return a
}

// note reports whether a test failed.
func (p *prober) note(s screen, a arm, seen *result) (failed bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if c.Has(s.conditions, c.InFile) && !c.Has(s.conditions, c.Reverse) {
		s.batch.all = runner.Those(seen.order, func(root results.Attempt) bool { return seen.of[root.ID.Key()].ran() })
	}
	if c.Has(s.conditions, c.Zone) {
		s.batch.second = seen
	}
	for _, t := range a.tests {
		r := seen.of[t.ID.Key()]
		if !r.ran() {
			continue
		}
		for _, one := range s.conditions {
			t.tried[one.How.Kind()] = t.tried[one.How.Kind()] || t.feels(one)
		}
		if r.failure == nil {
			continue
		}
		failed = true
		if t.isOpen() && (isRace(r.failure) || !c.Has(s.conditions, c.Race)) {
			t.leads = append(t.leads, lead{conditions: s.conditions, failure: r.failure, repeat: a.repeat, round: r.round, beside: a.named})
		}
	}
	return failed
}
