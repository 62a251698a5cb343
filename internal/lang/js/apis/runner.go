package apis

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

func (t *Table) runnerRow(name string) *model.API {
	root, rest, _ := strings.Cut(name, ".")
	switch root {
	case "expect", "expectTypeOf":
		return t.expectRow(root, rest)
	case "should":
		return shouldRow(rest)
	case "test(0)", "it(0)":
		if api := t.contextRow(rest); api != nil {
			return api
		}
	case "test", "it", "specify":
		if rest == "step" {
			return runs(model.Inline)
		}
		return declarationRow(model.Test, 0, rest)
	case "xit", "xtest", "xspecify":
		return declarationRow(model.Test, model.Skip, rest)
	case "fit":
		return declarationRow(model.Test, model.Focus, rest)
	case "describe", "context", "suite":
		return declarationRow(model.Suite, 0, rest)
	case "xdescribe", "xcontext":
		return declarationRow(model.Suite, model.Skip, rest)
	case "fdescribe":
		return declarationRow(model.Suite, model.Focus, rest)
	case "bench":
		return declarationRow(model.Benchmark, 0, rest)
	}
	switch name {
	case "beforeEach":
		return runs(model.BeforeEach)
	case "afterEach", "afterEach.always":
		return runs(model.AfterEach)
	case "beforeAll", "before":
		return runs(model.BeforeAll)
	case "afterAll", "after", "after.always":
		return runs(model.AfterAll)
	case "onTestFinished", "test(0).onTestFinished", "it(0).onTestFinished", "test(0).after", "it(0).after":
		return runs(model.Deferred)
	case "this.skip", "test(0).skip", "it(0).skip":
		return refined(skipsUnlessOnCondition)
	case "fail", "test(0).fail", "it(0).fail":
		return effect(model.Fail)
	case "assertType":
		return effect(model.MayAssert)
	case "vi.waitFor":
		return retriesWhileThrown()
	case "vi.waitUntil":
		return &model.API{Effects: model.Retries | model.MayAssert, Role: model.Retried}
	}
	// Vitest's test context carries its own expect.
	if _, method, ok := strings.Cut(name, "(0).expect"); ok && isTestOrHook(root) {
		return t.expectRow("expect", strings.TrimPrefix(method, "."))
	}
	return nil
}

func (t *Table) expectRow(root, method string) *model.API {
	switch method {
	case "", "soft", "element":
		if root == "expectTypeOf" {
			return effect(model.MayAssert)
		}
		return refined(func(_ model.Resolver, call *model.Value) *model.API {
			api := effect(model.Expect)
			if retries(call) {
				api.Effects, api.Role = model.Expect|model.Retries, model.Retried
			}
			if method == "soft" || t.Jasmine {
				api.Effects |= model.Soft
			}
			return api
		})
	case "poll":
		return &model.API{Effects: model.Expect | model.Retries, Role: model.Retried}
	case "objectContaining", "stringContaining":
		return &model.API{Effects: model.Pure, Keeps: true}
	case "arrayContaining":
		return effect(model.Pure | model.Sort)
	case "assertions", "hasAssertions":
		return effect(model.Counts)
	case "fail", "unreachable":
		return effect(model.Fail)
	}
	return nil
}

// retries reports whether expect(x) is followed by a matcher that waits, as awaited ones in Playwright do.
func retries(expect *model.Value) bool {
	if !expect.Parent.Is(model.Member) {
		return false
	}
	switch expect.Parent.Name {
	case "toPass":
		return true
	case "resolves", "rejects":
		return false
	}
	top := expect
	for top.Parent.Is(model.Member) || top.CalledBy() != nil {
		top = top.Parent
	}
	return top.Parent.Is(model.Await) && !expect.Arg(0).Is(model.Func) && !expect.Arg(0).Is(model.Await)
}

// declarationRow reads a chain such as skip.each().
func declarationRow(role model.Role, effects model.Effect, chain string) *model.API {
	for modifier := range strings.SplitSeq(chain, ".") {
		switch modifier {
		case "", "skipIf()", "runIf()", "if()", "shuffle", "sequential":
		case "only":
			effects |= model.Focus
		case "skip", "fixme":
			effects |= model.Skip
		case "todo":
			effects |= model.Todo
		case "concurrent":
			effects |= model.Parallel
		case "parallel":
			effects |= model.Isolated // Playwright gives each test a worker process
		case "serial":
			effects |= model.Serial
		case "each()", "for()":
			effects |= model.Parameterised
		case "fails", "failing", "fail":
			effects |= model.MayAssert
		case "configure":
			return refined(suiteMode)
		default:
			return nil
		}
	}
	return refined(func(r model.Resolver, call *model.Value) *model.API {
		title := call.Arg(0)
		if len(call.Args) > 1 && !title.Is(model.Func) && !call.Arg(1).Is(model.String) && !call.Arg(1).Is(model.Template) &&
			(effects&model.Skip == 0 || !isCondition(title)) ||
			len(call.Args) == 1 && (title.Is(model.String) || title.Is(model.Template) || title.Is(model.Func) && role == model.Suite) {
			return &model.API{Effects: effects | optionEffects(r, call) | bodyEffects(call, role, effects), Role: role}
		}
		if effects&model.Skip != 0 { // Playwright's test.skip() inside a test or suite
			return skipsUnlessOnCondition(r, call)
		}
		return nil
	})
}

// bodyEffects finds the check that is no call: a test that takes `done` fails unless it is called.
func bodyEffects(call *model.Value, role model.Role, effects model.Effect) model.Effect {
	index := slices.IndexFunc(call.Args, func(argument *model.Value) bool { return argument.Is(model.Func) })
	if role != model.Test || index < 0 {
		return 0
	}
	body := call.Args[index].Block
	if effects&model.Parameterised == 0 && takesCompletionCallback(body) {
		return model.MayAssert
	}
	return 0
}

// takesCompletionCallback tells `done` from a context, which is only asked for its members. In node:test it follows one.
func takesCompletionCallback(body *model.Block) bool {
	switch params := body.Params; len(params) {
	case 1:
		return params[0].Name != "" && slices.ContainsFunc(params[0].Reads, func(read *model.Value) bool { return !read.Parent.Is(model.Member) })
	case 2:
		return slices.ContainsFunc(params[1].Reads, func(read *model.Value) bool { return read.CalledBy() != nil || read.PassedTo() != nil })
	}
	return false
}

func isCondition(v *model.Value) bool {
	return v.Is(model.Bool) || v.Is(model.Op) && v.Name != "+"
}

func skipsUnlessOnCondition(_ model.Resolver, call *model.Value) *model.API {
	if first := call.Arg(0); first == nil || first.Is(model.String) || first.Is(model.Bool) && first.Num == 1 {
		return effect(model.Skip)
	}
	return nil
}

// optionEffects reads the object in test('title', { skip: true }, fn).
func optionEffects(r model.Resolver, call *model.Value) model.Effect {
	var effects model.Effect
	if options := call.Arg(1); options.Is(model.Record) {
		for name, option := range map[string]model.Effect{
			"skip": model.Skip, "only": model.Focus, "todo": model.Todo, "concurrent": model.Parallel, "fails": model.MayAssert,
		} {
			if value := r.Field(options, name); value.Is(model.Bool) && value.Num == 1 || value.Is(model.String) {
				effects |= option
			}
		}
	}
	return effects
}

func suiteMode(r model.Resolver, call *model.Value) *model.API {
	if r.Text(r.Field(call.Arg(0), "mode")) == "serial" {
		return effect(model.Serial)
	}
	return nil
}
