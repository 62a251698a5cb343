package outcome

import (
	"cmp"
	"slices"

	"github.com/testvet/testvet/internal/batch/cases"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

// Report is 5_report_raw.json. Before the cases have run, it has the problems and no results.
type Report struct {
	Version      int              `json:"version"`
	Title        string           `json:"title"`
	Spec         string           `json:"spec"`
	Folder       string           `json:"folder"`
	Phase        int              `json:"phase"` // the last that is done
	Seed         uint64           `json:"seed"`
	Language     wording.Language `json:"language"`
	Seconds      float64          `json:"seconds"`
	JobSeconds   float64          `json:"job_seconds"` // summed over all runs
	Totals       Totals           `json:"totals"`
	Levels       [3]Totals        `json:"levels"`
	Problems     []Problem        `json:"problems"`
	Failures     []Group          `json:"failures"`
	Requirements []Coverage       `json:"requirements"`
	Cases        []*Result        `json:"cases"`
}

// Totals counts cases. PassRate is the percentage of those that passed or failed, or nil without any.
type Totals struct {
	Cases    int      `json:"cases"`
	Passed   int      `json:"passed"`
	Failed   int      `json:"failed"`
	Skipped  int      `json:"skipped"`
	PassRate *float64 `json:"pass_rate"`
}

// Count adds a case.
func (t *Totals) Count(status Status) {
	switch t.Cases++; status {
	case Pass:
		t.Passed++
	case Fail:
		t.Failed++
	default:
		t.Skipped++
	}
	if decided := t.Passed + t.Failed; decided > 0 {
		t.PassRate = new(float64(t.Passed*1000/decided) / 10) // rounded down, so that 100 means all
	}
}

// Status is what the cases say together.
func (t *Totals) Status() Status {
	switch {
	case t.Failed > 0:
		return Fail
	case t.Passed > 0:
		return Pass
	}
	return Skip
}

// Problem is a flaw in the specification.
type Problem struct {
	Kind    spec.ProblemKind `json:"kind"`
	Line    int              `json:"line"`
	Message string           `json:"message"`
}

// Group is the failures with the same likely cause.
type Group struct {
	Cause          Cause            `json:"cause"`
	Summary        string           `json:"summary"`
	Requirement    spec.Requirement `json:"requirement"`
	Recommendation string           `json:"recommendation"`
	Cases          []string         `json:"cases"`
	Example        *Result          `json:"-"`
}

// Coverage is the cases of one requirement.
type Coverage struct {
	spec.Requirement
	Cases  []string `json:"cases"`
	Totals Totals   `json:"totals"`
	Broken bool     `json:"broken"` // a failure points at it
}

// NewReport draws the totals. Results is nil before the cases have run.
func NewReport(plan *cases.Plan, results *Results) *Report {
	r := &Report{
		Version: Version, Title: plan.Spec.Title, Seed: plan.Data.Seed, Language: plan.Language,
		Problems: []Problem{}, Failures: []Group{}, Cases: []*Result{},
	}
	for _, problem := range plan.Problems {
		r.Problems = append(r.Problems, Problem{problem.Kind, problem.Line, plan.Language.Of(problem.Text)})
	}
	if results != nil {
		r.Seconds, r.Cases = results.Seconds, results.Cases
	}
	for _, result := range r.Cases {
		r.Totals.Count(result.Status)
		r.Levels[result.Level-1].Count(result.Status)
		r.JobSeconds += result.Seconds
		if result.Status == Fail {
			r.addFailure(plan.Spec.Requirement(result.Requirement), result)
		}
	}
	slices.SortStableFunc(r.Failures, func(a, b Group) int { return cmp.Compare(len(b.Cases), len(a.Cases)) })
	for _, requirement := range plan.Spec.Requirements {
		r.Requirements = append(r.Requirements, r.cover(plan, results, requirement))
	}
	return r
}

// cover counts the cases that say something of a requirement. A failed case speaks only of the line
// that it is about and of the one that it points at, and an automatic one only of what was compared.
func (r *Report) cover(plan *cases.Plan, results *Results, requirement spec.Requirement) Coverage {
	coverage, id := Coverage{Requirement: requirement, Cases: []string{}}, requirement.ID
	rule := slices.IndexFunc(plan.Spec.Rules, func(rule *spec.Rule) bool { return rule.ID == id })
	isProse := rule >= 0 && plan.Spec.Rules[rule].Level != spec.Automatic
	unchecked := isProse || results != nil && slices.Contains(results.Unchecked, id)
	for i, c := range plan.Data.Cases {
		result := &Result{}
		if results != nil {
			result = results.Cases[i]
		}
		counts := slices.Contains(c.Requirements, id) && (!unchecked || c.Level != spec.Automatic)
		if result.Status == Fail {
			counts = result.Requirement == id || counts && c.Requirements[0] == id
			coverage.Broken = coverage.Broken || result.Requirement == id
		}
		if counts {
			coverage.Cases = append(coverage.Cases, c.ID)
			coverage.Totals.Count(result.Status)
		}
	}
	if unchecked && !isProse && len(coverage.Cases) == 0 && r.Totals.Failed == 0 { // a failure may have kept it from being reached
		r.Problems = append(r.Problems, Problem{spec.Unchecked, requirement.Line, r.Language.Say("problem.never-compared", id)})
	}
	return coverage
}

func (r *Report) addFailure(requirement spec.Requirement, result *Result) {
	at := slices.IndexFunc(r.Failures, func(g Group) bool { return g.Cause == result.Cause && g.Requirement.ID == requirement.ID })
	if at < 0 {
		at = len(r.Failures)
		r.Failures = append(r.Failures, Group{
			Cause: result.Cause, Requirement: requirement, Example: result,
			Summary: r.Language.Say("cause." + string(result.Cause)), Recommendation: r.Language.Say("advice."+string(result.Cause), requirement.Line),
		})
	}
	r.Failures[at].Cases = append(r.Failures[at].Cases, result.ID)
}
