package apis

import (
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

func addPest(t lang.Table) {
	test := model.API{Role: model.Test, Returns: returns(pest)}
	t.Add("", "it", model.API{Role: model.Test, Key: "it", Returns: returns(pest)})
	t.Refine("", "test", func(_ model.Resolver, call *model.Value) *model.API {
		if len(call.Args) == 0 {
			return &model.API{Returns: runningTest}
		}
		return &test
	})
	t.Add("", "arch", model.API{Role: model.Test, Effects: model.MayAssert, Returns: returns(pest)})
	t.Add("", "todo", model.API{Role: model.Test, Effects: model.Todo, Returns: returns(pest)})
	t.Add("", "describe", model.API{Role: model.Suite, Returns: returns(pest)})
	t.Add("", "dataset", model.API{Role: model.Provider})
	t.Add("", "uses pest", model.API{Returns: returns(pest)})
	for name, role := range map[string]model.Role{
		"beforeAll": model.BeforeAll, "beforeEach": model.BeforeEach, "afterEach": model.AfterEach, "afterAll": model.AfterAll,
	} {
		t.Add("", strings.ToLower(name), model.API{Role: role, Returns: returns(pest)})
		t.Add(pest, name, model.API{Role: role})
	}
	t.Add(pest, "after", model.API{Role: model.AfterEach}) // of one test, but taken for all around it
	t.Add(pest, "only", model.API{Effects: model.Focus})
	t.Add(pest, "todo wip", model.API{Effects: model.Todo})
	t.Add(pest, "with repeat", model.API{Effects: model.Parameterised})
	t.Add(pest, "depends", model.API{Effects: model.Serial})
	t.Add(pest, "throws throwsIf throwsUnless fails", model.API{Effects: model.Counts})
	t.Add(pest, "throwsNoExceptions expectNotToPerformAssertions expect", model.API{Effects: model.MayAssert})
	t.Refine(pest, "skip", func(_ model.Resolver, call *model.Value) *model.API {
		if first := call.Arg(0); first == nil || first.Is(model.String) || first.Is(model.Bool) && first.Num == 1 {
			return &model.API{Effects: model.Skip}
		}
		return nil
	})
	t.Refine("", "expect", lang.Expects)

	t.Add("", `visit pest\browser\visit`, model.API{Returns: returns(pestPage)})
	t.Add(pestPage, "wait", model.API{Effects: model.Sleep, Unit: time.Second, Key: model.DriverClock, Instead: "an assertion such as `assertSee()`, which retries"})
}

// Matcher is model.Dialect.Matcher.
func Matcher(name string) model.Matcher {
	switch name {
	case "not", "$not":
		return model.Matcher{Modifier: true, Negated: true}
	case "and":
		return model.Matcher{Restarts: true}
	case "toBe", "toEqual":
		return model.Matcher{Relation: model.Equal}
	case "toEqualWithDelta":
		return model.Matcher{Relation: model.Near}
	case "toEqualCanonicalizing":
		return model.Matcher{Relation: model.SameSet}
	case "toBeTrue", "toBeTruthy":
		return model.Matcher{Relation: model.Truthy}
	case "toBeFalse", "toBeFalsy":
		return model.Matcher{Relation: model.Truthy, Negated: true}
	case "toBeNull":
		return model.Matcher{Relation: model.Present, Negated: true}
	case "toBeBetween":
		return model.Matcher{Relation: model.Between}
	case "toBeLessThan", "toBeLessThanOrEqual":
		return model.Matcher{Relation: model.Less}
	case "toBeGreaterThan", "toBeGreaterThanOrEqual":
		return model.Matcher{Relation: model.Greater}
	case "toContain", "toContainEqual", "toMatch", "toMatchArray", "toMatchObject", "toStartWith", "toEndWith":
		return model.Matcher{Relation: model.Contains}
	case "toHaveCount", "toHaveLength":
		return model.Matcher{Relation: model.Length}
	case "toThrow":
		return model.Matcher{Relation: model.Throws}
	case "toMatchSnapshot":
		return model.Matcher{Relation: model.Snapshot}
	}
	// Any other name leads to another subject, as in expect($user)->name->toBe('Ann').
	return model.Matcher{Derives: !strings.HasPrefix(name, "to") || name == "toArray" || name == "toString"}
}
