package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/suite/debt"
	"github.com/testvet/testvet/internal/suite/history"
)

// scope is equal for runs whose coverage can be compared.
func (s *Session) scope() string {
	var tiers []string
	for _, p := range s.parts {
		tiers = append(tiers, string(p.tier))
	}
	slices.Sort(tiers)
	if s.result.Changed.Narrows() {
		tiers = append(tiers, "changed at "+s.result.Started.String())
	}
	return fmt.Sprintf("%s %q %s %s", slices.Compact(tiers), s.Paths, s.secrets.MaskCommand(fmt.Sprintf("%q", s.Args)), s.Shard)
}

// recordHistory keeps one outcome a test. A failure that a fix or a recovery cured was the
// environment's, and is left out: beside the pass it would read as flakiness.
func (s *Session) recordHistory(code history.Code) {
	record := &history.Run{Started: s.result.Started, Code: code, Scope: s.scope()}
	for _, p := range s.parts {
		record.Tests = append(record.Tests, p.outcomes()...)
	}
	if len(record.Tests) == 0 && s.result.Mutation == nil {
		return
	}
	unfinished := slices.ContainsFunc(s.result.Tiers, func(tier *TierResult) bool { return tier.unfinished })
	if measured := s.result.Coverage; measured != nil && measured.Lines != nil && !unfinished {
		record.Coverage = &measured.Totals
	}
	if s.result.Mutation != nil {
		record.Mutation = s.result.Mutation.Score
	}
	s.secrets.Apply(record)
	if err := history.Open(s.Root).Record(record); err != nil {
		s.notice(history.Folder, "the run was not recorded: %v", err)
	}
}

func (p *part) outcomes() []history.Test {
	var report results.Report
	var environment []bool
	for _, test := range p.tests {
		for _, attempt := range test.attempts {
			report.Attempts = append(report.Attempts, *attempt)
			environment = append(environment, len(attempt.Failures)+len(attempt.Retries) > 0 && test.Classification != nil && test.Classification.Type == classify.BadEnvironment)
		}
	}
	outcomes := history.Tests(&report, func(*results.Attempt) bool { return false })
	for i := range outcomes {
		outcomes[i].Environment = environment[i]
	}
	return outcomes
}

// recordDebt notes the features that a failed prerequisite kept from being tested.
func (s *Session) recordDebt(ctx context.Context) {
	causeOf := map[*Test]*Cause{}
	for _, cause := range s.result.Causes {
		for _, test := range cause.Failures {
			if test.Classification.Blocker != "" {
				causeOf[test] = cause
			}
		}
	}
	if len(causeOf) == 0 {
		return
	}
	err := debt.Update(ctx, s.DebtFile, s.result.Started, func(file *debt.File) error {
		known, first := map[*Cause]*debt.Blocker{}, map[string]debt.Sighting{}
		for _, test := range s.result.Tests {
			culprit := cmp.Or(test.blockedBy, test)
			if causeOf[culprit] == nil || test.Status == results.Skipped || s.standsForOthers(test) {
				continue
			}
			seen := s.sighting(test, culprit)
			if earlier, repeated := first[seen.Prerequisite]; repeated { // the blocker's id tells of the first error
				seen.Type, seen.Error = earlier.Type, earlier.Error
			}
			first[seen.Prerequisite] = seen
			if blocker, wasKnown := file.Block(seen, s.result.Started); wasKnown {
				known[causeOf[culprit]] = blocker
			}
		}
		for cause, blocker := range known {
			cause.Known = blocker.Known()
		}
		return nil
	})
	if err != nil {
		s.notice(".", "the blockers were not recorded: %v", err)
	}
}

// standsForOthers reports whether a failure is a suite's, a package's or a setup project's,
// and so no feature of its own.
func (s *Session) standsForOthers(test *Test) bool {
	if test.Status != results.Failed || !test.ofRunner && test.attempts[0].Phase == "" {
		return false
	}
	isOwnTest := len(test.attempts) == 1 && test.attempts[0].ID.Name == test.Name && test.Name != ""
	return slices.ContainsFunc(s.result.Tests, func(other *Test) bool {
		return other.blockedBy == test && (!isOwnTest || other.File != test.File)
	})
}

func (s *Session) sighting(test, culprit *Test) debt.Sighting {
	verdict := culprit.Classification
	seen := debt.Sighting{
		Prerequisite: verdict.Blocker, Kind: "failure", Type: debt.Application, Error: verdict.Error,
		Test: debt.Test{File: test.File, Name: test.Name},
	}
	if test.File == culprit.File {
		seen.Story, seen.Feature = verdict.Story, verdict.Feature
	}
	if verdict.Type == classify.BadEnvironment {
		seen.Type, seen.Kind = debt.Environment, "unavailable"
	} else if verdict.Diagnosis == classify.TimeoutOrAsync || strings.Contains(culprit.Message, "Timeout:") {
		seen.Kind = "timeout"
	}
	if own := verdict.ExistingTest; own != nil {
		seen.OwnTest = &debt.Test{File: own.File, Name: own.Name}
	} else if test.File != culprit.File && culprit.Name != "" {
		seen.OwnTest = &debt.Test{File: culprit.File, Name: culprit.Name} // a setup project
	}
	s.secrets.Apply(&seen)
	return seen
}
