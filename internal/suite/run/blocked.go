package run

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/locate"
)

// behindOneHook returns the attempts from one on that did not run, because one beforeAll failed.
func behindOneHook(p *part, from int) []*results.Attempt {
	var behind []*results.Attempt
	for i, first := from, &p.attempts[from]; i < len(p.attempts) && p.traits.FailsBehindHooks; i++ {
		next := &p.attempts[i]
		if next.Status != results.Failed || next.Phase != results.Setup || len(next.Titles) == 0 || next.Duration > 0 ||
			next.ID.File != first.ID.File || next.HookSuite != first.HookSuite || next.Failures[0].Text != first.Failures[0].Text {
			break
		}
		behind = append(behind, next)
	}
	return behind
}

// describeSuite reports the hook's suite as the failure, and its tests as blocked.
func (s *Session) describeSuite(p *part, behind []*results.Attempt) []*Test {
	suite := *behind[0]
	suite.ID.Name, suite.Titles, suite.Line = suite.HookSuite, nil, 0
	failed := s.describeAttempt(p, &suite)
	failed.attempts = behind
	tests := []*Test{failed}
	for _, attempt := range behind {
		test := s.describeAttempt(p, &results.Attempt{ID: attempt.ID, Line: attempt.Line, Status: results.Blocked})
		if _, declaration := s.index.Test(attempt.ID, attempt.Line); declaration.Inherits(model.Skip | model.Todo) {
			test.Status = results.Skipped
		}
		test.attempts, test.blockedBy = nil, failed
		tests = append(tests, test)
	}
	return tests
}

// absentTests returns the declared tests that a failure kept out of the report, or whose absence is itself the failure.
func (s *Session) absentTests(p *part) (absent []*Test) {
	if p.job == nil || p.empty {
		return nil
	}
	reported, unbuilt := map[testid.ID]bool{}, map[string]bool{}
	add := func(file, name string, line int) {
		if id := (testid.ID{File: file, Name: name}); !reported[id] {
			reported[id] = true
			absent = append(absent, &Test{File: file, Name: name, Tier: p.tier, Runner: p.runner, Status: results.Blocked, Line: line})
		}
	}
	cutFiles, seen := []string{}, map[string]bool{}
	for _, attempt := range p.attempts {
		method, _, _ := strings.Cut(attempt.ID.Name, " with data set ")
		reported[testid.ID{File: attempt.ID.File, Name: method}], seen[p.job.KeyOf(attempt)] = true, true
		unbuilt[attempt.ID.File] = attempt.Phase == results.Load
		if attempt.Unfinished && p.traits.Isolation != runner.PerPackage && !p.job.Uses(p.traits.Filters...) {
			cutFiles = append(cutFiles, attempt.ID.File)
		}
	}
	for _, absence := range p.absent {
		switch {
		case absence.Why != "" && !absence.Blocked, seen[absence.Key()]: // a rerun may have got to it
		case absence.Test == "":
			cutFiles = append(cutFiles, absence.File)
		case !unbuilt[path.Dir(absence.File)]:
			_, line := s.index.File(testid.ID{File: path.Dir(absence.File), Name: absence.Test})
			add(absence.File, absence.Test, line)
		}
	}
	for _, file := range cutFiles {
		for i, parsed := 0, s.index.Model(file); parsed != nil && i < len(parsed.Tests); i++ {
			add(file, locate.ReportedName(parsed.Tests[i]), lineOf(parsed.Tests[i]))
		}
	}
	return absent
}

var dependsOn = regexp.MustCompile(`(?:@depends\s+(?:clone\s+)?|\bDepends\w*\(\s*["'])(\w+)`)

// blockDependants finds the tests that PHPUnit skipped because one that they depend on did not pass.
func (s *Session) blockDependants(tests []*Test) {
	culprits := map[testid.ID]*Test{}
	for _, test := range tests {
		if test.Status == results.Skipped && len(culprits) > 0 && path.Ext(test.File) == ".php" {
			for line := test.Line; line > 0 && test.blockedBy == nil; line-- {
				code := strings.TrimSpace(s.index.Line(test.File, line))
				if line < test.Line && (code == "" || !strings.Contains("/*#", code[:1])) {
					break // above the test's comment and attributes
				}
				if match := dependsOn.FindStringSubmatch(code); match != nil {
					test.blockedBy = culprits[testid.ID{File: test.File, Name: match[1]}]
				}
			}
			if test.blockedBy != nil {
				test.Status = results.Blocked
			}
		}
		if test.Status == results.Failed || test.blockedBy != nil {
			method, _, _ := strings.Cut(test.Name, " with data set ")
			culprits[testid.ID{File: test.File, Name: method}] = cmp.Or(test.blockedBy, test)
		}
	}
}

// blame gives each blocked test the failure that most likely kept it from running: the last one
// of its file or package, else the part's first that lies outside a test's body.
func blame(tests []*Test, byPackage bool) {
	scope := func(test *Test) string {
		if byPackage {
			return path.Dir(test.File)
		}
		return test.File
	}
	var general *Test
	nearest := map[string]*Test{}
	for _, test := range tests {
		switch {
		case test.Status == results.Failed:
			nearest[scope(test)] = test
			if general == nil && (test.ofRunner || test.attempts[0].Phase != "") {
				general = test
			}
		case test.Status == results.Blocked && test.blockedBy == nil && !byPackage: // a paused test is listed before the crash
			test.blockedBy = cmp.Or(nearest[scope(test)], general)
		}
	}
	for _, test := range tests {
		if test.Status == results.Blocked {
			test.blockedBy = cmp.Or(test.blockedBy, nearest[scope(test)], general)
		}
	}
}
