package run

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/suite/history"
	"github.com/testvet/testvet/internal/suite/locate"
	"github.com/testvet/testvet/internal/workspace"
)

// lint finds what is wrong in the source of test files, and counts their tests.
func (s *Session) lint(ctx context.Context, files []string) {
	s.declared, s.findings, s.result.Lint = map[string]int{}, map[string][]finding.Finding{}, finding.Report{}
	if files = slices.DeleteFunc(files, func(file string) bool { return s.index.Source(file) == nil }); len(files) == 0 {
		return
	}
	linted, err := s.runLinter(ctx, files)
	if err != nil {
		s.notice(".", "the tests were not linted: %v", err)
		return
	}
	s.result.Lint = linted.Report
	s.secrets.Apply(&s.result.Lint)
	for _, found := range s.result.Lint.Findings {
		s.findings[found.Location.File] = append(s.findings[found.Location.File], found)
	}
	for _, file := range linted.Files {
		s.declared[file.Path] = file.Tests
	}
}

func (s *Session) runLinter(ctx context.Context, files []string) (*lint.Result, error) {
	baseline, err := lint.LoadBaseline(s.Root, s.Config)
	if err != nil {
		return nil, err
	}
	linter, err := lint.New(lint.Options{Root: s.Root, Config: s.Config, Baseline: baseline, Cache: s.LintCache})
	if err != nil {
		return nil, err
	}
	return linter.Run(ctx, files...)
}

// reread forgets what was read of the project, after a fix has changed it.
func (s *Session) reread(ctx context.Context) {
	s.tree, _ = workspace.ReadTree(ctx, s.Root)
	s.index = locate.New(s.Root)
	s.lint(ctx, filesOf(s.jobs))
}

// conclude draws together the parts, and records the run.
func (s *Session) conclude(ctx context.Context, code history.Code) {
	result := s.result
	result.Commit, result.Dirty = code.Commit, code.Dirty
	result.Tests = testsOf(s.parts)
	result.Summary = count(result.Tests)
	for _, tier := range runner.Tiers() {
		result.Causes = append(result.Causes, groupCauses(testsOf(s.partsOf(tier)))...)
	}
	s.findExistingTests()
	s.consultHistory(ctx)
	s.findOwners()
	s.advise()
	s.measureCoverage()
	result.Status = s.status()
	s.recordDebt(ctx)
	s.recordHistory(code)
	s.recordTimings()
	result.DurationMS = time.Since(result.Started).Milliseconds()
	s.secrets.Apply(result)
}

func (s *Session) status() Status {
	has := func(statuses ...Status) bool {
		return slices.ContainsFunc(s.result.Tiers, func(tier *TierResult) bool { return slices.Contains(statuses, tier.Status) })
	}
	switch {
	case has(Fail) || s.result.Coverage != nil && len(s.result.Coverage.Missed) > 0:
		return Fail
	case has(Incomplete, NotRun):
		return Incomplete
	case has(Pass):
		return Pass
	case has(Delegated):
		return Delegated
	case s.result.Changed.Narrows() || s.result.Changed != nil && len(s.parts) == 0 && s.Shard.Count > 1:
		return Pass
	}
	return Incomplete
}

// groupCauses returns the causes of one tier's failures, those with the most tests first.
func groupCauses(tests []*Test) []*Cause {
	var causes []*Cause
	byKey := map[string]*Cause{}
	for _, test := range failed(tests) {
		cause := byKey[test.Classification.Cause]
		if cause == nil {
			cause = &Cause{Tier: test.Tier, Type: test.Classification.Type}
			causes, byKey[test.Classification.Cause] = append(causes, cause), cause
		}
		cause.Failures = append(cause.Failures, test)
		cause.Tests = append(cause.Tests, classify.TestName{File: test.File, Name: test.Name})
	}
	for _, test := range tests {
		if test.Status == results.Blocked && test.blockedBy != nil {
			byKey[test.blockedBy.Classification.Cause].Blocked++
		}
	}
	for _, cause := range causes {
		cause.Message = cause.describe()
	}
	slices.SortStableFunc(causes, func(a, b *Cause) int { return len(b.Tests) + b.Blocked - len(a.Tests) - a.Blocked })
	return causes
}

// findExistingTests looks for a test of each failed prerequisite: among those that ran,
// then in the files that were not chosen.
func (s *Session) findExistingTests() {
	found := map[string]*classify.TestName{}
	for _, test := range failed(s.result.Tests) {
		verdict := test.Classification
		if verdict.Type != classify.Prerequisite {
			continue
		}
		if _, known := found[verdict.Blocker]; !known {
			found[verdict.Blocker] = s.existingTest(verdict.Blocker)
		}
		if verdict.ExistingTest = found[verdict.Blocker]; verdict.ExistingTest != nil {
			verdict.SuggestedFix.Action += fmt.Sprintf("; \"%s\" in %s tests that step", verdict.ExistingTest.Name, verdict.ExistingTest.File)
		}
	}
}

func (s *Session) existingTest(blocker string) *classify.TestName {
	var best *classify.TestName
	bestScore := 0
	var files []string
	blocked := map[string][]int{}
	for _, test := range s.result.Tests {
		if classify.MayCover(blocker, classify.TestName{File: test.File, Name: test.Name}) {
			files = append(files, test.File)
		}
		if test.Classification != nil && test.Classification.Blocker == blocker && len(test.attempts) > 0 {
			blocked[test.File] = append(blocked[test.File], test.attempts[0].Line)
		}
	}
	for _, job := range s.planned {
		files = append(files, slices.DeleteFunc(job.AllFiles(), func(file string) bool { return !classify.MayCover(blocker, classify.TestName{File: file}) })...)
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		parsed := s.index.Model(file)
		for i := 0; parsed != nil && i < len(parsed.Tests); i++ {
			declaration := parsed.Tests[i]
			name := classify.TestName{File: file, Name: locate.ReportedName(declaration)}
			if !classify.MayCover(blocker, name) || slices.Contains(blocked[file], lineOf(declaration)) {
				continue
			}
			if score := classify.Coverage(blocker, declaration); score > bestScore {
				best, bestScore = &name, score
			}
		}
	}
	return best
}

// advise adds what would keep failures from coming back.
func (s *Session) advise() {
	for _, cause := range s.result.Causes {
		if kind := cause.Failures[0].Classification.Kind; kind != "" && s.recoveryCommand(kind) == "" {
			s.suggest("set run.recovery.%s in the config to a command that cures it; testvet then runs it once and retries", kind)
		}
	}
	const many = 3
	for _, p := range s.parts {
		if p.traits.SharesLogin == "" || strings.Contains(s.tree.Text(p.home), p.traits.SharesLogin) {
			continue
		}
		logins := 0
		for i, test := range p.tests {
			if i > 0 && test.File == p.tests[i-1].File || s.index.Model(test.File) == nil || strings.Contains(s.tree.Text(test.File), p.traits.SharesLogin) {
				continue
			}
			for _, declaration := range s.index.Model(test.File).Tests {
				if classify.RepeatsLogin(declaration) {
					logins++
				}
			}
		}
		if logins >= many {
			s.suggest("%d tests each repeat a login; %s", logins, p.traits.LoginAdvice)
		}
	}
}
