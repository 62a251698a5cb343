package run

import (
	"maps"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/timings"
)

// timings sums the tests of each unit. One that failed to load, or was cut short, tells nothing.
func (p *part) timings() timings.Table {
	micros, spoilt := timings.Table{}, map[string]bool{}
	for _, attempt := range p.attempts {
		unit := attempt.ID.File
		if p.job != nil && !p.job.Divisible() {
			unit = p.job.Units()[0]
		}
		spoilt[unit] = spoilt[unit] || attempt.Phase == results.Load || crashed(attempt) || p.cutShort
		if p.traits.Isolation != runner.PerPackage || !strings.Contains(attempt.ID.Name, "/") { // a function's time has its subtests'
			micros[unit] += attempt.Duration.Microseconds()
		}
	}
	sums := timings.Table{}
	for unit, took := range micros {
		if !spoilt[unit] && unit != "" {
			sums[unit] = took / 1000
		}
	}
	return sums
}

// recordTimings renews the file, except in a shard: the others may not have read it yet.
func (s *Session) recordTimings() {
	if s.Timings == "" || s.Shard.Count > 1 {
		return
	}
	var samples []timings.Sample
	for _, record := range s.records {
		for _, job := range record.Jobs {
			samples = append(samples, timings.Sample{Runner: job.Tool, Wall: job.Wall, Tests: job.Timings})
		}
	}
	for _, p := range runner.Those(s.parts, func(p *part) bool { return p.saved == nil }) {
		samples = append(samples, timings.Sample{Runner: p.home, Wall: p.took.Milliseconds(), Tests: p.timings()})
	}
	fresh := timings.Measure(samples)
	maps.DeleteFunc(s.timings, func(unit string, _ int64) bool { return !s.tree.Exists(unit) && !strings.Contains(unit, " ") })
	maps.Copy(s.timings, fresh)
	if err := s.timings.Save(s.Timings); err != nil {
		s.notice(s.shown(s.Timings), "the timings were not saved: %v", err)
	}
}
