package model

import (
	"cmp"
	"slices"

	"github.com/testvet/testvet/internal/base/source"
)

type scope struct {
	parent   *scope
	function bool
	vars     []*Var
	byName   map[string]*Var // replaces the search through vars once there are many
}

type pendingName struct {
	ref   *Value
	scope *scope
}

func (s *scope) own(name string) *Var {
	if s.byName != nil {
		return s.byName[name]
	}
	for _, variable := range s.vars {
		if variable.Name == name {
			return variable
		}
	}
	return nil
}

func (s *scope) add(variable *Var) {
	const few = 8
	if s.vars = append(s.vars, variable); len(s.vars) <= few {
		return
	}
	if s.byName == nil {
		s.byName = map[string]*Var{}
		for _, earlier := range s.vars {
			s.byName[earlier.Name] = earlier
		}
	}
	s.byName[variable.Name] = variable
}

func (s *scope) find(name string) *Var {
	for ; s != nil; s = s.parent {
		if variable := s.own(name); variable != nil {
			return variable
		}
	}
	return nil
}

// PushScope starts a scope for names, as braces do.
func (b *Builder) PushScope() { b.scope = &scope{parent: b.scope} }

// PopScope ends the innermost scope.
func (b *Builder) PopScope() { b.scope = b.scope.parent }

// Declare returns the variable of that name in the innermost scope, and makes it if there is none.
func (b *Builder) Declare(name string, span source.Span) *Var {
	return b.declareIn(b.scope, b.block, name, span)
}

// Hoist is Declare in the scope of the function.
func (b *Builder) Hoist(name string, span source.Span) *Var {
	s := b.scope
	for !s.function {
		s = s.parent
	}
	return b.declareIn(s, b.block.Func(), name, span)
}

func (b *Builder) declareIn(s *scope, block *Block, name string, span source.Span) *Var {
	variable := s.own(name)
	if variable == nil {
		variable = b.NewVar(name, span, block)
		s.add(variable)
	}
	return variable
}

// NewVar makes a variable that no scope holds, for a frontend that resolves names itself.
func (b *Builder) NewVar(name string, span source.Span, in *Block) *Var {
	variable := &Var{Name: name, Span: span, In: in}
	b.File.Vars = append(b.File.Vars, variable)
	return variable
}

// AddParam makes a variable the next parameter of the open function.
func (b *Builder) AddParam(variable *Var) *Var {
	b.block.Params = append(b.block.Params, variable)
	variable.Param = len(b.block.Params)
	return variable
}

// Constructor is the name under which a class holds its constructor.
const Constructor = "constructor"

// FieldOf returns a field or method of a class, and makes it if there is none.
func (b *Builder) FieldOf(class *Block, name string, span source.Span) *Var {
	if class.Fields[name] == nil {
		if class.Fields == nil {
			class.Fields = map[string]*Var{}
		}
		class.Fields[name] = b.NewVar(name, span, class)
	}
	return class.Fields[name]
}

// Bind gives a variable a value without an assignment: a function, an import or a default.
func (v *Var) Bind(value *Value) {
	if value.Is(Func) && v.Param == 0 {
		value.Block.Holder = v
	}
	v.Writes = append(v.Writes, Write{Value: value})
}

// Lookup returns the variable that a name has meant so far, or nil.
func (b *Builder) Lookup(name string) *Var { return b.scope.find(name) }

// Name makes a use of a name. Finish turns it into a Ref, or a Global if no scope around it
// declares the name, so a use may come before its declaration.
func (b *Builder) Name(name string, span source.Span) *Value {
	v := b.Named(Global, name, span)
	b.names = append(b.names, pendingName{v, b.scope})
	return v
}

// Ref makes a use of a known variable.
func (b *Builder) Ref(variable *Var, span source.Span) *Value {
	v := b.Named(Ref, variable.Name, span)
	v.Var = variable
	b.names = append(b.names, pendingName{ref: v})
	return v
}

func (b *Builder) resolveNames() {
	for _, name := range b.names {
		if name.scope != nil {
			name.ref.Var = name.scope.find(name.ref.Name)
		}
		if name.ref.Var != nil {
			name.ref.Kind = Ref
			recordRead(name.ref)
		}
	}
}

// resolveFields ties this.x to the field x, which an assignment is enough to declare.
func (b *Builder) resolveFields() {
	for _, member := range b.fields {
		if class := member.In.Class(); class != nil && member.IsTarget() {
			b.FieldOf(class, member.Name, member.Span)
		}
	}
	for _, member := range b.fields {
		if class := member.In.Class(); class != nil && class.Fields[member.Name] != nil {
			member.Var = class.Fields[member.Name]
			recordRead(member)
		}
	}
	for _, block := range b.File.Blocks {
		for _, field := range block.Fields { // some may also be read by their bare names
			slices.SortStableFunc(field.Reads, func(a, b *Value) int { return cmp.Compare(a.Order, b.Order) })
		}
	}
}

func recordRead(use *Value) {
	if !use.IsTarget() {
		use.Var.Reads = append(use.Var.Reads, use)
	}
}

// IsTarget reports whether an assignment writes to v itself.
func (v *Value) IsTarget() bool {
	if v.Parent.Is(List) {
		v = v.Parent
	}
	return v.Parent.Is(Assign) && v.Parent.X == v
}

// Class returns the innermost class around b, or nil.
func (b *Block) Class() *Block {
	for b != nil && b.Shape != ClassBody {
		b = b.Parent
	}
	return b
}
