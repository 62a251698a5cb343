package snapshot

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

// hidesSnapshots reports whether a test may take snapshots that are not among its assertions, or
// keeps its stored ones although it does not run.
func (s *Set) hidesSnapshots(test *model.Block) bool {
	if test.Bodiless || test.Inherits(model.Skip|model.Todo) {
		return true
	}
	known := map[*model.Value]bool{}
	for _, assertion := range test.Asserts() {
		known[assertion.Call] = assertion.Relation != model.OtherRelation
		if name := assertion.Matcher; !known[assertion.Call] && !strings.HasPrefix(name, "toHave") && !strings.HasPrefix(name, "toBe") {
			return true // a matcher of the project's own may be built on snapshots
		}
	}
	return slices.ContainsFunc(test.Calls, func(call *model.Value) bool { return !known[call] && s.maySnapshot(call) })
}

func (s *Set) maySnapshot(call *model.Value) bool {
	speaksOfThem := func(text string) bool { return strings.Contains(text, "napshot") }
	if body := s.file.Body(call); body != nil {
		return body.File != s.file && speaksOfThem(body.File.Source.Text) ||
			slices.ContainsFunc(s.file.Reached(call), func(symbol model.Symbol) bool { return speaksOfThem(symbol.Name) })
	}
	// An unseen function whose result is dropped is there for its checks.
	statement := call.Parent == nil || call.Parent.Is(model.Await) && call.Parent.Parent == nil || call.Parent.Is(model.Return)
	return speaksOfThem(call.CalleeName()) || statement && call.Receiver() == nil && s.file.Origin(call.X).Symbol.Module != "@testing-library/react"
}

// suitesWithUnseenTests returns the suites, or the file, in which a call may declare tests.
func (s *Set) suitesWithUnseenTests() []*model.Block {
	declares := map[*model.Value]bool{}
	for _, test := range s.file.Tests {
		for call := range test.Decl.Parts() {
			declares[call] = true
		}
	}
	var suites []*model.Block
	for event := range s.file.With(model.DeclaresTests) {
		suites = append(suites, event.In.Owner())
	}
	for _, call := range s.file.Calls() {
		owner := call.In.Owner()
		if owner.Role != model.Suite && owner.Shape != model.Module || call.Parent != nil && !call.Parent.Is(model.Return) {
			continue
		}
		if !slices.ContainsFunc(slices.Collect(call.Parts()), func(part *model.Value) bool { return declares[part] }) && !s.isSetUp(call) {
			suites = append(suites, owner)
		}
	}
	return suites
}

// isSetUp reports whether a statement of a suite is known to declare no test of its own.
func (s *Set) isSetUp(call *model.Value) bool {
	if api := s.file.API(call); api.Effects != 0 || api.Role != model.NoRole {
		return true
	}
	if slices.ContainsFunc(call.Args, func(arg *model.Value) bool { return arg.Is(model.Func) && arg.Block.Role != model.NoRole }) {
		return true
	}
	head := call
	for head.X != nil {
		head = head.X
	}
	return slices.Contains([]string{"jest", "vi", "expect", "Object", "console", "require", "uses", "covers", "pest", "dataset", "declare"}, head.Name)
}

// inherits reports whether a test class may get a snapshot's test, or its own way of naming
// snapshots, from a base class or trait in the project.
func (s *Set) inherits(stored *Stored) bool {
	if s.file.Lang == model.JS {
		return false
	}
	name, seen := stored.layout.Fold(stored.Name), map[*model.Block]bool{}
	var search func(class *model.Block) bool
	search = func(class *model.Block) bool {
		text := class.File.Source.Slice(class.Span)
		if seen[class] = true; strings.Contains(text, "getSnapshotId") || class.File != s.file && strings.Contains(stored.layout.Fold(text), name) {
			return true
		}
		return slices.ContainsFunc(class.Bases, func(base *model.Value) bool {
			origin := s.file.Origin(base).Value
			return origin.Is(model.Class) && !seen[origin.Block] && search(origin.Block)
		})
	}
	return slices.ContainsFunc(s.file.Blocks, func(block *model.Block) bool { return block.Shape == model.ClassBody && search(block) })
}
