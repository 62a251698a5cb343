package model

import (
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// Builder is how a frontend makes a File. The frontend walks its tree in the order of evaluation
// and builds each value after its parts. The Builder keeps the links: parents, blocks, and the
// reads and writes of variables.
type Builder struct {
	File *File

	block                        *Block
	scope                        *scope
	names                        []pendingName
	fields                       []*Value
	steps, calls, assigns, exits []*Value
	extents                      []extent // parallel to File.Blocks
	open                         []int    // indexes of the open blocks
	parts                        map[*Value]*Value
	values                       []Value
	made                         int // values that there has been room for
	lists                        []*Value
}

// extent is a block's share of the calls, assignments, exits, steps and blocks.
type extent struct{ from, to [5]int }

// NewBuilder starts a file, with its root block and scope open.
func NewBuilder(src *source.File, lang Lang, tree *syntax.Tree) *Builder {
	b := &Builder{File: &File{Source: src, Lang: lang, Tree: tree, Exports: map[string]*Value{}}}
	if tree != nil {
		b.File.Unparsed = tree.Errors
		for _, entry := range tree.Entries {
			if entry.Flags&syntax.Extra != 0 && tree.Grammar.Kinds[entry.Symbol] == "comment" {
				b.File.Comments = append(b.File.Comments, source.Span{Lo: entry.Lo, Hi: entry.Hi})
			}
		}
	}
	b.File.Root = b.Open(Module, source.Span{Hi: uint32(len(src.Text))})
	return b
}

// Block returns the innermost open block.
func (b *Builder) Block() *Block { return b.block }

// Open starts a block. A function, class or module also starts a scope.
func (b *Builder) Open(shape Shape, span source.Span) *Block {
	b.block = &Block{Shape: shape, Span: span, File: b.File, Parent: b.block, Order: uint32(len(b.steps))}
	b.open = append(b.open, len(b.extents))
	b.File.Blocks = append(b.File.Blocks, b.block)
	b.extents = append(b.extents, extent{from: b.counts()})
	if shape <= ClassBody {
		b.PushScope()
		b.scope.function = true
	}
	return b.block
}

// Close ends the innermost block. For a function or class it returns the value that stands for it.
func (b *Builder) Close() *Value {
	block, last := b.block, len(b.open)-1
	b.extents[b.open[last]].to = b.counts()
	b.block, b.open = block.Parent, b.open[:last]
	switch block.Shape {
	case Function:
		block.Value = b.New(Func, block.Span)
	case ClassBody:
		block.Value = b.New(Class, block.Span)
	default:
		return nil
	}
	b.PopScope()
	block.Value.Block = block
	return block.Value
}

func (b *Builder) counts() [5]int {
	return [5]int{len(b.calls), len(b.assigns), len(b.exits), len(b.steps), len(b.File.Blocks)}
}

// Decide makes a value the condition of a branch or loop.
func (b *Builder) Decide(block *Block, condition *Value) {
	block.Cond = condition
	if condition != nil && condition.Parent == nil {
		b.Wrap(Condition, condition, condition.Span).Block = block
	}
}

// JoinArms marks blocks as the arms of one statement.
func JoinArms(arms ...*Block) {
	for _, arm := range arms {
		arm.Arms = arms
	}
}

// New makes a value without parts.
func (b *Builder) New(kind Kind, span source.Span) *Value {
	if len(b.values) == 0 {
		b.values = b.moreValues()
	}
	v := &b.values[0]
	b.values = b.values[1:]
	v.Kind, v.Span, v.In, v.Order = kind, span, b.block, uint32(len(b.steps))
	return v
}

// From records the node that a value was lowered from.
func (b *Builder) From(node syntax.Node, v *Value) *Value {
	if v != nil && v.node == 0 {
		v.node = node.Index()
	}
	return v
}

// Named makes a String, Global or Import.
func (b *Builder) Named(kind Kind, name string, span source.Span) *Value {
	v := b.New(kind, span)
	v.Name = name
	if kind == Import {
		b.File.Imports = append(b.File.Imports, v)
	}
	return v
}

// Numeric makes a Number or Bool.
func (b *Builder) Numeric(kind Kind, number float64, span source.Span) *Value {
	v := b.New(kind, span)
	v.Num = number
	return v
}

// Wrap makes a value whose X is x, which may be nil: Await, Spread, Return, Throw, Break or Continue.
func (b *Builder) Wrap(kind Kind, x *Value, span source.Span) *Value {
	v := b.Compose(kind, "", x, nil, span)
	if kind >= Return {
		b.exits, b.steps = append(b.exits, v), append(b.steps, v)
	}
	if function := b.block.Func(); kind == Return && x != nil {
		function.Returns = append(function.Returns, x)
	}
	return v
}

// Compose makes a value from parts: Opaque, Index, Op, Choice, Template, List, Record, Field or Element.
// It copies args and drops nil ones.
func (b *Builder) Compose(kind Kind, name string, x *Value, args []*Value, span source.Span) *Value {
	v := b.New(kind, span)
	v.Name, v.X = name, x
	if x != nil {
		x.Parent = v
	}
	if len(args) > len(b.lists) {
		b.lists = make([]*Value, max(len(args), 128))
	}
	count := 0
	for _, arg := range args {
		if arg != nil {
			arg.Parent, b.lists[count] = v, arg
			count++
		}
	}
	v.Args, b.lists = b.lists[:count:count], b.lists[count:]
	return v
}

// Member makes x.name.
func (b *Builder) Member(x *Value, name string, span source.Span) *Value {
	v := b.Compose(Member, name, x, nil, span)
	b.File.Members = append(b.File.Members, v)
	if x.Is(This) {
		b.fields = append(b.fields, v)
	}
	return v
}

// Call makes callee(args).
func (b *Builder) Call(callee *Value, args []*Value, span source.Span) *Value {
	v := b.Compose(Call, "", callee, args, span)
	b.calls, b.steps = append(b.calls, v), append(b.steps, v)
	return v
}

// Assign makes an assignment. The target of a pattern is a List of the variables in it; see Takes.
func (b *Builder) Assign(target *Value, operator string, value *Value, span source.Span) *Value {
	v := b.Compose(Assign, operator, target, []*Value{value}, span)
	b.assigns, b.steps = append(b.assigns, v), append(b.steps, v)
	return v
}

// Takes says which value one target of a pattern takes. Without it, the value is unknown.
func (b *Builder) Takes(target, value *Value) {
	if b.parts == nil {
		b.parts = map[*Value]*Value{}
	}
	b.parts[target] = value
}

// Select returns x.name as a value that is not written anywhere, for a part of a pattern or an
// imported name. x keeps its parent.
func Select(x *Value, name string) *Value {
	if x == nil {
		return nil
	}
	return &Value{Kind: Member, Name: name, X: x, Span: x.Span, In: x.In, Order: x.Order}
}

// Finish resolves names and returns the file.
func (b *Builder) Finish() *File {
	b.Close()
	for i, block := range b.File.Blocks {
		from, to := b.extents[i].from, b.extents[i].to
		block.Calls, block.Assigns, block.Exits = b.calls[from[0]:to[0]], b.assigns[from[1]:to[1]], b.exits[from[2]:to[2]]
		block.Steps, block.Inner = b.steps[from[3]:to[3]], b.File.Blocks[from[4]:to[4]]
	}
	b.resolveNames()
	b.resolveFields()
	for _, assign := range b.assigns {
		for target := range assign.Targets() {
			b.recordWrite(assign, target)
		}
	}
	return b.File
}

func (b *Builder) recordWrite(assign, target *Value) {
	if target.Var == nil {
		return
	}
	write := Write{At: assign, Value: b.parts[target]}
	if target == assign.X && (assign.Name == Set || assign.Name == Define) {
		write.Value = assign.Arg(0)
	}
	if assign.Name == Define && write.Value.Is(Func) {
		write.Value.Block.Holder = target.Var
	}
	target.Var.Writes = append(target.Var.Writes, write)
}
