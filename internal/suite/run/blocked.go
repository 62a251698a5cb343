package run

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// behindOneHook returns the attempts from one on that Vitest did not run, because one beforeAll failed.
func behindOneHook(p *part, from int) []*results.Attempt {
	var behind []*results.Attempt
	for i, first := from, &p.attempts[from]; i < len(p.attempts) && p.runner == runner.Vitest; i++ {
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

// absentTests returns the declared tests that a failure kept out of the report.
func (s *Session) absentTests(p *part) []*Test {
	if p.job == nil || p.job.Shard.Count > 0 || p.empty || slices.ContainsFunc(s.Args, isFilter) {
		return nil
	}
	if p.runner == runner.Go {
		return s.absentGoTests(p)
	}
	if !p.cutShort && slices.ContainsFunc(p.tests, func(test *Test) bool { return test.Name != "" }) {
		return nil
	}
	if p.runner != runner.Playwright && p.job.Stack != "php" && !p.cutShort {
		return nil // elsewhere a file that does not load stops no other
	}
	whole, reported := map[string]bool{}, map[testid.ID]bool{}
	for _, test := range p.tests {
		method, _, _ := strings.Cut(test.Name, " with data set ")
		reported[testid.ID{File: test.File, Name: method}] = true
		whole[test.File] = len(test.attempts) == 0 || !test.attempts[0].Unfinished // by the file's last test
	}
	var absent []*Test
	for _, file := range p.job.Files {
		if whole[file] || s.index.Model(file) == nil {
			continue
		}
		for _, declaration := range s.index.Model(file).Tests {
			if reported[testid.ID{File: file, Name: reportedName(declaration)}] {
				continue
			}
			absent = append(absent, &Test{
				File: file, Name: reportedName(declaration), Tier: p.tier, Runner: p.runner, Status: results.Blocked, Line: lineOf(declaration),
			})
		}
	}
	return absent
}

// isFilter reports whether a runner's argument may keep tests out of its report.
func isFilter(argument string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(argument, "-"), "=")
	return slices.Contains([]string{"run", "skip", "g", "grep", "filter", "group", "t", "testNamePattern"}, name)
}

// absentGoTests looks in the packages that built and failed: a panic, a timeout or TestMain ends the binary.
func (s *Session) absentGoTests(p *part) []*Test {
	reported, ended := map[testid.ID]bool{}, map[string]bool{}
	for _, attempt := range p.attempts {
		function, _, _ := strings.Cut(attempt.ID.Name, "/")
		reported[testid.ID{File: attempt.ID.File, Name: function}] = true
		if attempt.Status == results.Failed {
			ended[attempt.ID.File] = attempt.Phase != results.Load
		}
	}
	var absent []*Test
	for file, name := range p.job.Functions() {
		id := testid.ID{File: path.Dir(file), Name: name}
		if stopped, failed := ended[id.File]; (stopped || p.cutShort && !failed) && !reported[id] && !strings.HasPrefix(name, "Example") {
			_, line := s.index.File(id)
			absent = append(absent, &Test{File: file, Name: name, Tier: p.tier, Runner: p.runner, Status: results.Blocked, Line: line})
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
// of its file or Go package, else the part's first that lies outside a test's body.
func blame(tests []*Test) {
	scope := func(test *Test) string {
		if test.Runner == runner.Go {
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
		case test.Status == results.Blocked && test.blockedBy == nil && test.Runner != runner.Go: // a paused test is listed before the crash
			test.blockedBy = cmp.Or(nearest[scope(test)], general)
		}
	}
	for _, test := range tests {
		if test.Status == results.Blocked {
			test.blockedBy = cmp.Or(test.blockedBy, nearest[scope(test)], general)
		}
	}
}
