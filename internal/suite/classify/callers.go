package classify

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// addHelperCall finds the test's line that called a Go helper. Without t.Helper, a report has only the helper's.
func (e *evidence) addHelperCall() {
	if len(e.frames) != 1 || e.Declaration == nil || e.Declaration.File.Lang != model.Go || e.ownLine() > 0 {
		return
	}
	if call := callOf(e.functionAt(e.frames[0]), e.Declaration); call != nil {
		e.addCaller(call)
	}
}

// addHookCall finds the hook that ran the outermost function of the stack. A hook has no frame
// if it is given the function itself, or returns the function's promise without awaiting it.
func (e *evidence) addHookCall() {
	if len(e.frames) == 0 || e.Declaration == nil || e.ownLine() > 0 {
		return
	}
	function := e.functionAt(e.frames[len(e.frames)-1])
	if function == "" || callOf(function, e.Declaration) != nil {
		return
	}
	for hook := range e.Declaration.HooksAround() {
		if hook.Decl == nil || hook.Role != model.BeforeAll && hook.Role != model.BeforeEach {
			continue
		}
		if call := callOf(function, hook); call != nil {
			e.addCaller(call)
			return
		}
		if slices.ContainsFunc(hook.Decl.Args, func(given *model.Value) bool { return !given.IsLiteral() && given.Name == function }) {
			e.addCaller(hook.Decl)
			return
		}
	}
}

// addSteps reads the titles of the failed test.step calls from the source, since JUnit has none.
func (e *evidence) addSteps() {
	line := e.ownLine()
	if line == 0 || e.Failure.Steps != nil {
		return
	}
	text := e.Declaration.File.Source
	for _, block := range e.ownBlocks() {
		if block.Value == nil || text.LineOf(block.Span.Lo) > line || text.LineOf(block.Span.Hi) < line {
			continue
		}
		if call := block.Value.PassedTo(); call.CalleeName() == "step" && call.Arg(0).Is(model.String) {
			e.Failure.Steps = append(e.Failure.Steps, call.Arg(0).Name)
		}
	}
}

func (e *evidence) addCaller(call *model.Value) {
	text := call.File().Source
	at := text.Position(call.Span.Lo)
	e.frames = append(e.frames, results.Frame{File: text.Path, Line: at.Line, Column: at.Column})
}

// callOf returns a block's first call of a function, or nil.
func callOf(function string, in *model.Block) *model.Value {
	if at := slices.IndexFunc(in.Calls, func(call *model.Value) bool { return function != "" && call.CalleeName() == function }); at >= 0 {
		return in.Calls[at]
	}
	return nil
}

// functionAt names the function around a frame, or returns "" for a test, a hook or a callback.
// It asks the source, since source maps give a frame the name of whatever it was calling.
func (e *evidence) functionAt(frame results.Frame) string {
	block := e.blockAt(frame)
	if block == nil {
		return ""
	}
	function := block.Func()
	if function.Role == model.Test || function.Decl != nil {
		return ""
	}
	if function.Name == "" && function.Value != nil && function.Value.Parent.Is(model.Assign) {
		return function.Value.Parent.X.Name // exports.reset = () => {}
	}
	return function.Name
}
