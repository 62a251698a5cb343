package js

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// virtualTime proposes fake timers: for a whole suite where its hooks may start timers, and else test by test.
func (r *rewriter) virtualTime() {
	if r.mocker.Name == "" {
		return
	}
	for _, suite := range r.Blocks {
		if suite.Role != model.Suite && suite != r.Root || !bodyOf(suite).Exists() || !slices.ContainsFunc(suite.Hooks, r.isOwnBeforeEach) {
			continue
		}
		waits := slices.DeleteFunc(slices.Clone(r.Waits), func(w rewrite.Wait) bool { return !w.Sleep.In.Within(suite) })
		fits := !slices.ContainsFunc(r.Tests, func(test *model.Block) bool {
			return test.Within(suite) && r.refuseFaking(test)+r.RefuseFreezing(test) != ""
		})
		if findings := rewrite.FindingsOf(waits); len(waits) > 0 && fits && !slices.Contains(findings, nil) {
			change, _ := r.fakeTimers([]*model.Block{suite}, waits) // the reasons are given test by test
			r.Offer(change, "", findings...)
		}
	}
	for _, group := range r.sharingHelpers(r.Sleepers()) {
		var tests []*model.Block
		var waits []rewrite.Wait
		refusal := ""
		for _, sleeper := range group {
			tests, waits, refusal = append(tests, sleeper.Test), append(waits, sleeper.Waits...), cmp.Or(refusal, r.refuseFaking(sleeper.Test))
		}
		change, reason := r.fakeTimers(tests, waits)
		r.Offer(change, cmp.Or(refusal, reason), rewrite.FindingsOf(waits)...)
	}
}

func (r *rewriter) isOwnBeforeEach(hook *model.Block) bool {
	return hook.Role == model.BeforeEach && hook.File == r.File.File
}

func (r *rewriter) refuseFaking(test *model.Block) string {
	switch {
	case !r.since(r.advanceSince):
		return "this version of the runner cannot advance fake timers between promises"
	case test.Inherits(model.Parallel):
		return "the test runs beside others, which would share its fake timers"
	case test.Has(model.FakeClock | model.RealClock):
		return "the test already switches between fake and real timers"
	}
	for _, call := range test.Calls {
		use := r.uses.Of(call)
		if use.Kind == tl.UserEvent && call.Awaited() || r.mocker.Name == "vi" && (use.Kind == tl.WaitFor || use.Kind == tl.WaitForRemoval || use.Variant == tl.Find) {
			return fmt.Sprintf("`%s` needs real timers", call.Label())
		}
	}
	return ""
}

// fakeTimers puts some tests, or one suite, on fake timers.
func (r *rewriter) fakeTimers(blocks []*model.Block, waits []rewrite.Wait) (*rewrite.Change, string) {
	pauses, refusal := r.pausesOf(waits)
	if refusal != "" || slices.ContainsFunc(blocks, func(block *model.Block) bool { return !bodyOf(block).Exists() }) {
		return nil, cmp.Or(refusal, "the test has no body between braces")
	}
	change := &rewrite.Change{Title: "Run the test on fake timers", Scope: blocks[0], Virtual: true, Needs: []rewrite.Need{r.mocker}}
	if blocks[0].Role != model.Test {
		change.Title, change.Needs = "Run the suite on fake timers", append(change.Needs, rewrite.Need{Module: r.mocker.Module, Name: "beforeEach"})
	}
	for _, block := range blocks {
		r.realTimersAfter(change, block)
		for !block.Within(change.Scope) {
			change.Scope = change.Scope.Parent
		}
	}
	if act, found := r.fromLibrary("act"); found && r.rendersReact() {
		change.Needs = append(change.Needs, act)
	}
	restoring := change.Edits
	edits := func(install string, advance func(n int) string) (edits []rewrite.Edit) {
		for _, block := range blocks {
			edits = append(edits, r.start(block, install))
		}
		for n, p := range pauses {
			edits = append(edits, p.replace(advance(n))...)
		}
		return append(edits, restoring...)
	}
	install := r.mocker.Name + ".useFakeTimers()"
	change.Edits = edits(install, func(n int) string { return r.advance(pauses[n]) })
	change.Watch = func(watching rewrite.Watching) ([]rewrite.Edit, rewrite.Judge) {
		doubt, _ := rewrite.Find(watching.Notes, rewrite.Outside)
		doubt = cmp.Or(doubt, r.reach().io, r.reach().shared)
		return edits(watcher+".begin(() => 'clock' in setTimeout); "+guarded(install, watching.ID), func(n int) string {
			return fmt.Sprintf("%s.pass(%q, %s, () => %s, %s[%s]%s)",
				watcher, rewrite.ProbeID(watching.ID, n), r.mocker.Name, r.advance(pauses[n]), rewrite.ProbeStart, r.witnesses(pauses[n], doubt), rewrite.ProbeEnd)
		}), r.judgeTimers(watching.ID, pauses, doubt)
	}
	return change, ""
}

