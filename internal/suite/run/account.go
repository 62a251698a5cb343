package run

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
)

// tellAbsent shows the planned files that are rightly in no report. The others are blocked tests, or errors.
func (s *Session) tellAbsent(job *runner.Job, absent []trial.Absence) {
	const shown = 5
	byReason := map[string][]runner.Member{}
	for _, absence := range absent {
		if absence.Why != "" && (!absence.Blocked || absence.Test == "" && s.declared[absence.File] == 0) {
			byReason[absence.Why] = append(byReason[absence.Why], absence.Member)
		}
	}
	for _, why := range slices.Sorted(maps.Keys(byReason)) {
		names := runner.Distinct(byReason[why], func(m runner.Member) string { return strings.TrimSuffix(m.File+": "+m.Test, ": ") })
		list := strings.Join(names[:min(shown, len(names))], ", ")
		if len(names) > shown {
			list += ", ..."
		}
		s.notice(job.Config, "%s: %d planned and in no report (%s): %s", label(job), len(names), why, list)
	}
}

// excuseEmptyParts accepts a job that executed no test if another did, and if a filter or a shard explains
// that, or its runner was content and the user did not ask for just its tier.
func (s *Session) excuseEmptyParts() {
	othersRan := slices.ContainsFunc(s.parts, func(p *part) bool { return !p.empty })
	for _, p := range s.parts {
		isExplained := len(s.Args) > 0 || s.Shard.Count > 1 || p.exitCode == 0 && (!s.named || len(s.partsOf(p.tier)) > 1)
		reachesOnlySkips := s.result.Changed.Narrows() && p.exitCode == 0 && len(p.attempts) > 0
		if !p.empty || len(p.errors) == 0 || !reachesOnlySkips && (!othersRan || !isExplained) {
			continue
		}
		s.notice(p.home, "%s: %s", label(p.job), p.errors[0].Message)
		p.errors = nil
		s.result.Cycles[0].Ran--
		s.result.Cycles[0].Failed--
		s.reconsider(p)
	}
}

// finishScripts runs what the project's scripts do after their tests. If that fails, so does the run.
func (s *Session) finishScripts(ctx context.Context) {
	passed := func(job *runner.Job) bool {
		return !slices.ContainsFunc(s.parts, func(p *part) bool { return p.job == job && len(failed(p.tests)) > 0 })
	}
	var started []*runner.Job
	for _, p := range s.parts {
		started = append(started, p.job)
	}
	if s.Timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, max(s.Timeout, runner.ScriptLimit))
		defer cancel()
	}
	for _, fault := range runner.Finish(ctx, started, passed) {
		p := s.parts[slices.Index(started, fault.Job)]
		p.errors, p.empty = append(p.errors, results.Failure{Message: fault.Message, Text: fault.Message}), false
		s.reconsider(p)
	}
}

// reconsider gives a part's tier its status anew.
func (s *Session) reconsider(p *part) {
	s.describe(p)
	for _, outcome := range s.result.Tiers {
		if outcome.Tier == p.tier {
			next := s.tally(p.tier)
			next.DurationMS = outcome.DurationMS
			*outcome = *next
		}
	}
}
