package apis

import (
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

// runningTest is what $this is when its class cannot be seen.
var runningTest = model.Symbol{Name: "this"}

func addPHPUnit(t lang.Table) {
	// PHPUnit takes the expected value first.
	compares := func(relation model.Relation, names, opposites string) {
		t.Add(testCase, names, model.API{Effects: model.Assert, Relation: relation, Arg: 1, Expected: []int{0}})
		if opposites != "" {
			t.Add(testCase, opposites, model.API{Effects: model.Assert, Relation: relation, Negated: true, Arg: 1, Expected: []int{0}})
		}
	}
	compares(model.Equal, "assertSame assertEqualsIgnoringCase assertObjectEquals assertJsonStringEqualsJsonString "+
		"assertArraysAreIdentical assertArraysAreEqual", "assertNotSame assertNotEquals assertNotEqualsIgnoringCase")
	compares(model.SameSet, "assertEqualsCanonicalizing assertArraysAreIdenticalIgnoringOrder assertArraysAreEqualIgnoringOrder", "assertNotEqualsCanonicalizing")
	compares(model.Less, "assertLessThan assertLessThanOrEqual", "")
	compares(model.Greater, "assertGreaterThan assertGreaterThanOrEqual", "")
	compares(model.Length, "assertCount", "assertNotCount")
	compares(model.Contains, "assertContains assertContainsEquals assertStringContainsString assertStringContainsStringIgnoringCase "+
		"assertStringStartsWith assertStringEndsWith assertMatchesRegularExpression assertRegExp assertArrayHasKey",
		"assertNotContains assertNotContainsEquals assertStringNotContainsString assertStringNotContainsStringIgnoringCase "+
			"assertDoesNotMatchRegularExpression assertArrayNotHasKey")
	compares(model.OtherRelation, "assertInstanceOf assertSameSize assertContainsOnlyInstancesOf assertObjectHasProperty", "assertNotInstanceOf")
	t.Add(testCase, "assertEqualsWithDelta", model.API{Effects: model.Assert, Relation: model.Near, Arg: 1, Expected: []int{0, 2}})
	t.Refine(testCase, "assertEquals", func(_ model.Resolver, call *model.Value) *model.API {
		if delta := call.Arg(3); delta.Is(model.Number) && delta.Num > 0 { // up to PHPUnit 8
			return &model.API{Effects: model.Assert, Relation: model.Near, Arg: 1, Expected: []int{0, 3}}
		}
		return t.Row(testCase, "assertSame")
	})
	t.Refine(testCase, "assertTrue", func(_ model.Resolver, call *model.Value) *model.API {
		if subject := call.Arg(0); subject.Is(model.String) || subject.Is(model.Number) || subject.Is(model.List) {
			return &model.API{Effects: model.Fail} // only true itself passes
		}
		return t.Row(testCase, "assertNotFalse")
	})
	t.Add(testCase, "assertNotFalse", model.API{Effects: model.Assert, Relation: model.Truthy})
	t.Add(testCase, "assertFalse assertNotTrue", model.API{Effects: model.Assert, Relation: model.Truthy, Negated: true})
	t.Add(testCase, "assertNotNull", model.API{Effects: model.Assert, Relation: model.Present})
	t.Add(testCase, "assertNull", model.API{Effects: model.Assert, Relation: model.Present, Negated: true})
	t.Add(testCase, "assertEmpty assertNotEmpty assertJson assertIsArray assertIsBool assertIsFloat assertIsInt assertIsNumeric "+
		"assertIsObject assertIsResource assertIsString assertIsCallable assertIsIterable assertIsList assertFileExists "+
		"assertFileDoesNotExist assertDirectoryExists assertDirectoryDoesNotExist assertThat", model.API{Effects: model.Assert})
	t.Add("", "assert", model.API{Effects: model.MayAssert}) // mostly a hint for static analysis, and off in production settings

	t.Add(testCase, "addToAssertionCount", model.API{Effects: model.MayAssert | model.Log})
	t.Add(testCase, "fail", model.API{Effects: model.Fail})
	t.Add(testCase, "expectException expectExceptionCode expectExceptionMessage expectExceptionMessageIs expectExceptionMessageMatches "+
		"expectExceptionMessageIsOrContains expectExceptionObject setExpectedException", model.API{Effects: model.Counts})
	t.Add(testCase, "markTestSkipped", model.API{Effects: model.Skip})
	t.Refine(testCase, "markTestIncomplete", func(_ model.Resolver, call *model.Value) *model.API {
		if calls := call.In.Func().Calls; flow.Precedes(call, calls[len(calls)-1]) {
			return &model.API{Effects: model.Skip} // the rest of the test is there, and never runs
		}
		return &model.API{Effects: model.Todo}
	})
	t.Add(testCase, "assertMatchesSnapshot assertMatchesJsonSnapshot assertMatchesHtmlSnapshot assertMatchesXmlSnapshot "+
		"assertMatchesYamlSnapshot assertMatchesTextSnapshot assertMatchesObjectSnapshot assertMatchesFileSnapshot "+
		"assertMatchesFileHashSnapshot assertMatchesImageSnapshot", model.API{Effects: model.Assert, Relation: model.Snapshot})

	// Any other method of a test may assert, so those that cannot are listed.
	t.Add(testCase, "setUp tearDown setUpBeforeClass tearDownAfterClass createMock createStub createPartialMock createConfiguredMock "+
		"createConfiguredStub getMockBuilder getMockForAbstractClass prophesize once never any exactly atLeast atLeastOnce atMost "+
		"anything isInstanceOf stringContains callback returnValue returnCallback throwException name getName", model.API{})
	t.Add(testCase, "equalTo identicalTo", model.API{Effects: model.Pure, Keeps: true})
	t.Add(testCase, "get post put patch delete options head call json getJson postJson putJson patchJson deleteJson "+
		"artisan instance swap spy app", model.API{})
	t.Add(testCase, "actingAs be from withHeader withHeaders withToken withSession withCookie withoutMiddleware withExceptionHandling "+
		"followingRedirects seed withoutVite", model.API{Returns: runningTest})
	t.Add(testCase, "createClient bootKernel getContainer ensureKernelShutdown", model.API{})
	t.Add(testCase, "beforeApplicationDestroyed", model.API{Role: model.Deferred})
	t.Add(testCase, "assertThrows assertDoesntThrow", model.API{Effects: model.Counts, Role: model.Inline})
}

// methodAsFunction returns the row of a test's method that is offered as a function, and so is in lower case.
func methodAsFunction(name string) *model.API { return lowerCaseMethods()[name] }

var lowerCaseMethods = sync.OnceValue(func() map[string]*model.API {
	rows := map[string]*model.API{}
	for symbol, api := range table() {
		if symbol.Module == testCase {
			rows[strings.ToLower(symbol.Name)] = api
		}
	}
	return rows
})
