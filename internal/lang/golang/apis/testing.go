package apis

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/golang/lower"
)

const (
	gocheck = "gopkg.in/check.v1"
	ginkgo  = "github.com/onsi/ginkgo"
)

var (
	testingT  = model.Symbol{Module: "testing", Name: "T"}
	timeType  = model.Symbol{Module: "time", Name: "Time"}
	mayAssert = &model.API{Effects: model.MayAssert, Arg: model.NoArg}
)

func (t table) addTesting() {
	t.Add("testing", "T.Error T.Errorf T.Fail", effect(model.Fail))
	t.Add("testing", "T.Fatal T.Fatalf T.FailNow", effect(model.Fail|model.Halts))
	t.Add("testing", "T.Skip T.Skipf T.SkipNow", effect(model.Skip))
	t.Add("testing", "T.Log T.Logf T.Helper T.Attr", effect(model.Log))
	t.Add("testing", "T.Parallel", effect(model.Parallel))
	t.Add("testing", "T.Run", runs(model.Test))
	t.Refine("testing", "T.Cleanup", cleansUp)
	t.Add("testing", "B.Run B.RunParallel F.Fuzz Benchmark", runs(model.Benchmark))
	t.Add("testing", "AllocsPerRun", runs(model.Repeated))
	t.Add("", lower.Escape, *mayAssert)
	t.Add("log", "Fatal Fatalf Fatalln Panic Panicf Panicln", effect(model.Fail))
	// A test that ends its process is a helper that another test runs as a program.
	t.Add("syscall", "Exec", effect(model.Isolated))
	t.Add("os", "Exit", model.API{Refine: func(_ model.Resolver, call *model.Value) *model.API {
		if call.In.Enclosing(model.Test) != nil {
			return new(effect(model.MayAssert | model.Isolated))
		}
		return mayAssert
	}})

	t.Add("sync", "Once.Do", runs(model.Inline))
	t.Add("k8s.io/apimachinery/pkg/util/wait",
		"Poll PollImmediate PollUntilContextTimeout PollUntilContextCancel ExponentialBackoff",
		model.API{Effects: model.Retries, Role: model.Retried, Arg: model.NoArg})
}

// cleansUp finds what a clean-up function that is written elsewhere puts back.
func cleansUp(r model.Resolver, call *model.Value) *model.API {
	row, cleanup := runs(model.Deferred), call.Arg(0)
	if cleanup == nil || cleanup.Is(model.Func) {
		return &row
	}
	if undoes(cleanup.Name + cleanup.CalleeName()) {
		row.Covers = restoresAll.Covers
	} else if function := r.Origin(cleanup).Value; function.Is(model.Func) {
		for _, step := range slices.Concat(function.Block.Assigns, function.Block.Calls) {
			if api := r.API(step); api.Has(model.SetGlobal|model.Restore) && api.Key != "" {
				row.Covers = append(row.Covers, api.Key)
			}
		}
	}
	if len(row.Covers) > 0 {
		row.Effects = model.Restore
	}
	return &row
}

func (t table) addGinkgo() {
	for prefix, effects := range map[string]model.Effect{"": 0, "F": model.Focus, "P": model.Skip, "X": model.Skip} {
		t.Add(ginkgo, prefix+"Describe "+prefix+"Context "+prefix+"When", decorated(effects, model.Suite))
		t.Add(ginkgo, prefix+"It "+prefix+"Specify", decorated(effects, model.Test))
		t.Add(ginkgo, prefix+"DescribeTable", decorated(effects|model.Parameterised, model.Test))
	}
	t.Add(ginkgo, "FEntry", effect(model.Focus))
	t.Add(ginkgo, "Focus Pending Ordered", model.API{})
	t.Add(ginkgo, "BeforeEach JustBeforeEach", runs(model.BeforeEach))
	t.Add(ginkgo, "AfterEach JustAfterEach", runs(model.AfterEach))
	t.Add(ginkgo, "BeforeAll BeforeSuite", runs(model.BeforeAll))
	t.Add(ginkgo, "AfterAll AfterSuite", runs(model.AfterAll))
	t.Refine(ginkgo, "DeferCleanup", func(_ model.Resolver, call *model.Value) *model.API {
		if call.Arg(0).Is(model.Func) {
			return new(runs(model.Deferred))
		}
		// It takes any function with its arguments, as in DeferCleanup(os.Setenv, name, old).
		return &model.API{Effects: model.Restore, Arg: model.NoArg, Covers: restoresAll.Covers, Role: model.Deferred}
	})
	t.Add(ginkgo, "RunSpecs", effect(model.MayAssert|model.Isolated)) // its test is the set-up of the whole package
	t.Add(ginkgo, "By", runs(model.Inline))
	t.Add(ginkgo, "Skip", effect(model.Skip))
	t.Add(ginkgo, "Fail", model.API{Effects: model.Fail | model.Halts, Arg: model.NoArg, Instead: recoverFirst})
	t.Add(ginkgo, "GinkgoRecover", effect(model.Recovers))
	t.Add(ginkgo, "GinkgoT", effect(model.Pure))
}

