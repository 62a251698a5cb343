package apis

import (
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

// addLanguage lists the functions that values pass through on their way to an assertion.
func addLanguage(t lang.Table) {
	t.Add("", "echo dump dd var_dump print_r printf error_log info logger ray codecept_debug", model.API{Effects: model.Log})
	t.Add("", "(string) strval vsprintf implode join number_format bin2hex base64_encode md5 sha1 hash dechex str_pad json_encode",
		model.API{Effects: model.Format | model.Pure})
	t.Add("", "sprintf", lang.Printf(model.API{Effects: model.Format | model.Pure}))
	t.Add("", "(int) (integer) (float) (double) intval floatval clone array_values iterator_to_array", model.API{Effects: model.Pure, Keeps: true})
	t.Add("", "(bool) (array) (object) abs round floor ceil min max intdiv substr trim strtolower strtoupper explode "+
		"array_keys array_merge array_slice array_sum collect e", model.API{Effects: model.Pure})
	t.Add("", "count sizeof strlen mb_strlen", model.API{Effects: model.Pure, Relation: model.Length})
	t.Add("", "array_push array_unshift", model.API{Effects: model.Appends})
	t.Add("", "sort rsort asort arsort ksort krsort natsort usort uasort uksort", model.API{Effects: model.Sort})
	t.Add("", "array_map", model.API{Effects: model.KeepsOrder, Role: model.Repeated})
	t.Add("", "event", model.API{Effects: model.Signals, Arg: model.NoArg})
	t.Add("", "array_filter array_walk array_reduce", model.API{Role: model.Repeated})
	t.Add("", "tap with rescue", model.API{Role: model.Inline})
	t.Refine("", "call_user_func call_user_func_array", func(_ model.Resolver, call *model.Value) *model.API {
		if callable := call.Arg(0); callable != nil && !callable.Is(model.Func) {
			return guessCallable(callable)
		}
		return &model.API{Role: model.Inline}
	})
	t.Add("", "register_shutdown_function", model.API{Role: model.Deferred})
	t.Add("", "exit die", model.API{Effects: model.Isolated}) // only a forked child can afford to
	t.Refine("", "include", func(_ model.Resolver, call *model.Value) *model.API {
		if call.Parent == nil && len(call.In.Calls) == 1 { // the whole test is in that file
			return &model.API{Effects: model.MayAssert}
		}
		return nil
	})

	t.Add(anyObject, "each eachSpread flatMap every", model.API{Role: model.Repeated})
	t.Add(anyObject, "map", model.API{Effects: model.KeepsOrder, Role: model.Repeated})
	t.Add(anyObject, "emit", model.API{Effects: model.Signals, Arg: model.ReceiverArg})
	t.Add(anyObject, "fetchAll", model.API{Effects: model.Pure, Keeps: true, Arg: model.ReceiverArg})
	t.Add(anyObject, "tap", model.API{Role: model.Inline})
	t.Add(anyObject, "sort sortBy sortKeys sortDesc", model.API{Effects: model.Sort, Arg: model.ReceiverArg})
}
