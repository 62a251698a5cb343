package golang

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// shareSuiteFields makes a variable of each field of a suite that only its tests touch. One value of
// the suite serves all of them, so what one test writes there the next one reads.
func (n *names) shareSuiteFields() {
	type field struct{ suite, name string }
	if !slices.ContainsFunc(n.file.Blocks, func(block *model.Block) bool { return block.Role == model.Suite }) {
		return
	}
	touchedElsewhere := map[string]bool{}
	var uses []*model.Value
	for _, member := range n.file.Members {
		if isFieldOfReceiver(member) {
			uses = append(uses, member)
		} else {
			touchedElsewhere[member.Name] = true
		}
	}
	variables := map[field]*model.Var{}
	for _, use := range uses {
		key := field{use.In.Class().Name, use.Name}
		if touchedElsewhere[key.name] || variables[key] == nil && !n.declaresWhole(key.suite, key.name) {
			continue
		}
		if variables[key] == nil {
			variables[key] = &model.Var{Name: use.Source(), Span: use.Span, In: n.file.Root, Writes: []model.Write{{}}}
		}
		use.Var = variables[key]
		if use.IsTarget() {
			use.Var.Writes = append(use.Var.Writes, model.Write{At: use.Parent, Value: use.Parent.Arg(0)})
		} else {
			use.Var.Reads = append(use.Var.Reads, use)
		}
	}
}

// isFieldOfReceiver recognises s.name in a test that is a method of s.
func isFieldOfReceiver(member *model.Value) bool {
	if !member.X.Is(model.Ref) || member.CalledBy() != nil || member.Parent.Is(model.List) && member.IsTarget() {
		return false
	}
	receiver := member.X.Var
	return receiver.Param == 0 && receiver.Type != nil && receiver.In.Role == model.Test && receiver.In.Parent.Name == receiver.Type.Name
}

// declaresWhole reports whether the file holds a suite's field, and no other file has a hook that could reset it.
func (n *names) declaresWhole(suite, field string) bool {
	class := flow.LastWrite(n.file.Exports[suite]).Value
	if !class.Is(model.Class) || class.Block.Fields[field] == nil {
		return false
	}
	return !slices.ContainsFunc([]string{"SetupTest", "SetUpTest", "BeforeTest", "TearDownTest", "AfterTest"}, func(hook string) bool {
		found, _ := n.find(n.file, class.Block.Bases[0].Name, hook)
		return found != nil && found.Path() != n.file.Path()
	})
}
