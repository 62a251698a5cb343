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
	t.Add(browser, "pause", model.API{Effects: model.Sleep, Unit: time.Millisecond, Key: "driver", Instead: waitInstead})
	t.Add(browser, "pauseIf pauseUnless", model.API{Effects: model.Sleep, Arg: 1, Unit: time.Millisecond, Key: "driver", Instead: waitInstead})
	t.Add(browser, "waitFor waitForText waitForTextIn waitForLink waitForInput waitForLocation waitForRoute waitForDialog waitForEvent "+
		"waitUntil waitUntilMissing waitUntilMissingText waitUntilEnabled waitUntilDisabled waitUntilVue waitUntilVueIsNot "+
		"clickAndWaitForReload pressAndWaitFor", model.API{Effects: model.Retries | model.MayAssert})
	t.Add(browser, "whenAvailable elsewhereWhenAvailable waitForReload", model.API{Effects: model.Retries | model.MayAssert, Role: model.Inline})
	t.Add(browser, "waitUsing", model.API{Effects: model.Retries | model.MayAssert, Role: model.Retried})
	t.Add(browser, "with within elsewhere withinFrame tap", model.API{Role: model.Inline})
	t.Add(browser, "on", model.API{Effects: model.MayAssert}) // it runs the page's assert method
	t.Add(browser, "visit", model.API{Effects: model.Network, Key: "browser"})

	t.Add(actor, "wait", model.API{Effects: model.Sleep, Unit: time.Second, Key: "driver", Instead: "`$I->waitForText()` or `$I->waitForElementVisible()`"})
	t.Add(actor, "amOnUrl sendGet sendPost sendPut sendPatch sendDelete", model.API{Effects: model.Network, Key: "browser"})
	t.Add(actor, "amOnPage click fillField selectOption checkOption uncheckOption submitForm pressKey "+
		"haveHttpHeader wantTo wantToTest am amGoingTo expect expectTo comment lookForwardTo", model.API{})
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
	return unseenStep(name)
}

// guessBrowserStep knows the steps of a browser or an actor that a macro, a step object or a
// project's own factory supplies.
func guessBrowserStep(call *model.Value) *model.API {
	name := call.CalleeName()
	switch {
	case call.Receiver().Is(model.Ref) && call.Receiver().Name == "$I":
		return API(model.Symbol{Module: actor, Name: name})
	case lang.HasPrefix(name, "waitFor waitUntil"):
		row := &model.API{Effects: model.MayAssert | model.Retries}
		if steps := call.Arg(0); steps.Is(model.Func) && len(steps.Block.Params) > 0 && steps.Block.Params[0].Type.Is(model.Import) &&
			family(steps.Block.Params[0].Type.Name) == browser {
			row.Role = model.Inline // it is given steps to take, and no condition
		}
		return row
	case name == "wait" && len(call.Args) == 1 && call.Receiver().CalleeName() == "getSession": // Mink's, with no condition
		return &model.API{Effects: model.Sleep, Unit: time.Millisecond, Key: "driver", Instead: "a condition as the second argument"}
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
