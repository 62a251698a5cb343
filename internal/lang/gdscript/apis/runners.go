package apis

import (
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/gdscript/lower"
)

func addGUT(t lang.Table) {
	compares := func(relation model.Relation, negated bool, names string) {
		t.Add(self, names, model.API{Effects: model.Assert, Relation: relation, Negated: negated, Expected: []int{1}})
	}
	compares(model.Equal, false, "assert_eq assert_eq_deep assert_eq_shallow assert_same")
	compares(model.Equal, true, "assert_ne assert_ne_deep assert_ne_shallow assert_not_same")
	compares(model.Less, false, "assert_lt assert_lte")
	compares(model.Greater, false, "assert_gt assert_gte")
	compares(model.Contains, false, "assert_has assert_string_contains assert_string_starts_with assert_string_ends_with")
	compares(model.Contains, true, "assert_does_not_have")
	compares(model.OtherRelation, false, "assert_is assert_typeof assert_not_typeof assert_has_method")
	t.Add(self, "assert_almost_eq", model.API{Effects: model.Assert, Relation: model.Near, Expected: []int{1, 2}})
	t.Add(self, "assert_almost_ne", model.API{Effects: model.Assert, Relation: model.Near, Negated: true, Expected: []int{1, 2}})
	t.Add(self, "assert_between", model.API{Effects: model.Assert, Relation: model.Between, Expected: []int{1, 2}})
	t.Add(self, "assert_true assert", model.API{Effects: model.Assert, Relation: model.Truthy})
	t.Add(self, "assert_false", model.API{Effects: model.Assert, Relation: model.Truthy, Negated: true})
	t.Add(self, "assert_not_null", model.API{Effects: model.Assert, Relation: model.Present})
	t.Add(self, "assert_null", model.API{Effects: model.Assert, Relation: model.Present, Negated: true})
	t.Add(self, "assert_signal_not_emitted assert_not_called", model.API{Effects: model.Assert, Negated: true})
	t.Add(self, "assert_signal_emitted assert_signal_emit_count assert_signal_emitted_with_parameters assert_called assert_call_count "+
		"assert_called_count assert_connected assert_not_connected assert_freed assert_not_freed", model.API{Effects: model.Assert})

	t.Add(self, "fail_test", model.API{Effects: model.Fail})
	t.Add(self, "pass_test", model.API{Effects: model.MayAssert})
	t.Add(self, "pending", model.API{Effects: model.Skip})
	t.Add(self, "use_parameters run_x_times", model.API{Effects: model.Parameterised})
	t.Add(self, "p", model.API{Effects: model.Log})
	t.Add(self, "wait_seconds yield_for", model.API{Effects: model.Sleep, Unit: time.Second, Async: true, Key: engineClock, Simulated: true})
	t.Add(self, "wait_for_signal yield_to", model.API{Effects: model.Retries})
	t.Add(self, "wait_until wait_while", model.API{Effects: model.Retries, Role: model.Retried})
	for suffix, unit := range map[string]time.Duration{"sec": time.Second, "msec": time.Millisecond, "usec": time.Microsecond} {
		t.Add(self, "get_elapsed_"+suffix, model.API{Effects: model.Clock | model.Elapsed, Key: engineClock, Unit: unit, Arg: model.NoArg})
	}
	t.Add(self, "add_child_autofree add_child_autoqfree autofree autoqfree auto_free", keepsValue())

	t.Refine("", lower.SkipOrder, func(_ model.Resolver, call *model.Value) *model.API {
		if order := call.Arg(0); order.Is(model.String) || order.Num != 0 {
			return &model.API{Effects: model.Skip}
		}
		return nil
	})
}

// keepsValue is the row of a call that gives back its argument.
func keepsValue() model.API {
	return model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		return &model.API{Effects: model.Pure, Returns: r.Origin(call.Arg(0)).Symbol}
	}}
}

func addGdUnit(t lang.Table) {
	t.Refine(self, "assert_that assert_bool assert_str assert_int assert_float assert_vector assert_vector2 assert_vector3 assert_array "+
		"assert_dict assert_file assert_object assert_result", lang.Expects)
	t.Add(self, "assert_func assert_signal await_signal_on", model.API{Effects: model.MayAssert | model.Retries})
	t.Add(anyObject, "await_signal await_signal_on await_func await_func_on simulate_until_signal simulate_until_object_signal",
		model.API{Effects: model.MayAssert | model.Retries})
	t.Add(self, "assert_failure assert_failure_await assert_error", model.API{Effects: model.Counts})
	t.Add(self, "fail", model.API{Effects: model.Fail})
	t.Add(self, "assert_not_yet_implemented", model.API{Effects: model.Todo | model.MayAssert})
	t.Add(self, "await_millis", model.API{Effects: model.Sleep, Unit: time.Millisecond, Async: true, Key: engineClock, Simulated: true})
	t.Add("", lower.SeedOrder, model.API{Effects: model.Seed, Covers: []string{globalGenerator}})
}

// Matcher is model.Dialect.Matcher.
func Matcher(name string) model.Matcher {
	switch name {
	case "is_equal", "is_same", "is_equal_ignoring_case", "contains_exactly", "contains_same_exactly":
		return model.Matcher{Relation: model.Equal}
	case "is_not_equal", "is_not_same", "is_not_equal_ignoring_case":
		return model.Matcher{Relation: model.Equal, Negated: true}
	case "is_equal_approx":
		return model.Matcher{Relation: model.Near}
	case "is_between":
		return model.Matcher{Relation: model.Between}
	case "is_less", "is_less_equal":
		return model.Matcher{Relation: model.Less}
	case "is_greater", "is_greater_equal":
		return model.Matcher{Relation: model.Greater}
	case "is_true":
		return model.Matcher{Relation: model.Truthy}
	case "is_false":
		return model.Matcher{Relation: model.Truthy, Negated: true}
	case "is_not_null":
		return model.Matcher{Relation: model.Present}
	case "is_null":
		return model.Matcher{Relation: model.Present, Negated: true}
	case "contains", "contains_same", "contains_keys", "contains_key_value", "starts_with", "ends_with":
		return model.Matcher{Relation: model.Contains}
	case "not_contains", "not_contains_same", "not_contains_keys":
		return model.Matcher{Relation: model.Contains, Negated: true}
	case "contains_exactly_in_any_order", "contains_same_exactly_in_any_order":
		return model.Matcher{Relation: model.SameSet}
	case "has_size", "has_length":
		return model.Matcher{Relation: model.Length}
	case "override_failure_message", "append_failure_message", "extract", "extractv":
		return model.Matcher{Modifier: true}
	}
	return model.Matcher{}
}
