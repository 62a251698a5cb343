package link

import (
	"cmp"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
)

func isDeclaration(role model.Role) bool { return role >= model.Suite && role <= model.Benchmark }

// assignRoles goes from the outside in, because what a variable holds depends on which functions are hooks.
func (l *linker) assignRoles() {
	for _, block := range l.file.Blocks {
		if block.Shape == model.Function && block.Role == model.NoRole {
			if block.Role = l.role(block); isDeclaration(block.Role) {
				l.declare(block, block.Value.PassedTo())
			}
		}
	}
	for _, call := range l.file.Calls() {
		if role := l.API(call).Role; isDeclaration(role) && l.declared[call] == nil {
			end := source.Span{Lo: call.Span.Hi, Hi: call.Span.Hi}
			l.declare(&model.Block{Shape: model.Function, Role: role, Span: end, File: l.file, Parent: call.In, Bodiless: true}, call)
		}
	}
}

// role says what a function of any file is for.
func (l *linker) role(function *model.Block) model.Role {
	switch {
	case function.Role != model.NoRole || function.Shape != model.Function:
		return function.Role
	case function.Value.CalledBy() != nil:
		return model.Inline
	}
	return l.argumentRole(function.Value)
}

// argumentRole says how a call runs the function that it is given.
func (l *linker) argumentRole(argument *model.Value) model.Role {
	call := argument.PassedTo()
	if call == nil {
		return model.NoRole
	}
	if body := l.Body(call); body != nil {
		return l.summary(body).callbacks[slices.Index(call.Args, argument)]
	}
	role := l.API(call).Role
	if isDeclaration(role) && argument != callbackOf(call) {
		return model.NoRole
	}
	return role
}

// callbackOf returns the argument of a declaration that is its body, or nil.
func callbackOf(call *model.Value) *model.Value {
	for _, argument := range slices.Backward(call.Args) {
		if argument.Is(model.Func) {
			return argument
		}
	}
	for _, argument := range slices.Backward(call.Args) {
		if argument.Is(model.Ref) || argument.Is(model.Member) || argument.Is(model.Global) || argument.Is(model.Call) {
			return argument
		}
	}
	return nil
}

func (l *linker) declare(block *model.Block, call *model.Value) {
	l.declared[call] = block
	block.Decl, block.Name, block.NameSpan = call, "", call.X.Focus()
	title := call.Arg(0)
	if block.Role.IsHook() || title == nil || title.Is(model.Func) {
		return
	}
	block.Name = l.Text(title)
	if l.Body(call) != nil { // the project's own factory may change the title and add checks
		block.Name = model.Unknown + block.Name + model.Unknown
		block.Marks |= model.Parameterised | model.MayAssert
	}
	head := model.Value{Span: source.Span{Lo: call.Span.Lo, Hi: title.Span.Hi}, In: call.In}
	block.NameSpan = head.Focus()
}

// declaredBy returns the block that a call declares, or that the head of its chain does,
// as in it('x', fn)->skip().
func (l *linker) declaredBy(call *model.Value) *model.Block {
	for range maxDepth {
		if !call.Is(model.Call) {
			break
		}
		if block := l.declared[call]; block != nil {
			return block
		}
		call = call.Receiver()
	}
	return nil
}

// namedCallbackEvents returns the events of a declaration's function that is written elsewhere.
func (l *linker) namedCallbackEvents(call *model.Value) []*model.Event {
	callback := callbackOf(call)
	found := l.origin(callback, nil)
	if found.value.Is(model.Func) {
		return l.through(callback, l.summary(found.value.Block))
	}
	if api := l.row(found.symbol); api != nil && api.Refine == nil && api.Effects != 0 {
		return []*model.Event{{API: *api, At: callback, Site: callback}}
	}
	return nil
}

func (l *linker) collectDeclarations() {
	blocks := slices.Clone(l.file.Blocks)
	for _, block := range l.declared {
		if block.Bodiless {
			blocks = append(blocks, block)
		}
	}
	blocks = slices.DeleteFunc(blocks, func(block *model.Block) bool { return !isDeclaration(block.Role) })
	slices.SortStableFunc(blocks, func(a, b *model.Block) int { return cmp.Compare(a.Extent().Lo, b.Extent().Lo) })
	for _, block := range blocks {
		switch {
		case block.Role == model.Test:
			l.file.Tests = append(l.file.Tests, block)
		case block.Role.IsHook():
			suite := block.Parent.Owner()
			suite.Hooks = append(suite.Hooks, block)
		case block.Shape == model.ClassBody:
			l.inheritHooks(block, block, map[*model.Block]bool{block: true})
		}
	}
}

// inheritHooks gives a suite the hooks of its base classes and traits, the most distant first.
func (l *linker) inheritHooks(suite, class *model.Block, seen map[*model.Block]bool) {
	for _, base := range class.Bases {
		found := l.whole(l.origin(base, nil))
		if api := l.row(model.Symbol{Module: found.symbol.Module, Name: found.symbol.Name + "(base)"}); found.named() && api != nil {
			role := cmp.Or(api.Role, model.BeforeEach)
			suite.Hooks = append(suite.Hooks, hookOf(suite, role, []*model.Event{{API: *api}}))
		}
		if parent := found.value; parent.Is(model.Class) && !seen[parent.Block] {
			seen[parent.Block] = true
			suite.Marks |= parent.Block.Marks & model.Isolated
			l.inheritHooks(suite, parent.Block, seen)
			l.addHooks(suite, l.summary(parent.Block).hooks)
		}
	}
}
