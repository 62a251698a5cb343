// Package expectation reads expect(...) chains as they are spelled, for the rules that judge or
// rewrite the spelling. Rules about what an assertion means use model.Assertion.
package expectation

import (
	"iter"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/source"
)

// Chain is expect(Subject) and the names that follow it, up to the first call.
type Chain struct {
	Start     *model.Value // the call of expect, expect.soft, expect.poll or expect.element
	Subject   *model.Value // may be nil
	Modifiers []string
	Not       bool
	Matcher   string       // the last name; "" if there is none
	End       *model.Value // the matcher's call; its Member if it is never called; else Start
}

// All returns a file's chains in source order.
func All(pass *rule.Pass) []Chain { return rule.Shared(pass, decode) }

func decode(file *model.File) []Chain {
	chains := make([]Chain, 0, len(file.Asserts))
	for _, assertion := range file.Asserts {
		start := assertion.Start
		if repeated := len(chains) > 0 && chains[len(chains)-1].Start == start; !repeated && isExpect(file, start) {
			chains = append(chains, read(start))
		}
	}
	return chains
}

func isExpect(file *model.File, call *model.Value) bool {
	if !call.Is(model.Call) || !file.API(call).Has(model.Expect) {
		return false
	}
	name := file.Origin(call.X).Symbol.Name
	switch name[strings.LastIndexByte(name, '.')+1:] {
	case "expect", "soft", "poll", "element":
		return true
	}
	return false
}

func read(start *model.Value) Chain {
	chain := Chain{Start: start, Subject: start.Arg(0), End: start}
	for chain.End.Parent.Is(model.Member) {
		if chain.Matcher != "" {
			chain.Modifiers = append(chain.Modifiers, chain.Matcher)
			chain.Not = chain.Not != (chain.Matcher == "not")
		}
		chain.End = chain.End.Parent
		chain.Matcher = chain.End.Name
	}
	if call := chain.End.CalledBy(); call != nil {
		chain.End = call
	}
	return chain
}

// Plain yields the chains of the form expect(subject).matcher(...), with or without not.
func Plain(pass *rule.Pass) iter.Seq[Chain] {
	return func(yield func(Chain) bool) {
		for _, chain := range All(pass) {
			if chain.isPlain() && !yield(chain) {
				return
			}
		}
	}
}

// Ending returns the plain chain whose matcher call is v.
func Ending(pass *rule.Pass, v *model.Value) (Chain, bool) {
	start := v.Receiver()
	for start.Is(model.Member) {
		start = start.X
	}
	return Starting(pass, start)
}

// Starting returns the plain chain whose expect call is v.
func Starting(pass *rule.Pass, v *model.Value) (Chain, bool) {
	if !isExpect(pass.File, v) {
		return Chain{}, false
	}
	chain := read(v)
	return chain, chain.isPlain()
}

func (c Chain) isPlain() bool {
	return c.Called() && c.Subject != nil && !c.Retries() && (len(c.Modifiers) == 0 || len(c.Modifiers) == 1 && c.Not)
}

// Called reports whether the chain ends in a call of its matcher.
func (c Chain) Called() bool { return c.Matcher != "" && c.End.Is(model.Call) }

// Retries reports whether the chain starts with expect.poll or expect.element.
func (c Chain) Retries() bool {
	return c.Start.CalleeName() == "poll" || c.Start.CalleeName() == "element"
}

// Unwraps reports whether the chain has resolves or rejects.
func (c Chain) Unwraps() bool {
	return slices.Contains(c.Modifiers, "resolves") || slices.Contains(c.Modifiers, "rejects")
}

// Arg returns an argument of the matcher, or nil.
func (c Chain) Arg(index int) *model.Value { return c.End.Arg(index) }

// MatcherSpan returns the span of the last name.
func (c Chain) MatcherSpan() source.Span {
	if c.Called() {
		return c.End.X.NameSpan()
	}
	return c.End.NameSpan()
}

// Focus returns the first line of the whole chain.
func (c Chain) Focus() source.Span {
	return (&model.Value{Span: c.End.Span, In: c.End.In}).Focus()
}

// Compares reports whether the matcher is toBe, toEqual or toStrictEqual with an argument.
func (c Chain) Compares() bool {
	return (c.Matcher == "toBe" || c.Matcher == "toEqual" || c.Matcher == "toStrictEqual") && c.Arg(0) != nil
}

// WantsNull reports whether the matcher, without regard to not, accepts null alone.
func (c Chain) WantsNull() bool {
	return c.Matcher == "toBeNull" || c.Compares() && c.Arg(0).Is(model.Null) && c.Arg(0).Source() == "null"
}

// Truth returns what the chain demands of a boolean subject.
func (c Chain) Truth() (wanted, ok bool) {
	switch {
	case c.Matcher == "toBeTruthy", c.Matcher == "toBeFalsy":
		return (c.Matcher == "toBeTruthy") != c.Not, true
	case c.Compares() && c.Arg(0).Is(model.Bool):
		return (c.Arg(0).Num == 1) != c.Not, true
	}
	return false, false
}

// Presence returns whether the chain demands that an element is there, or that it is not.
func (c Chain) Presence() (present, ok bool) {
	switch c.Matcher {
	case "toBeInTheDocument", "toBeOnTheScreen", "toBeTruthy", "toBeDefined":
		return !c.Not, true
	case "toBeNull", "toBeFalsy":
		return c.Not, true
	}
	return false, false
}

// TakesSnapshot reports whether the matcher compares with a stored or inline snapshot.
func (c Chain) TakesSnapshot() bool {
	return strings.HasPrefix(c.Matcher, "to") && strings.HasSuffix(c.Matcher, "Snapshot")
}
