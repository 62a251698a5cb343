package apis

import (
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

// Matcher is model.Dialect.Matcher, for Jest's matchers and those modelled on them, and Chai's.
func Matcher(name string) model.Matcher {
	switch name {
	case "not":
		return model.Matcher{Negated: true, Modifier: true}
	case "resolves", "rejects":
		return model.Matcher{Modifier: true, Unwraps: true}
	case "to", "be", "been", "is", "that", "which", "and", "has", "have", "with", "at", "of",
		"same", "but", "does", "still", "also", "deep", "nested", "own", "ordered", "any", "all", "eventually", "finally":
		return model.Matcher{Modifier: true}
	// Chai's properties assert as they are read.
	case "true", "ok":
		return model.Matcher{Relation: model.Truthy}
	case "false":
		return model.Matcher{Relation: model.Truthy, Negated: true}
	case "undefined":
		return model.Matcher{Relation: model.Defined, Negated: true}
	case "exist":
		return model.Matcher{Relation: model.Present}
	case "null":
		return model.Matcher{Relation: model.Present, Negated: true}
	}
	matcher := methodMatcher(name)
	matcher.Method = matcher.Relation != model.OtherRelation || len(name) > 2 && strings.HasPrefix(name, "to") && unicode.IsUpper(rune(name[2])) ||
		lang.HasPrefix(name, "calledWith calledOnceWith rejectedWith instanceOf instanceof property")
	matcher.Indirect = strings.HasPrefix(name, "toHave") || strings.Contains(name, "alled")
	return matcher
}

// ShouldMatcher is Matcher for should.js from version 7, which has methods where Chai has properties.
func ShouldMatcher(name string) model.Matcher {
	matcher := Matcher(name)
	matcher.Method = matcher.Method || matcher.Relation != model.OtherRelation || name == "empty" || name == "NaN"
	return matcher
}

func methodMatcher(name string) model.Matcher {
	is := func(relation model.Relation) model.Matcher { return model.Matcher{Relation: relation} }
	switch name {
	case "toBe", "toEqual", "toStrictEqual", "toMatchObject", "equal", "equals", "eq", "eql", "eqls", "exactly", "deepEqual",
		"toHaveBeenCalledWith", "toBeCalledWith", "toHaveBeenLastCalledWith", "toHaveBeenCalledExactlyOnceWith",
		"toHaveText", "toHaveTextContent", "toHaveValue":
		return is(model.Equal)
	case "toBeCloseTo", "closeTo", "approximately":
		return is(model.Near)
	case "toBeLessThan", "toBeLessThanOrEqual", "lessThan", "lessThanOrEqual", "below", "belowOrEqual", "lt", "lte", "most":
		return is(model.Less)
	case "toBeGreaterThan", "toBeGreaterThanOrEqual", "greaterThan", "greaterThanOrEqual", "above", "aboveOrEqual", "gt", "gte", "least":
		return is(model.Greater)
	case "within", "toBeWithin":
		return is(model.Between)
	case "toBeTruthy", "toBeTrue":
		return is(model.Truthy)
	case "toBeFalsy", "toBeFalse":
		return model.Matcher{Relation: model.Truthy, Negated: true}
	case "toBeDefined":
		return is(model.Defined)
	case "toBeUndefined":
		return model.Matcher{Relation: model.Defined, Negated: true}
	case "toBeNull":
		return model.Matcher{Relation: model.Present, Negated: true}
	case "toContain", "toContainEqual", "toMatch", "toContainText", "contain", "contains", "include", "includes", "match",
		"containEql", "containDeep", "startWith", "endWith":
		return is(model.Contains)
	case "members", "toIncludeSameMembers":
		return is(model.SameSet)
	case "toHaveLength", "length", "lengthOf":
		return is(model.Length)
	case "toThrow", "toThrowError", "throw", "throws", "throwError":
		return is(model.Throws)
	case "toMatchSnapshot", "toThrowErrorMatchingSnapshot", "matchSnapshot":
		return is(model.Snapshot)
	case "toMatchInlineSnapshot", "toThrowErrorMatchingInlineSnapshot":
		return is(model.InlineSnapshot)
	case "toHaveBeenCalled", "toBeCalled", "toHaveBeenCalledOnce", "toHaveBeenCalledTimes", "toBeCalledTimes", "callCount":
		return is(model.Called)
	case "toHaveClass", "toContainClass", "class":
		return is(model.HasClass)
	}
	return model.Matcher{}
}

// assertRow covers the functions of node:assert, Chai, should.js, AVA and tape, whose actual value comes first.
func assertRow(method string) *model.API {
	api := &model.API{Effects: model.Assert, Expected: []int{1}}
	unary := func(relation model.Relation, negated bool) {
		api.Relation, api.Negated, api.Expected = relation, negated, nil
	}
	switch method {
	case "", "ok", "isOk", "isTrue", "true", "truthy", "assert":
		unary(model.Truthy, false)
	case "isFalse", "isNotOk", "notOk", "false", "falsy":
		unary(model.Truthy, true)
	case "exist", "exists", "isNotNull":
		unary(model.Present, false)
	case "not.exist", "notExists", "isNull", "ifError":
		unary(model.Present, true)
	case "isDefined", "isUndefined":
		unary(model.Defined, method == "isUndefined")
	case "equal", "equals", "strictEqual", "deepEqual", "deepEquals", "deepStrictEqual", "is", "same":
		api.Relation = model.Equal
	case "notEqual", "notStrictEqual", "notDeepEqual", "notDeepStrictEqual", "not", "not.equal":
		api.Relation, api.Negated = model.Equal, true
	case "closeTo", "approximately":
		api.Relation, api.Expected = model.Near, []int{1, 2}
	case "isBelow", "isAtMost":
		api.Relation = model.Less
	case "isAbove", "isAtLeast":
		api.Relation = model.Greater
	case "match", "regex", "include", "like", "partialDeepStrictEqual":
		api.Relation = model.Contains
	case "doesNotMatch", "notMatch", "notRegex", "notInclude":
		api.Relation, api.Negated = model.Contains, true
	case "sameMembers", "sameDeepMembers":
		api.Relation = model.SameSet
	case "lengthOf":
		api.Relation = model.Length
	case "throws", "doesNotThrow", "notThrows":
		api.Relation, api.Negated = model.Throws, method != "throws"
	case "rejects", "throwsAsync":
		api.Relation, api.Async = model.Throws, true
	case "doesNotReject", "notThrowsAsync":
		api.Relation, api.Negated, api.Async = model.Throws, true, true
	case "fail":
		return effect(model.Fail)
	}
	return api
}

// shouldRow covers should(value), which value.should is lowered to, and the functions such as should.exist(value).
func shouldRow(method string) *model.API {
	if method == "" {
		return refined(func(_ model.Resolver, call *model.Value) *model.API {
			if len(call.Args) == 0 {
				return &model.API{Returns: model.Symbol{Name: "should"}} // Chai's set-up
			}
			return effect(model.Expect)
		})
	}
	if api := assertRow(method); api.Relation != model.OtherRelation || api.Has(model.Fail) {
		return api
	}
	return nil
}

// contextRow covers the methods of what AVA, tape and node:test give a test.
func (t *Table) contextRow(method string) *model.API {
	switch assertion, isOfNode := strings.CutPrefix(method, "assert."); {
	case t.Runner != "ava" && t.Runner != "tape" && t.Runner != "node", method == "":
	case method == "plan":
		return effect(model.Counts)
	case method == "teardown":
		return runs(model.Deferred)
	case method == "log", method == "comment", method == "diagnostic":
		return effect(model.Log)
	case isOfNode:
		return assertRow(assertion)
	default:
		if api := assertRow(method); api.Relation != model.OtherRelation || api.Has(model.Fail) {
			api.Effects |= model.Soft
			return api
		}
	}
	return nil
}

func retriesWhileThrown() *model.API {
	return &model.API{Effects: model.Retries | model.MayAssert, Relation: model.Throws, Role: model.Retried}
}

func testingLibraryRow(name string) *model.API {
	switch method := lastName(name); {
	case method == "waitFor":
		return retriesWhileThrown()
	case strings.HasPrefix(name, "fireEvent.") && !strings.HasSuffix(name, ")"):
		return &model.API{Effects: model.Signals}
	case method == "waitForElementToBeRemoved":
		return &model.API{Effects: model.Retries | model.MayAssert, Role: model.Retried}
	case method == "act":
		return runs(model.Inline)
	case strings.HasPrefix(method, "queryBy"):
		return &model.API{Effects: model.OrNull, Instead: "a `findBy*` query"}
	case strings.HasPrefix(method, "queryAllBy"):
		return &model.API{Effects: model.NeverNull, Instead: "a `findAllBy*` query"}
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
		return effect(model.NeverNull)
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
