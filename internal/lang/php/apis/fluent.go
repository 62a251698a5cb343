package apis

import "github.com/testvet/testvet/internal/analysis/model"

// fluentAssertion covers the assertions of responses, fakes and browsers, and those of a test that have no row.
func fluentAssertion(call *model.Value, onTestCase bool) *model.API {
	api := &model.API{Effects: model.Assert, Arg: model.ReceiverArg, Expected: []int{0, 1}}
	switch call.CalleeName() {
	case "assertSee", "assertSeeText", "assertSeeIn", "assertSeeInOrder", "assertSeeHtml", "assertJsonFragment", "assertDatabaseHas",
		"assertSoftDeleted":
		api.Relation = model.Contains
	case "assertDontSee", "assertDontSeeText", "assertDontSeeIn", "assertDontSeeHtml", "assertJsonMissing", "assertDatabaseMissing":
		api.Relation, api.Negated = model.Contains, true
	case "assertJson", "assertInertia":
		api.Relation, api.Role = model.Contains, model.Inline
	case "assertExactJson":
		api.Relation, api.Expected = model.Equal, []int{0}
	case "assertJsonPath", "assertHeader", "assertCookie", "assertViewHas", "assertSessionHas":
		api.Relation, api.Expected = model.Equal, []int{1}
	case "assertJsonCount":
		api.Relation, api.Expected = model.Length, []int{0}
	case "assertDatabaseCount":
		api.Relation, api.Expected = model.Length, []int{1}
	case "assertSent", "assertSentTo", "assertQueued", "assertPushed", "assertPushedOn", "assertDispatched":
		if api.Expected, api.Operand = nil, filterOf(call); api.Operand != nil {
			api.Relation, api.Role = model.Truthy, model.Inline
		}
	default:
		if api.Expected = nil; onTestCase {
			api.Arg, api.Expected = 0, []int{1}
		}
	}
	return api
}

// filterOf returns the condition in the closure that picks what a fake must have been given, or nil.
func filterOf(call *model.Value) *model.Value {
	filter := call.Arg(len(call.Args) - 1)
	if len(call.Args) == 0 || !filter.Is(model.Func) || len(filter.Block.Returns) != 1 {
		return nil
	}
	if condition := filter.Block.Returns[0]; condition.Is(model.Op) || condition.Is(model.Call) {
		return condition
	}
	return nil
}

// isFluentWhere recognises $json->where('key', $value) in the closure of assertJson or assertInertia.
func isFluentWhere(call *model.Value) bool {
	if call.CalleeName() != "where" {
		return false
	}
	head, closure := call, call.In.Func()
	for head.Receiver() != nil {
		head = head.Receiver()
	}
	around := closure.Value.PassedTo().CalleeName()
	return closure.IsParam(head) && (around == "assertJson" || around == "assertInertia")
}
