package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

const (
	gomega      = "github.com/onsi/gomega"
	gotestTools = "gotest.tools/assert"
)

func (t table) addGomega() {
	t.Add(gomega, "NewWithT NewGomegaWithT WithT Gomega", *mayAssert)
	for _, owner := range []string{"", "NewWithT().", "NewGomegaWithT().", "WithT.", "Gomega."} {
		check := *mayAssert
		if owner == "" { // these panic, as Ginkgo's Fail does
			check.Effects, check.Instead = check.Effects|model.Halts, recoverFirst
		}
		t.Add(gomega, owner+"Expect "+owner+"Ω "+owner+"ExpectWithOffset", withMatcher(check))
		check.Effects, check.Role = check.Effects|model.Retries, model.Retried
		t.Add(gomega, owner+"Eventually "+owner+"Consistently", withMatcher(check))
	}
	for names, row := range map[string]model.API{
		"Equal BeIdenticalTo BeEquivalentTo": {Relation: model.Equal, Expected: []int{0}},
		"ContainSubstring ContainElement":    {Relation: model.Contains, Expected: []int{0}},
		"BeTrue":                             {Relation: model.Truthy},
		"BeFalse":                            {Relation: model.Truthy, Negated: true},
	} {
		t.Refine(gomega, names, func(_ model.Resolver, call *model.Value) *model.API { return matches(call, row) })
	}
	t.Refine(gomega, "BeNumerically BeTemporally", func(r model.Resolver, call *model.Value) *model.API {
		row := model.API{Expected: []int{1}}
		switch r.Text(call.Arg(0)) {
		case "==":
			row.Relation = model.Equal
		case "<", "<=":
			row.Relation = model.Less
		case ">", ">=":
			row.Relation = model.Greater
		case "~":
			row.Relation, row.Expected = model.Near, []int{1, 2}
		}
		return matches(call, row)
	})
}

// withMatcher gives a row to the start of a chain, unless the chain is a statement that never gets to a matcher.
func withMatcher(row model.API) model.API {
	idle := model.API{Effects: model.Idle, Role: row.Role, Instead: "end it with `.Should(matcher)`"}
	return model.API{Refine: func(_ model.Resolver, link *model.Value) *model.API {
		for ; link.Parent != nil; link = link.Parent.CalledBy() {
			if link.Parent.CalledBy() == nil || !lang.HasPrefix(link.Parent.Name, "With Probe MustPass Error") {
				return &row
			}
		}
		return &idle
	}}
}

// matches makes the matcher in Expect(subject).To(matcher) the assertion. One that is polled, or is
// a part of another matcher, gets no row.
func matches(matcher *model.Value, row model.API) *model.API {
	verb := matcher.PassedTo()
	if start := verb.Receiver().CalleeName(); start != "Expect" && start != "Ω" {
		return nil
	}
	row.Effects, row.Operand = model.Assert, verb.Receiver().Arg(0)
	row.Negated = row.Negated != strings.Contains(verb.CalleeName(), "Not")
	return &row
}

func (t table) addSmallLibraries() {
	t.Add("github.com/matryer/is", "New().Equal", model.API{Effects: model.Assert, Relation: model.Equal, Expected: []int{1}})
	t.Add("github.com/matryer/is", "New().True", model.API{Effects: model.Assert, Relation: model.Truthy})
	t.Add("github.com/frankban/quicktest", "Assert Check", withChecker(1))
	t.Add("github.com/frankban/quicktest", "New().Assert New().Check", withChecker(0))
	t.Add("testing", "T.Assert T.Check", withChecker(0)) // gocheck's
	t.Add(gotestTools, "Equal DeepEqual", model.API{Refine: func(_ model.Resolver, call *model.Value) *model.API {
		if call.CalleeName() == "DeepEqual" && len(call.Args) > 3 { // options can sort or approximate
			return mayAssert
		}
		return &model.API{Effects: model.Assert, Relation: model.Equal, Arg: 1, Expected: []int{2}}
	}})
	t.Add(gotestTools, "Assert Check", model.API{Effects: model.Assert, Relation: model.Truthy, Arg: 1})
}

// withChecker is the row of an assertion such as c.Assert(got, Equals, want).
func withChecker(subject int) model.API {
	return model.API{Refine: func(_ model.Resolver, call *model.Value) *model.API {
		if checker := call.Arg(subject + 1); checker == nil || checker.Name != "Equals" && checker.Name != "DeepEquals" {
			return mayAssert
		}
		return &model.API{Effects: model.Assert, Relation: model.Equal, Arg: subject, Expected: []int{subject + 2}}
	}}
}
