package lower

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
)

// names resolves the names of classes and functions in one namespace.
type names struct {
	namespace          string
	classes, functions map[string]string // by alias in lower case
}

// FunctionKey returns the key in File.Exports of a function, whatever its namespace and case.
func FunctionKey(name string) string { return strings.ToLower(ShortName(name)) + "()" }

// ShortName returns a name without its namespace.
func ShortName(name string) string { return name[strings.LastIndexByte(name, '\\')+1:] }

func (s *names) use(declaration syntax.Node) {
	if s.classes == nil {
		s.classes, s.functions = map[string]string{}, map[string]string{}
	}
	clauses, prefix := declaration, ""
	if group := declaration.Child("namespace_use_group"); group.Exists() {
		clauses, prefix = group, declaration.First().Text()+`\`
	}
	for clause := range clauses.Children() {
		full := strings.TrimPrefix(prefix+clause.First().Text(), `\`)
		alias := ShortName(full)
		if renamed := clause.Child("namespace_aliasing_clause"); renamed.Exists() {
			alias = renamed.First().Text()
		}
		switch {
		case declaration.Child("function").Exists(), clause.Child("function").Exists():
			s.functions[strings.ToLower(alias)] = full
		case !declaration.Child("const").Exists() && !clause.Child("const").Exists():
			s.classes[strings.ToLower(alias)] = full
		}
	}
}

func (s *names) qualify(name string) string {
	if s.namespace == "" {
		return name
	}
	return s.namespace + `\` + name
}

func (s *names) class(name string) string {
	first, rest, qualified := strings.Cut(name, `\`)
	switch full, isAlias := s.classes[strings.ToLower(first)]; {
	case first == "":
		return rest
	case first == "namespace":
		return s.qualify(rest)
	case isAlias && qualified:
		return full + `\` + rest
	case isAlias:
		return full
	}
	return s.qualify(name)
}

// function returns a name in lower case. One without a namespace stays so, since PHP falls back
// to the global function.
func (s *names) function(name string) string {
	if strings.Contains(name, `\`) {
		return strings.ToLower(s.class(name))
	}
	name = strings.ToLower(name)
	if full, isAlias := s.functions[name]; isAlias {
		return strings.ToLower(full)
	}
	return name
}

// variables are those of one function. PHP has no narrower scope, and a use is enough to declare one.
type variables struct {
	function *model.Block
	byName   map[string]*model.Var
	outer    *variables // set for an arrow function, which sees them all
}

func (s *variables) add(variable *model.Var) *model.Var {
	if s.byName == nil {
		s.byName = map[string]*model.Var{}
	}
	s.byName[variable.Name] = variable
	return variable
}

func (l *lowerer) variable(n syntax.Node) *model.Var {
	for s := l.variables; s != nil; s = s.outer {
		if known := s.byName[n.Text()]; known != nil {
			return known
		}
	}
	return l.variables.add(l.NewVar(n.Text(), n.Span(), l.variables.function))
}

func (l *lowerer) variableUse(n syntax.Node) *model.Value {
	switch name := n.Text(); name {
	case "$this":
		return l.New(model.This, n.Span())
	case "$GLOBALS", "$_SERVER", "$_ENV", "$_GET", "$_POST", "$_FILES", "$_COOKIE", "$_SESSION", "$_REQUEST":
		return l.Named(model.Global, name, n.Span())
	}
	return l.Ref(l.variable(n), n.Span())
}

// className lowers what stands before :: or after new.
func (l *lowerer) className(n syntax.Node) *model.Value {
	if kind := n.Kind(); kind != "name" && kind != "qualified_name" && kind != "relative_scope" {
		return l.required(n)
	}
	switch class := l.Block().Class(); strings.ToLower(n.Text()) {
	case "self", "static":
		return l.New(model.This, n.Span())
	case "parent":
		if class == nil || len(class.Bases) == 0 {
			return l.New(model.Opaque, n.Span())
		}
		return &model.Value{Kind: model.Choice, Args: class.Bases[len(class.Bases)-1:], Span: n.Span(), In: l.Block()}
	}
	return l.From(n, l.Named(model.Import, l.names.class(n.Text()), n.Span()))
}

// typeName lowers a type that names a class, with or without others, and drops any other.
func (l *lowerer) typeName(n syntax.Node) *model.Value {
	switch n.Kind() {
	case "optional_type", "union_type":
		return l.typeName(n.First())
	case "named_type":
		return l.className(n.First())
	}
	return nil
}
