package audit

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
)

// mostInHelper bounds what one use of a helper counts for, as helpers that call each other multiply.
const mostInHelper = 500

// usedCalls returns a test file's calls, with those of a helper, in any file, once for each call of it.
// How a suite divides its code among helpers then does not change its shares.
func usedCalls(file *model.File) (calls []*model.Value) {
	h := helpers{file: file, inside: map[*model.Block][]*model.Value{}}
	for _, call := range file.Calls() {
		h.through(call)
	}
	for _, call := range file.Calls() {
		if _, isCalled := h.inside[homeOf(call)]; !isCalled {
			calls = append(append(calls, call), h.through(call)...)
		}
	}
	return calls
}

type helpers struct {
	file   *model.File
	inside map[*model.Block][]*model.Value // by each helper that is called
}

// through returns the calls that a call leads to.
func (h helpers) through(call *model.Value) []*model.Value {
	body := h.file.Body(call)
	if body == nil || body.File.Product || isInline(body) {
		return nil
	}
	calls, known := h.inside[body]
	if !known {
		h.inside[body] = nil // which ends recursion
		for _, inner := range body.Calls {
			if homeOf(inner) == body && len(calls) < mostInHelper {
				calls = append(append(calls, inner), h.through(inner)...)
			}
		}
		h.inside[body] = slices.Clip(calls)
	}
	return calls
}

// homeOf returns the function whose every call makes a call: the nearest that is not a callback.
func homeOf(call *model.Value) *model.Block {
	home := call.In.Func()
	for isInline(home) {
		home = home.Parent.Func()
	}
	return home
}

func isInline(function *model.Block) bool {
	return function.Shape == model.Function && (function.Value.PassedTo() != nil || function.Value.CalledBy() != nil)
}