// decorated is the row of one of Ginkgo's declarations, whose further arguments can focus, skip or order it.
func decorated(effects model.Effect, role model.Role) model.API {
	decorators := map[string]model.Effect{"Focus": model.Focus, "Pending": model.Skip, "Ordered": model.Serial}
	return model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		row := &model.API{Effects: effects, Role: role}
		for _, argument := range call.Args {
			if symbol := r.Origin(argument).Symbol; symbol.Module == ginkgo {
				row.Effects |= decorators[symbol.Name]
			}
		}
		return row
	}}
}

// Guess gives a row to a call that nothing else explains.
func Guess(r model.Resolver, call *model.Value) *model.API {
	name := call.CalleeName()
	if receiver := call.Receiver(); receiver != nil && !receiver.Is(model.Import) {
		switch {
		case IsT(receiver) && (strings.HasPrefix(name, "Fa") || strings.HasPrefix(name, "Error") || name == "Run"):
			return mayAssert // the project's own stand-in for testing.T
		case len(call.Args) == 0 && (name == "Lock" || name == "Unlock" || name == "RUnlock"):
			return &model.API{Effects: model.Locks, Arg: model.ReceiverArg, Negated: name != "Lock"}
		case name == "Equal" && len(call.Args) == 1:
			return equalsMethod
		case (name == "Before" || name == "After") && len(call.Args) == 1 && (call.Parent != nil || r.Origin(call.Arg(0)).Symbol == timeType):
			return rows().Row("time", "Time."+name)
		case receiver.CalleeName() == "EXPECT", name == "On" && call.Parent.Is(model.Member) && call.Parent.Name == "Return":
			return expectsCall
		case name == "Find" || name == "Pluck" || name == "Order" || name == "Select" || name == "SelectContext":
			if row := query(r, call); row != nil {
				return row
			}
		}
	}
	if call.In.Enclosing(model.Deferred) != nil && undoes(name) {
		return restoresAll
	}
	for _, argument := range call.Args {
		if IsT(argument) {
			return mayAssert
		}
	}
	for _, verb := range [...]string{"must", "assert", "require", "expect", "check", "verify"} {
		if len(name) >= len(verb) && strings.EqualFold(name[:len(verb)], verb) {
			return mayAssert
		}
	}
	return guessRelease(call)
}

// undoes reports whether a function's name says that it puts state back.
func undoes(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "reset") || strings.Contains(name, "restore")
}

var restoresAll = &model.API{Effects: model.Restore, Arg: model.NoArg, Covers: []string{"*"}}

// expectsCall is an expectation of gomock or testify, whose arguments the code under test must repeat.
var expectsCall = &model.API{Effects: model.Assert, Relation: model.Equal, Arg: model.ReceiverArg, Expected: []int{0, 1, 2, 3, 4, 5}}

var equalsMethod = &model.API{Effects: model.Compare, Relation: model.Equal, Arg: model.ReceiverArg, Expected: []int{0}}

// IsT reports whether a value looks like a test's T, by its type's name or by convention.
func IsT(value *model.Value) bool {
	if value == nil {
		return false
	}
	name := value.Name
	switch {
	case value.Is(model.Call):
		name = value.CalleeName()
	case value.Is(model.Ref) && value.Var.Type != nil && name != "t":
		name = value.Var.Type.Name
	case !value.Is(model.Ref) && !value.Is(model.Member):
		return false
	}
	return name == "t" || name == "tb" || name == "T" || name == "TB" || name == "TestingT" || name == "GinkgoT" || name == "C" && value.Is(model.Ref)
}
