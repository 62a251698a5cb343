package prove

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/lint/fix"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Result is what was proven, and what is left.
type Result struct {
	Root    string
	Report  finding.Report // lint's
	Runs    int
	Files   []fix.Result // to be saved
	Changes []Change
	Left    []Left
	// Before and After are how long the changed tests take, summed.
	Before, After time.Duration
	// Trouble says why a runner could not start, so that its findings were not tried.
	Trouble string
}

// Change is one that has passed its proof.
type Change struct {
	Title         string
	Findings      []finding.Finding
	Proof         []string
	Before, After time.Duration // of its tests, with their other changes
}

// Left is a finding that is not fixed.
type Left struct {
	finding.Finding
	Reason string
	Tried  bool // there is a rewrite for its kind
}

// Fixed counts the findings that the changes fix.
func (r *Result) Fixed() (count int) {
	for _, c := range r.Changes {
		count += len(c.Findings)
	}
	return count
}

func (r *Result) add(p *prover) {
	r.Trouble = cmp.Or(r.Trouble, p.trouble)
	var tests []results.Attempt
	for _, c := range changesOf(p.files, proven) {
		done := Change{Title: c.Title, Proof: p.proofOf(c), Before: p.timeBefore(c.tests), After: p.timeAfter(c.tests)}
		for _, found := range slices.Concat(c.Findings, c.Also) {
			done.Findings = append(done.Findings, *found)
		}
		r.Changes, tests = append(r.Changes, done), append(tests, c.tests...)
	}
	r.Before, r.After = r.Before+p.timeBefore(tests), r.After+p.timeAfter(tests)
}

func keysOf(tests []results.Attempt) []string {
	return runner.Distinct(outermost(tests), func(test results.Attempt) string { return test.ID.Key() })
}

func (p *prover) timeBefore(tests []results.Attempt) (sum time.Duration) {
	for _, key := range keysOf(tests) {
		sum += p.before[key]
	}
	return sum
}

// timeAfter takes the median of each test's last runs, which are those of its final text.
func (p *prover) timeAfter(tests []results.Attempt) (sum time.Duration) {
	for _, key := range keysOf(tests) {
		if all := p.after[key]; len(all) > 0 {
			last := slices.Sorted(slices.Values(all[max(0, len(all)-p.Runs):]))
			sum += last[len(last)/2]
		}
	}
	return sum
}

func (p *prover) proofOf(c *change) []string {
	others := runner.Those(p.tests, func(test results.Attempt) bool {
		return test.ID.File == c.file.unit && p.unstable[test.ID.Key()] == "" && !c.touches(test)
	})
	proof := []string{fmt.Sprintf("passed before, and %d of %[1]d times after", p.Runs)}
	add := func(wanted bool, line string) {
		if wanted {
			proof = append(proof, line)
		}
	}
	add(len(others) > 0, "nothing broke among "+report.Count(len(others), "other test")+" in "+runner.FolderName(c.file.unit))
	add(c.assertions > 0, "runs the same "+report.Count(c.assertions, "assertion"))
	add(c.evidence != "", c.evidence)
	add(len(c.triggers) > 0, "no longer fails under "+strings.Join(c.triggers, "; "))
	add(c.file.typeCheck != "", "no new error from "+c.file.typeCheck)
	add(c.file.formatter.name != "", "still clean under "+c.file.formatter.name)
	return proof
}

func (r *Result) collect(files []*file, linted []*lint.FileResult) {
	byPath := map[string]*file{}
	for _, f := range files {
		if byPath[f.Path()] = f; len(changesOf([]*file{f}, proven)) > 0 {
			r.Files = append(r.Files, fix.Result{Before: f.Source, After: f.after})
		}
	}
	for _, one := range linted {
		for i := range one.Findings {
			if left, isLeft := whyLeft(byPath[one.Path], &one.Findings[i]); isLeft {
				r.Left = append(r.Left, left)
			}
		}
	}
	slices.SortStableFunc(r.Changes, func(a, b Change) int {
		first, second := a.Findings[0].Location, b.Findings[0].Location
		return cmp.Or(cmp.Compare(first.File, second.File), cmp.Compare(first.Span.Lo, second.Span.Lo))
	})
}

func whyLeft(f *file, found *finding.Finding) (left Left, isLeft bool) {
	left = Left{Finding: *found, Reason: "there is no rewrite for it"}
	if left.Fix = nil; f == nil {
		return left, true
	}
	own := runner.Those(f.changes, func(c *change) bool { return c.fixes(found) })
	reasons := f.Refusals[found]
	switch {
	case slices.ContainsFunc(own, func(c *change) bool { return c.state == proven }):
		return left, false
	case slices.ContainsFunc(own, func(c *change) bool { return c.state == open && slices.Contains(c.Findings, found) }):
		reasons = append(slices.Clone(reasons), "its change overlaps another; save this one, and run again")
	}
	if len(reasons) > 0 {
		left.Reason, left.Tried = strings.Join(reasons, "; "), true
	}
	return left, true
}
