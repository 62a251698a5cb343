package flaky

import (
	_ "embed"
	"slices"
	"sort"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed sharedstate.md
var sharedStatePage string

var sharedState = &rule.Rule{
	ID:         "flaky/shared-state",
	Summary:    "Tests pass data to each other through a variable",
	Page:       sharedStatePage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Check:      checkSharedState,
}

func checkSharedState(pass *rule.Pass) {
	if pass.File.Dialect.TypesOnly {
		return
	}
	var last *model.Event
	for set := range executed(pass.File, model.SetGlobal) {
		if racesWithOthers(set) && !set.Sometimes && (last == nil || last.At != set.At) {
			found := pass.Reportf(set.At.Focus(), "`%s` changes global state while this test runs in parallel with others", set.At.Label())
			found.Help = "pass the value in, or let this test run alone"
			rule.Weigh(found, last != nil && last.In.Owner() == set.In.Owner(), rule.Repeat)
			rule.Weigh(found, set.Site != set.At, rule.Doubt("a helper tends to give every test the same value"))
			last = set
			relateSite(found, set, "it is changed here")
		}
	}
	for _, changes := range changesByVariable(pass.File) {
		checkVariable(pass, changes)
	}
}

func racesWithOthers(set *model.Event) bool {
	return set.In.Owner().Role == model.Test && set.In.Enclosing(model.Deferred) == nil &&
		set.In.Inherits(model.Parallel) && !set.In.Inherits(model.Isolated)
}

// change is an assignment to a variable that outlives a test, or to something inside it.
type change struct {
	variable *model.Var
	at       *model.Value
	whole    bool
}

// changesByVariable groups the changes in the order in which the variables first change.
func changesByVariable(file *model.File) [][]change {
	var groups [][]change
	index := map[*model.Var]int{}
	add := func(target, at *model.Value) {
		base := target.Base()
		if base == nil || base.Var == nil || base.Var.In.Owner() == at.In.Owner() && at.In.Owner().Role == model.Test || !outlivesTests(base.Var) {
			return
		}
		if _, ok := index[base.Var]; !ok {
			index[base.Var], groups = len(groups), append(groups, nil)
		}
		groups[index[base.Var]] = append(groups[index[base.Var]], change{base.Var, at, base == target && at.Name == model.Set})
	}
	for _, assign := range file.Root.Assigns {
		if assign.Name != model.Define && !file.API(assign).Has(model.SetGlobal|model.Restore) {
			for target := range assign.Targets() {
				add(target, assign)
			}
		}
	}
	for appends := range file.With(model.Appends) {
		if appends.Site == appends.At && !appends.At.Parent.Is(model.Assign) && isCollection(appends.OperandOf(appends.At)) {
			add(appends.OperandOf(appends.At), appends.At)
		}
	}
	return groups
}

// isCollection tells a list or map that the file made from an object that only has a method of the same name.
func isCollection(v *model.Value) bool {
	held := flow.LastWrite(v).Value
	return held.Is(model.List) || held.Is(model.Record) || held.Is(model.Call) && held.New && held.X.Is(model.Global)
}

func outlivesTests(variable *model.Var) bool {
	owner := variable.In.Owner()
	return !variable.PerTest && variable.Param == 0 && (owner.Role == model.Suite || owner.Shape == model.Module || owner.Role == model.Test)
}

func checkVariable(pass *rule.Pass, changes []change) {
	variable := changes[0].variable
	reported := map[*model.Block]bool{}
	inTest, resets := sortChanges(changes)
	exposed := slices.DeleteFunc(slices.Clone(variable.Reads), func(read *model.Value) bool { return !isExposed(read, inTest) || resets.cover(read) })
	for _, write := range changes {
		writer := write.at.In.Owner()
		if writer.Role != model.Test || reported[writer] || writer.Inherits(model.Serial|model.Skip|model.Isolated) {
			continue
		}
		parallel := writer.Inherits(model.Parallel)
		if home := variable.In.Owner(); home.Role == model.Test {
			// Subtests are steps of their parent, unless they run at the same time.
			parallel = writer != home && writer.Has(model.Parallel) && !isLocked(write.at)
			if !parallel {
				continue
			}
		}
		loop := writer.Parent.InLoop()
		racesWithItself := parallel && loop != nil && !variable.In.Within(loop) && !write.at.X.Is(model.Index) && !isLoopsOwn(variable)
		reads := exposed
		if racesWithItself {
			reads = variable.Reads
		} else if !parallel {
			reads = reads[sort.Search(len(reads), func(i int) bool { return write.at.Order < reads[i].Order }):]
		}
		index := slices.IndexFunc(reads, func(read *model.Value) bool { return racesWithItself || resets.letInherit(read, writer) })
		if index < 0 || !parallel && (makesOnDemand(write) || rule.Shared(pass, newStateChanges).undoes(inTest[writer], write)) {
			continue
		}
		reported[writer] = true
		found := pass.Reportf(write.at.Focus(), "this test changes `%s` and another reads it, so the result depends on their order", variable.Name)
		found.Help = "give each test its own value, or set it in a hook that runs before each"
		rule.Relate(found, reads[index], "read here by another test")
		rule.Weigh(found, hasOwnValue(write) && !parallel, rule.Doubt("the reader may not care about what changed"))
	}
}

func isLocked(write *model.Value) bool {
	for lock := range write.In.Owner().With(model.Locks) {
		if !lock.Negated && flow.Precedes(lock.At, write) {
			return true
		}
	}
	return false
}

func isLoopsOwn(variable *model.Var) bool {
	return slices.ContainsFunc(variable.Writes, func(write model.Write) bool { return write.At != nil && write.At.Name == model.Each })
}

// makesOnDemand recognises `if (!pool) pool = connect()` and `pool ??= connect()`, which work in any order.
func makesOnDemand(write change) bool {
	guard := write.at.In.Cond
	return write.at.Name == "??=" || write.at.Name == "||=" ||
		guard.Is(model.Op) && (guard.Name == "!" || guard.Name == "==" && guard.Arg(1).Is(model.Null)) && model.Same(guard.Arg(0), write.at.X)
}

// undoes reports whether a test changes the variable again at its end, presumably back.
func (c *stateChanges) undoes(changes []change, write change) bool {
	writer := write.at.In.Owner()
	if !write.whole && write.at.Is(model.Assign) && c.runsLast(write.at) && writesVariable(write.at) {
		return true
	}
	return slices.ContainsFunc(changes, func(other change) bool {
		return other.at != write.at && other.at.In.Owner() == writer && (c.runsLast(other.at) || c.runsLast(write.at)) &&
			model.Same(other.at.X, write.at.X)
	})
}

// resets are the places outside tests that may put a variable back.
type resets struct {
	anyTime    []*model.Block        // helpers and callbacks that change it
	eachTest   map[*model.Block]bool // suites with a hook that changes it between tests, or calls a method as in seen.clear()
	firstTests map[*model.Block]bool // suites that set it once, before their tests
}

// sortChanges lists changes under each test around them, and apart those that a hook, helper or callback makes.
func sortChanges(changes []change) (map[*model.Block][]change, resets) {
	inTest, outside := map[*model.Block][]change{}, resets{eachTest: map[*model.Block]bool{}, firstTests: map[*model.Block]bool{}}
	for _, c := range changes {
		for test := c.at.In.Enclosing(model.Test); test != nil; test = test.Parent.Enclosing(model.Test) {
			inTest[test] = append(inTest[test], c)
		}
		switch owner := c.at.In.Owner(); {
		case owner.Role == model.BeforeAll:
			outside.firstTests[owner.Parent] = true
		case owner.Role.IsHook():
			outside.eachTest[owner.Parent] = true
		case owner.Role != model.Test && owner.Role != model.Suite && owner.Shape != model.Module:
			outside.anyTime = append(outside.anyTime, c.at.In)
		}
	}
	for _, read := range changes[0].variable.Reads {
		if hook := read.In.Owner(); hook.Role == model.BeforeEach || hook.Role == model.AfterEach {
			outside.eachTest[hook.Parent] = true
		}
	}
	return inTest, outside
}

// isExposed reports whether a read is in a test that does not set its own value first.
func isExposed(read *model.Value, inTest map[*model.Block][]change) bool {
	reader := read.In.Owner()
	setsOwn := func(c change) bool {
		isGuard := c.at.In.Cond != nil && c.at.In.Cond.Span.Contains(read.Span) && makesOnDemand(c)
		return isGuard || (flow.Precedes(c.at, read) || c.at.Span.Contains(read.Span)) && (c.whole || !c.at.Is(model.Call))
	}
	return reader.Role == model.Test && !slices.ContainsFunc(inTest[reader], setsOwn)
}

// cover reports whether the variable may be put back before a read, whichever test has changed it.
func (r resets) cover(read *model.Value) bool {
	reader := read.In.Owner()
	return innermost(r.eachTest, reader) != nil || slices.ContainsFunc(r.anyTime, func(reset *model.Block) bool { return !reset.Within(reader) })
}

// letInherit reports whether an exposed read that is not covered sees what another test left.
func (r resets) letInherit(read *model.Value, writer *model.Block) bool {
	reader := read.In.Owner()
	suite := innermost(r.firstTests, reader.Parent)
	return !reader.Within(writer) && !writer.Within(reader) && (suite == nil || writer.Within(suite))
}

// innermost returns the nearest of some suites around a block, or nil.
func innermost(suites map[*model.Block]bool, block *model.Block) *model.Block {
	for block != nil && !suites[block] {
		block = block.Parent
	}
	return block
}

// hasOwnValue reports whether a variable holds something before a test changes it. A zero value does, if only a part changes.
func hasOwnValue(changed change) bool {
	return slices.ContainsFunc(changed.variable.Writes, func(write model.Write) bool {
		empty := write == model.Write{} && changed.whole || write.Value.Is(model.Null) || write.Value.Is(model.String) && write.Value.Name == ""
		return !empty && (write.At == nil || write.At.In.Owner().Role != model.Test)
	})
}
