package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Matcher is model.Dialect.Matcher, for Jest's matchers and those modelled on them, and Chai's.
func Matcher(name string) model.Matcher {
	is := func(relation model.Relation) model.Matcher { return model.Matcher{Relation: relation} }
	switch name {
	case "not":
		return model.Matcher{Negated: true, Modifier: true}
	case "resolves", "rejects", "to", "be", "been", "is", "that", "which", "and", "has", "have", "with", "at", "of",
		"same", "but", "does", "still", "also", "deep", "nested", "own", "ordered", "any", "all", "eventually":
		return model.Matcher{Modifier: true}
	case "toBe", "toEqual", "toStrictEqual", "toMatchObject", "equal", "equals", "eq", "eql", "eqls",
		"toHaveBeenCalledWith", "toBeCalledWith", "toHaveBeenLastCalledWith", "toHaveBeenCalledExactlyOnceWith",
		"toHaveText", "toHaveTextContent", "toHaveValue":
		return is(model.Equal)
	case "toBeCloseTo", "closeTo", "approximately":
		return is(model.Near)
	case "toBeLessThan", "toBeLessThanOrEqual", "lessThan", "below", "lt", "lte", "most":
		return is(model.Less)
	case "toBeGreaterThan", "toBeGreaterThanOrEqual", "greaterThan", "above", "gt", "gte", "least":
		return is(model.Greater)
	case "toBeTruthy", "true", "ok":
		return is(model.Truthy)
	case "toBeFalsy", "false":
		return model.Matcher{Relation: model.Truthy, Negated: true}
	case "toBeDefined":
		return is(model.Defined)
	case "toBeUndefined", "undefined":
		return model.Matcher{Relation: model.Defined, Negated: true}
	case "exist":
		return is(model.Present)
	case "toBeNull", "null":
		return model.Matcher{Relation: model.Present, Negated: true}
	case "toContain", "toContainEqual", "toMatch", "toContainText", "contain", "contains", "include", "includes", "match":
		return is(model.Contains)
	case "members", "toIncludeSameMembers":
		return is(model.SameSet)
	case "toHaveLength", "length", "lengthOf":
		return is(model.Length)
	case "toThrow", "toThrowError", "throw", "throws":
		return is(model.Throws)
	case "toMatchSnapshot", "toThrowErrorMatchingSnapshot", "matchSnapshot":
		return is(model.Snapshot)
	case "toMatchInlineSnapshot", "toThrowErrorMatchingInlineSnapshot":
		return is(model.InlineSnapshot)
	case "toHaveClass", "toContainClass", "class":
		return is(model.HasClass)
	}
	return model.Matcher{}
}

// assertRow covers node:assert and Chai's assert, whose actual value comes first.
func assertRow(method string) *model.API {
	api := &model.API{Effects: model.Assert, Expected: []int{1}}
	switch method {
	case "", "ok", "isOk", "isTrue":
		api.Relation, api.Expected = model.Truthy, nil
	case "isFalse", "isNotOk":
		api.Relation, api.Negated, api.Expected = model.Truthy, true, nil
	case "equal", "strictEqual", "deepEqual", "deepStrictEqual":
		api.Relation = model.Equal
	case "notEqual", "notStrictEqual", "notDeepEqual", "notDeepStrictEqual":
		api.Relation, api.Negated = model.Equal, true
	case "isBelow", "isAtMost":
		api.Relation = model.Less
	case "isAbove", "isAtLeast":
		api.Relation = model.Greater
	case "throws", "rejects":
		api.Relation = model.Throws
	case "fail":
		return effect(model.Fail)
	}
	return api
}

func testingLibraryRow(name string) *model.API {
	switch method := lastName(name); {
	case method == "waitFor", method == "waitForElementToBeRemoved":
		return &model.API{Effects: model.Retries | model.MayAssert, Role: model.Retried}
	case method == "act":
		return runs(model.Inline)
	case strings.HasPrefix(method, "queryBy"):
		return effect(model.OrNull)
	case strings.HasPrefix(method, "queryAllBy"):
		return effect(model.Solid)
	default:
		return queryRow(method)
	}
}

// queryRow covers the queries that throw when they find nothing.
func queryRow(method string) *model.API {
	for _, prefix := range []string{"getBy", "getAllBy", "findBy", "findAllBy"} {
		if by, ok := strings.CutPrefix(method, prefix); ok && isQueryName(by) {
			if prefix[0] == 'f' {
				return effect(model.MayAssert | model.Retries)
			}
			return effect(model.MayAssert)
		}
	}
	return nil
}

func isQueryName(by string) bool {
	switch by {
	case "Role", "LabelText", "PlaceholderText", "Text", "DisplayValue", "AltText", "Title", "TestId":
		return true
	}
	return false
}

func playwrightRow(name string) *model.API {
	owner, method, _ := strings.Cut(name, ".")
	switch {
	case method == "waitForTimeout":
		return pageSleep()
	case strings.HasPrefix(method, "waitFor"):
		return effect(model.MayAssert | model.Retries)
	case method == "route", method == "routeFromHAR":
		return &model.API{Effects: model.FakeNetwork, Covers: []string{"browser"}}
	case method == "clock.install", method == "clock.setFixedTime", method == "clock.setSystemTime", method == "clock.pauseAt":
		return &model.API{Effects: model.FakeClock, Covers: []string{"date"}}
	case method == "goto":
		return &model.API{Effects: model.Network, Key: "browser"}
	case owner == "APIRequestContext" && isHTTPMethod(method):
		return &model.API{Effects: model.Network, Key: "api"}
	case method == "locator" || strings.HasPrefix(method, "getBy"):
		return effect(model.Solid)
	case owner == "Locator" || owner == "Page":
		switch method {
		case "click", "dblclick", "fill", "check", "uncheck", "hover", "selectOption", "setInputFiles", "tap":
			return effect(model.Retries)
		}
	}
	return nil
}

func cypressRow(command string) *model.API {
	switch command {
	case "wait":
		return refined(cypressWait)
	case "should", "and":
		return refined(cypressShould)
	case "get", "find", "contains", "waitUntil":
		return &model.API{Effects: model.MayAssert | model.Retries, Role: model.Retried}
	case "then", "within", "spread", "session", "origin":
		return runs(model.Inline)
	case "each":
		return runs(model.Repeated)
	case "clock":
		return &model.API{Effects: model.FakeClock, Covers: []string{"date"}}
	case "intercept":
		return &model.API{Effects: model.FakeNetwork, Covers: []string{"browser"}}
	case "visit":
		return &model.API{Effects: model.Network | model.MayAssert, Key: "browser"}
	case "request":
		return refined(func(_ model.Resolver, call *model.Value) *model.API {
			api := &model.API{Effects: model.Network | model.MayAssert, Key: "api"}
			if first := call.Arg(0); first.Is(model.String) && isHTTPMethod(strings.ToLower(first.Name)) {
				api.Arg = 1
			}
			return api
		})
	case "log":
		return effect(model.Log)
	}
	return effect(model.MayAssert) // every command fails the test when it cannot be carried out
}

func cypressShould(_ model.Resolver, call *model.Value) *model.API {
	api := &model.API{Effects: model.Assert | model.Retries, Arg: model.ReceiverArg, Expected: []int{1}, Role: model.Retried}
	if chainer := call.Arg(0); chainer.Is(model.String) {
		for name := range strings.SplitSeq(chainer.Name, ".") {
			matcher := Matcher(name)
			api.Relation, api.Negated = matcher.Relation, api.Negated != matcher.Negated
		}
	}
	return api
}