// start returns the edit that runs a statement first in a test, or before each test of a suite.
func (r *rewriter) start(block *model.Block, statement string) rewrite.Edit {
	if block.Role == model.Test {
		return r.first(bodyOf(block), statement)
	}
	if at := slices.IndexFunc(block.Hooks, r.isOwnBeforeEach); bodyOf(block.Hooks[at]).Exists() && block.Hooks[at].Parent == block {
		return r.first(bodyOf(block.Hooks[at]), statement)
	}
	return r.hook(block, "beforeEach", statement, func(inner *model.Block) bool { return holdsTests(inner) || inner.Role == model.BeforeEach })
}

func (r *rewriter) advance(p pause) string {
	advance := r.mocker.Name + ".advanceTimersByTimeAsync(" + p.length + ")"
	if _, found := r.fromLibrary("act"); found && r.rendersReact() && !r.isInAct(p.at) {
		return "act(() => " + advance + ")" // or React would render after the checks
	}
	return advance
}

func (r *rewriter) rendersReact() bool {
	_, found := r.Outside.Dependency(path.Dir(r.Path()), "react")
	return found
}

func (r *rewriter) realTimersAfter(change *rewrite.Change, scope *model.Block) {
	for hook := range scope.HooksAround() {
		if hook.Role == model.AfterEach && hook.Has(model.RealClock) {
			return
		}
	}
	r.afterEach(change, scope, r.mocker.Name+".useRealTimers()")
}

// witnesses spells the checks after a pause, if they are needed and can be tried before it.
func (r *rewriter) witnesses(p pause, doubt string) string {
	var probes []string
	for _, check := range r.checksAfter(p.at) {
		if owner := p.at.In.Owner(); doubt != "" && r.Actor(owner, check.span) == nil && !owner.Has(model.Counts) {
			probes = append(probes, check.probe)
		}
	}
	return strings.Join(probes, ", ")
}

// judgeTimers looks for work on real time. That shows what the code does, but not what it would do if it were
// wrong. So if there is a doubt that it keeps to timers, each pause must be seen to bring its checks about.
func (r *rewriter) judgeTimers(id string, pauses []pause, doubt string) rewrite.Judge {
	return func(notes rewrite.Notes) (proof, refusal string) {
		if what, found := rewrite.Find(notes[id], rewrite.Outside); found {
			return "", "fake timers would not wait for " + what
		}
		for n, p := range pauses {
			probe, isLast := rewrite.ProbeID(id, n), n == len(pauses)-1 || pauses[n+1].at.In.Owner() != p.at.In.Owner()
			if shared := r.reach().shared; shared != "" && isLast && notes.Has(probe, rewrite.Running) {
				return "", "later tests may rely on " + shared + ", which would end with the fake clock"
			}
			if doubt != "" && !notes.Brings(probe) {
				return "", fmt.Sprintf("the wait on line %d may be for something not to happen, and fake timers would not wait for %s", r.Source.LineOf(p.at.Span.Lo), doubt)
			}
		}
		return "nothing worked on real time, so each wait still lets all work run", ""
	}
}
