package lower

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/lang"
)

// ClockMock is the base that a class gets from Symfony's group "time-sensitive", which fakes its clock.
const ClockMock = `Symfony\Bridge\PhpUnit\ClockMock`

// suite gives a class and its methods the roles that PHPUnit, Codeception and PhpSpec see in them.
type suite struct {
	*lowerer
	class     *model.Block
	isCase    bool // PHPUnit would run its tests, or those of a class that uses or extends it
	isCest    bool
	isSpec    bool
	isTrait   bool
	afterEach string // the method that PHPUnit calls after each test, if the class extends the runner
	providers []string
	methods   []*model.Block
}

func (l *lowerer) newSuite(n syntax.Node, class *model.Block) *suite {
	parent := ShortName(l.names.class(n.Child("base_clause").First().Text()))
	s := &suite{lowerer: l, class: class, isCest: strings.HasSuffix(class.Name, "Cest")}
	s.isSpec = strings.HasSuffix(class.Name, "Spec") && (strings.HasSuffix(parent, "Behavior") || strings.HasSuffix(parent, "Spec"))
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
		s.isCase, s.isTrait = true, true
	case n.Kind() == "class_declaration" && n.Child("base_clause").Exists():
		s.isCase = s.isSpec || isNamedAsCase(class.Name) || parent == "Unit" || parent != "Test" && isNamedAsCase(parent) || assertsOnItself(n.Text())
	}
	for _, t := range l.tagsOf(n) {
		s.mark(class, t)
	}
	return s
}

// isNamedAsCase knows CartTest, and the Test_Cart and Shop_Test_Case of WordPress.
func isNamedAsCase(class string) bool {
	joined := strings.ReplaceAll(class, "_", "")
	return lang.HasPrefix(class, "Test_ Tests_") ||
		slices.ContainsFunc([]string{"Test", "Tests", "TestCase", "Testcase", "TestBase"}, func(suffix string) bool { return strings.HasSuffix(joined, suffix) })
}

// assertsOnItself tells a test case with any name, whose base may be out of sight, by the methods that it inherits.
func assertsOnItself(class string) bool {
	return slices.ContainsFunc([]string{"$this->assert", "self::assert", "static::assert"}, func(call string) bool { return strings.Contains(class, call) })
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
	if s.isSpec {
		isTest = lang.HasPrefix(method.Name, "it_ its_")
	}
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
		if s.isTrait {
			method.Marks |= model.Isolated // for all that can be seen: the class that uses it has the hooks
		}
	case n.Child("static_modifier").Exists() && (strings.HasSuffix(method.Name, "Provider") || strings.HasPrefix(method.Name, "provide")):
		method.Role = model.Provider // for a test in a subclass, or in another class
	}
}

func (s *suite) hookRole(name string) model.Role {
	// Laravel runs setUpX and tearDownX of a trait X, and WordPress spells them set_up and tear_down.
	name = strings.ToLower(strings.TrimSuffix(name, s.class.Name))
	switch {
	case name == "_before", name == "let" && s.isSpec:
		return model.BeforeEach
	case name == "_after", name == "letgo" && s.isSpec:
		return model.AfterEach
	}
	switch strings.ReplaceAll(name, "_", "") {
	case "setup", "dosetup", "assertpreconditions", "defineenvironment", "getenvironmentsetup":
		return model.BeforeEach
	case "teardown", "doteardown", "beforeteardown", "assertpostconditions":
		return model.AfterEach
	case "setupbeforeclass", "wpsetupbeforeclass":
		return model.BeforeAll
	case "teardownafterclass", "wpteardownafterclass":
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
	case "expectedexception", "expectedexceptionmessage", "expecteddeprecation", "expecteddeprecated", "expectedincorrectusage":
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
