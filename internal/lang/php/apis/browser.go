package apis

import (
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

const waitInstead = "`waitFor()`, `waitForText()` or `waitUntilMissing()`"

func addBrowsers(t lang.Table) {
	t.Add(testCase, "browse", model.API{Role: model.Inline})
	t.Add(browser, "pause", model.API{Effects: model.Sleep, Unit: time.Millisecond, Key: model.DriverClock, Instead: waitInstead})
	t.Add(browser, "pauseIf pauseUnless", model.API{Effects: model.Sleep, Arg: 1, Unit: time.Millisecond, Key: model.DriverClock, Instead: waitInstead})
	t.Add(browser, "waitFor waitForText waitForTextIn waitForLink waitForInput waitForLocation waitForRoute waitForDialog waitForEvent "+
		"waitUntil waitUntilMissing waitUntilMissingText waitUntilEnabled waitUntilDisabled waitUntilVue waitUntilVueIsNot "+
		"clickAndWaitForReload pressAndWaitFor", model.API{Effects: model.Retries | model.MayAssert})
	t.Add(browser, "whenAvailable elsewhereWhenAvailable waitForReload", model.API{Effects: model.Retries | model.MayAssert, Role: model.Inline})
	t.Add(browser, "waitUsing", model.API{Effects: model.Retries | model.MayAssert, Role: model.Retried})
	t.Add(browser, "with within elsewhere withinFrame tap", model.API{Role: model.Inline})
	t.Add(browser, "on", model.API{Effects: model.MayAssert}) // it runs the page's assert method
	t.Add(browser, "visit", model.API{Effects: model.Network, Key: "browser"})

	t.Add(actor, "wait", model.API{Effects: model.Sleep, Unit: time.Second, Key: model.DriverClock, Instead: "`$I->waitForText()` or `$I->waitForElementVisible()`"})
	t.Add(actor, "amOnUrl sendGet sendPost sendPut sendPatch sendDelete", model.API{Effects: model.Network, Key: "browser"})
	t.Add(actor, "amOnPage fillField selectOption checkOption uncheckOption pressKey "+
		"haveHttpHeader wantTo wantToTest am amGoingTo expect expectTo comment lookForwardTo", model.API{})
	t.Add(actor, "click doubleClick submitForm acceptPopup", model.API{Effects: model.Acts})
	t.Add(`Codeception\Scenario`, "skip", model.API{Effects: model.Skip})
	t.Add(`Codeception\Scenario`, "incomplete", model.API{Effects: model.Todo})
}

// actorRow takes any step without a row for a check: modules that are out of sight supply them.
func actorRow(name string) *model.API {
	if api := table().Row(testCase, name); api != nil && (api.Effects != 0 || api.Refine != nil) {
		return api
	}
	if strings.HasPrefix(name, "waitFor") {
		return &model.API{Effects: model.MayAssert | model.Retries}
	}
	row := unseenStep(name)
	switch sight := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "dont"), "cant"), "can"); sight {
	case "see", "seelink", "seeintitle", "seeinsource", "seeinpagesource":
		glances(row, "`$I->waitForText()`", false)
	case "seeelement", "seeelementindom", "seenumberofelements", "seeinfield":
		glances(row, "`$I->waitForElement()` or `$I->waitForElementNotVisible()`", false)
	case "seeincurrenturl", "seecurrenturlequals", "seecurrenturlmatches":
		glances(row, "`$I->waitForElement()` on a part of the next page", true)
	}
	return row
}

// glances makes a check one that looks once. A script may change the page before an action returns, but the next page comes later.
func glances(row *model.API, instead string, atAddress bool) *model.API {
	row.Effects |= model.Glances
	if row.Instead = instead; atAddress {
		row.Key = model.Address
	}
	return row
}

// browserRow covers Dusk's actions, which do not wait for what they start, and its assertions, which do not retry.
func browserRow(name string) *model.API {
	switch name {
	case "press", "click", "clickLink", "clickAtXPath", "clickAtPoint", "doubleClick", "acceptDialog":
		return &model.API{Effects: model.Acts}
	case "keys":
		return &model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
			if last := strings.ToLower(r.Text(call.Arg(len(call.Args) - 1))); last == "{enter}" || last == "{return_key}" {
				return &model.API{Effects: model.Acts}
			}
			return nil
		}}
	}
	instead, atAddress, denies := "`waitFor()`", false, false
	switch {
	case !strings.HasPrefix(name, "assert"):
		return nil
	case lang.HasPrefix(name, "assertPath assertUrl assertRoute"):
		instead, atAddress = "`waitForLocation()` or `waitForRoute()`", true
	case lang.HasPrefix(name, "assertSee"):
		instead = "`waitForText()`"
	case lang.HasPrefix(name, "assertDontSee assertMissing assertNotPresent"):
		instead, denies = "`waitUntilMissing()` or `waitUntilMissingText()`", true
	}
	return &model.API{Refine: func(_ model.Resolver, call *model.Value) *model.API {
		row := *glances(fluentAssertion(call, false), instead, atAddress)
		row.Negated = row.Negated || denies
		return &row
	}}
}

// WithoutBrowser returns a row as it is where an actor's steps are plain requests, each done when it returns.
func WithoutBrowser(symbol model.Symbol, row *model.API) *model.API {
	if symbol.Module == actor && row != nil && row.Has(model.Acts) {
		return &model.API{}
	}
	return row
}

// guessBrowserStep knows the steps of a browser or an actor that a macro, a step object or a
// project's own factory supplies.
func guessBrowserStep(call *model.Value) *model.API {
	name := call.CalleeName()
	switch {
	case call.Receiver().Is(model.Ref) && call.Receiver().Name == "$I":
		symbol := model.Symbol{Module: actor, Name: name}
		if dialect := call.File().Dialect; dialect != nil { // a helper's file has none
			return dialect.API(symbol)
		}
		return API(symbol)
	case lang.HasPrefix(name, "waitFor waitUntil"):
		row := &model.API{Effects: model.MayAssert | model.Retries}
		if steps := call.Arg(0); steps.Is(model.Func) && len(steps.Block.Params) > 0 && steps.Block.Params[0].Type.Is(model.Import) &&
			family(steps.Block.Params[0].Type.Name) == browser {
			row.Role = model.Inline // it is given steps to take, and no condition
		}
		return row
	case name == "wait" && len(call.Args) == 1 && call.Receiver().CalleeName() == "getSession": // Mink's, with no condition
		return &model.API{Effects: model.Sleep, Unit: time.Millisecond, Key: model.DriverClock, Instead: "a condition as the second argument"}
	case name != "pause" || len(call.Args) != 1:
		return nil
	}
	for link := call.Receiver(); link.Is(model.Call); link = link.Receiver() {
		if lang.HasPrefix(link.CalleeName(), "visit click press waitFor assertSee assertDontSee") {
			return table().Row(browser, name)
		}
	}
	return nil
}
