package lower

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/syntax"
)

// ClockMock is the base that a class gets from Symfony's group "time-sensitive", which fakes its clock.
const ClockMock = `Symfony\Bridge\PhpUnit\ClockMock`

// suite gives a class and its methods the roles that PHPUnit and Codeception see in them.
type suite struct {
	*lowerer
	class     *model.Block
	isCase    bool // PHPUnit would run its tests, or those of a class that uses or extends it
	isCest    bool
	afterEach string // the method that PHPUnit calls after each test, if the class extends the runner
	providers []string
	methods   []*model.Block
}

func (l *lowerer) newSuite(n syntax.Node, class *model.Block) *suite {
	parent := ShortName(l.names.class(n.Child("base_clause").First().Text()))
	s := &suite{lowerer: l, class: class, isCest: strings.HasSuffix(class.Name, "Cest")}
	for name := range n.Child("class_interface_clause").Children() {
		switch ShortName(l.names.class(name.Text())) {
		case "FinishedSubscriber":
			s.afterEach = "notify"
		case "TestListener":
			s.afterEach = "endTest"
		case "AfterTestHook":
			s.afterEach = "executeAfterTest"
		}
	}
	switch {
	case n.Kind() == "trait_declaration":
		s.isCase = true
	case n.Kind() == "class_declaration" && n.Child("base_clause").Exists():
		s.isCase = hasSuffix(class.Name, "Test", "Tests", "TestCase") || parent == "Unit" ||
			parent != "Test" && hasSuffix(parent, "Test", "TestCase", "TestBase")
	}
	for _, t := range l.tagsOf(n) {
		s.mark(class, t)
	}
	return s
}

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func (s *suite) addMethod(method *model.Block, n syntax.Node) {
	if method != nil && method.Name == s.afterEach {
		method.Role = model.AfterEach
	}
	if method == nil || !s.isCase && !s.isCest {
		return
	}
	s.methods = append(s.methods, method)
	visibility := strings.ToLower(n.Child("visibility_modifier").Text())
	isPublic := visibility == "" || visibility == "public"
	method.Role = s.hookRole(method.Name)
	isTest := strings.HasPrefix(method.Name, "test") || s.isCest && !strings.HasPrefix(method.Name, "_") && !n.Child("static_modifier").Exists()
	for _, t := range s.tagsOf(n) {
		isTest = isTest || t.name == "test"
		if role := taggedHookRole(t.name); role != model.NoRole && !s.isCest { // there, they name another method
			method.Role = role
		}
		s.mark(method, t)
	}
	switch {
	case !isPublic || method.Role != model.NoRole:
	case isTest:
		method.Role = model.Test
	case n.Child("static_modifier").Exists() && (strings.HasSuffix(method.Name, "Provider") || strings.HasPrefix(method.Name, "provide")):
		method.Role = model.Provider // for a test in a subclass, or in another class
	}
}

func (s *suite) hookRole(name string) model.Role {
	// Laravel runs setUpX and tearDownX of a trait X.
	switch strings.ToLower(strings.TrimSuffix(name, s.class.Name)) {
	case "setup", "_before", "_setup", "assertpreconditions", "defineenvironment", "getenvironmentsetup":
		return model.BeforeEach
	case "teardown", "_after", "_teardown", "assertpostconditions":
		return model.AfterEach
	case "setupbeforeclass":
		return model.BeforeAll
	case "teardownafterclass":
		return model.AfterAll
	}
	return model.NoRole
}

func taggedHookRole(tag string) model.Role {
	switch tag {
	case "before", "precondition":
		return model.BeforeEach
	case "after", "postcondition":
		return model.AfterEach
	case "beforeclass":
		return model.BeforeAll
	case "afterclass":
		return model.AfterAll
	}
	return model.NoRole
}

func (s *suite) mark(block *model.Block, t tag) {
	switch t.name {
	case "dataprovider":
		s.providers = append(s.providers, t.argument)
		block.Marks |= model.Parameterised
	case "dataproviderexternal", "dataproviderclosure", "testwith", "testwithjson", "example", "examples":
		block.Marks |= model.Parameterised
	case "skip":
		block.Marks |= model.Skip
	case "incomplete":
		block.Marks |= model.Todo
	case "doesnotperformassertions":
		block.Marks |= model.MayAssert
	case "expectedexception", "expectedexceptionmessage", "expecteddeprecation":
		block.Marks |= model.Counts
	case "runinseparateprocess", "runtestsinseparateprocesses", "runclassinseparateprocess":
		block.Marks |= model.Isolated
	case "backupglobals":
		if t.argument == "true" || t.argument == "enabled" {
			block.Marks |= model.Isolated
		}
	case "depends", "dependsusingdeepclone", "dependsusingshallowclone":
		s.class.Marks |= model.Serial
	case "group":
		if t.argument == "time-sensitive" {
			s.class.Bases = slices.Insert(s.class.Bases, 0, s.Named(model.Import, ClockMock, s.class.NameSpan))
		}
	}
}

func (s *suite) finish() {
	for _, method := range s.methods {
		if slices.Contains(s.providers, method.Name) {
			method.Role = model.Provider
		}
		if method.Role == model.Test {
			s.class.Role = model.Suite
		}
	}
}
