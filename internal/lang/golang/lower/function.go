package lower

import (
	"go/ast"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/analysis/model"
)

// suiteHooks are the methods that testify, gocheck and gRPC's grpctest call around a suite's tests.
var suiteHooks = [...]struct {
	name string
	role model.Role
}{
	{"SetupSuite", model.BeforeAll}, {"SetUpSuite", model.BeforeAll},
	{"SetupTest", model.BeforeEach}, {"SetUpTest", model.BeforeEach}, {"BeforeTest", model.BeforeEach}, {"Setup", model.BeforeEach},
	{"TearDownTest", model.AfterEach}, {"AfterTest", model.AfterEach}, {"Teardown", model.AfterEach},
	{"TearDownSuite", model.AfterAll},
}

// HookSuffix follows "Type.Method" in the export of a class that holds that method as a hook.
const HookSuffix = " hook"

func (l *lowerer) funcDecl(decl *ast.FuncDecl) {
	name := decl.Name.Name
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		function := l.namedFunction(decl, l.functionRole(decl))
		if name != "_" && name != "init" {
			l.declare(decl.Name).Bind(function)
		}
		return
	}
	receiver := lastName(decl.Recv.List[0].Type)
	role := l.methodRole(decl)
	if role == model.NoRole {
		l.File.Exports[receiver+"."+name] = l.namedFunction(decl, role)
		return
	}
	// A type's methods need not stand together, so each test and hook gets a class of its own.
	// A test's class inherits from those of the hooks.
	suite := l.Open(model.ClassBody, l.span(decl))
	suite.Name, suite.NameSpan = receiver, l.span(decl.Recv.List[0].Type)
	l.File.Exports[receiver+"."+name] = l.namedFunction(decl, role)
	if role.IsHook() {
		l.File.Exports[receiver+"."+name+HookSuffix] = l.Close()
		return
	}
	suite.Role = model.Suite
	suite.Bases = []*model.Value{l.typeName(decl.Recv.List[0].Type)}
	for _, hook := range suiteHooks {
		suite.Bases = append(suite.Bases, model.Select(l.own, receiver+"."+hook.name+HookSuffix))
	}
	l.Close()
}

func (l *lowerer) functionRole(decl *ast.FuncDecl) model.Role {
	switch name, takes := decl.Name.Name, onlyParameter(decl); {
	case !strings.HasSuffix(l.unit.Source.Path, "_test.go"):
	case name == "init", name == "TestMain" && takes == "M":
		return model.BeforeAll
	case hasWord(name, "Test") && takes == "T":
		return model.Test
	case hasWord(name, "Benchmark") && takes == "B", hasWord(name, "Fuzz") && takes == "F", hasWord(name, "Example"):
		return model.Benchmark
	}
	return model.NoRole
}

// methodRole takes a method without parameters for a test. The frontend then checks that its type is a suite.
func (l *lowerer) methodRole(decl *ast.FuncDecl) model.Role {
	name, takes := decl.Name.Name, onlyParameter(decl)
	runnable := takes == "T" || takes == "C"
	if decl.Type.Results.NumFields() > 0 {
		return model.NoRole
	}
	for _, hook := range suiteHooks {
		if hook.name == name && (runnable || name != "Setup" && name != "Teardown") {
			return hook.role
		}
	}
	if strings.HasPrefix(name, "Test") && (runnable || decl.Type.Params.NumFields() == 0) {
		return model.Test
	}
	return model.NoRole
}

// hasWord is go test's rule for names: TestX and Test_x are tests, and Testify is not.
func hasWord(name, word string) bool {
	rest, ok := strings.CutPrefix(name, word)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(next)
}

// onlyParameter returns the name of the type of a function's one parameter, or "".
func onlyParameter(decl *ast.FuncDecl) string {
	if decl.Type.Params.NumFields() != 1 {
		return ""
	}
	return lastName(decl.Type.Params.List[0].Type)
}

func (l *lowerer) namedFunction(decl *ast.FuncDecl, role model.Role) *model.Value {
	function := l.function(decl, decl.Recv, decl.Type, decl.Body)
	function.Block.Role, function.Block.Name, function.Block.NameSpan = role, decl.Name.Name, l.span(decl.Name)
	return function
}

func (l *lowerer) function(whole ast.Node, receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt) *model.Value {
	// The types are read first, since a parameter may have the name of its type's package.
	params, others := l.fieldTypes(signature.Params), slices.Concat(l.fieldTypes(signature.Results), l.fieldTypes(receiver))
	block, wasInCase := l.Open(model.Function, l.span(whole)), l.inCase
	l.inCase = false
	for _, param := range params {
		l.AddParam(l.typedVariable(param))
	}
	for _, other := range others {
		l.typedVariable(other).Bind(nil)
	}
	if body != nil {
		l.statements(body.List)
	}
	if signature.Results.NumFields() > 0 && others[0].kind != nil {
		// The declared type answers where the first few returned values do not.
		block.Returns = slices.Insert(block.Returns, min(len(block.Returns), 3), others[0].kind)
	}
	l.inCase = wasInCase
	return l.Close()
}

type typedName struct {
	name *ast.Ident // nil if it has none
	kind *model.Value
}

func (l *lowerer) fieldTypes(fields *ast.FieldList) (all []typedName) {
	if fields == nil {
		return nil
	}
	for _, field := range fields.List {
		kind := l.typeName(field.Type)
		for _, name := range field.Names {
			all = append(all, typedName{name, kind})
		}
		if len(field.Names) == 0 {
			all = append(all, typedName{nil, kind})
		}
	}
	return all
}

func (l *lowerer) typedVariable(field typedName) (variable *model.Var) {
	if field.name == nil || field.name.Name == "_" {
		variable = l.NewVar("_", l.Block().Span, l.Block())
	} else {
		variable = l.declare(field.name)
	}
	variable.Type = field.kind
	return variable
}
