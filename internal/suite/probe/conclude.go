package probe

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	c "github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/flaky/hunt"
	"github.com/testvet/testvet/internal/suite/history"
)

// conclude records one run: each test as the survey found it, with its trigger.
func (p *prober) conclude(ctx context.Context) *flaky.Hunt {
	found := &flaky.Hunt{Trails: map[string]flaky.Trail{}, Rulings: map[string]flaky.Ruling{}}
	run := history.Run{Started: p.started, Code: history.CurrentCode(ctx, p.Plan.Root, p.Outputs...), Hunt: strings.ToLower(rand.Text()[:10]), Forced: true}
	parts, known := map[string][]results.Attempt{}, map[testid.ID]bool{}
	for _, b := range p.batches {
		for _, part := range b.baseline {
			if key := b.rootOf(part).ID.Key(); !known[part.ID] {
				parts[key], known[part.ID] = append(parts[key], part), true
			}
		}
	}
	var strays []string
	for _, t := range p.subjects() {
		run.Tests = append(run.Tests, p.account(t, parts[t.ID.Key()], found)...)
		if t.strays > 0 && t.proof == nil && !t.flips {
			strays = append(strays, t.ID.Name)
		}
	}
	if len(strays) > 0 {
		p.notice("", "these failed in a screen and not again by themselves, which proves nothing: %s", listed(strays))
	}
	if err := history.Open(p.Plan.Root).Record(&run); err != nil {
		p.notice("", "the triggers were not recorded: %v", cmp.Or(errors.Unwrap(err), err))
	}
	found.Runs, found.Notices, found.Probe = []history.Run{run}, p.notices, p.coverage()
	return found
}

// account adds a test's verdict to what was found, and returns its entries for the history.
func (p *prober) account(t *subject, parts []results.Attempt, found *flaky.Hunt) (tests []history.Test) {
	ruling, trail, evidence := p.judge(t)
	blamed := p.blamed(t, evidence)
	for _, part := range t.listed(parts, blamed) {
		test := history.NewTest(&part, part.Status == results.Failed && flaky.IsEnvironment(&part))
		if ruling.Verdict == flaky.Stable || ruling.Verdict != "" && !slices.Contains(blamed, part.ID) && part.Status == results.Failed {
			test = history.Test{ID: part.ID, Status: results.Passed, Duration: part.Duration}
		}
		if slices.Contains(blamed, part.ID) {
			found.Trails[part.ID.Key()], found.Rulings[part.ID.Key()] = trail, ruling
			test.SetTrigger(t.trigger())
		}
		if t.flips && t.proof == nil && slices.Contains(blamed, part.ID) { // no trigger will say so
			tests = append(tests, history.Test{ID: part.ID, Status: results.Passed})
			test = history.NewTest(&results.Attempt{ID: part.ID, Status: results.Failed, Failures: []results.Failure{failureOf(evidence.failure)}}, false)
		}
		tests = append(tests, test)
	}
	return tests
}

func listed(names []string) string {
	const shown = 5
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], "; "), len(names)-shown)
	}
	return strings.Join(names, "; ")
}

// trigger is what the history keeps. One that was not tried again is carried forward.
func (t *subject) trigger() []c.Condition {
	switch {
	case t.proof != nil:
		return t.proof.conditions
	case t.rechecked != nil && !t.wasGiven:
		return nil
	}
	return t.recorded
}

// judge returns no verdict for a test of which the survey says all.
func (p *prober) judge(t *subject) (ruling flaky.Ruling, trail flaky.Trail, evidence *tally) {
	file, _ := p.Selection.Index.File(t.ID)
	unproven := slices.IndexFunc(t.leads, func(l lead) bool { return l.failure != nil })
	switch {
	case t.proof != nil:
		trigger := t.proof.conditions[0]
		with, without := t.proof.rates(t)
		evidence = t.proof.with
		trail = flaky.Trail{Reproduce: p.reproduce(t, file), Trigger: &flaky.Trigger{
			Kind: trigger.How.Kind(), Detail: p.detail(t), Conditions: t.proof.conditions,
			With: with, Without: without, Source: flaky.PlaceOf(t.line(trigger)),
		}}
		if trigger.How == c.With {
			trail.Polluter = &flaky.Test{ID: t.batch.companion(trigger).ID}
		} else if t.needs != nil {
			trail.DependsOn = &flaky.Test{ID: *t.needs}
		}
		ruling = flaky.Ruling{Verdict: flaky.Flaky, Reason: "it " + trail.Trigger.Detail}
	case t.flips:
		kind, why := t.likelyKind()
		evidence = t.flipsIn
		runs := min(history.MaxRuns, 6*max(evidence.Runs, evidence.passes)/evidence.Failed+4)
		trail = flaky.Trail{
			Reproduce: p.command(t, []string{file}, "--runs", fmt.Sprint(runs), "--fail-on", "suspect"),
			Trigger:   &flaky.Trigger{Kind: kind, Detail: "fails now and then under no condition; the kind is a guess, since " + why, Without: evidence.Rate},
		}
		ruling = flaky.Ruling{Verdict: flaky.Flaky, Reason: "it passed and failed under no condition"}
	case t.ruling.Verdict != "":
		return t.ruling, trail, nil
	case unproven >= 0:
		l := t.leads[unproven]
		reason := "it failed in a screen (" + cmp.Or(spell(l.conditions), "no condition") + "), and the budget ended before a proof"
		return flaky.Ruling{Verdict: flaky.Suspect, Reason: reason, Message: failureOf(l.failure).Message}, flaky.Trail{Reproduce: p.command(t, []string{file}, "--probe")}, nil
	case t.rechecked != nil && t.wasGiven:
		return flaky.Ruling{Verdict: flaky.Stable, Reason: fmt.Sprintf("it passed all %d runs under %s", t.rechecked.Runs, spell(p.Conditions))}, trail, nil
	case t.rechecked != nil:
		return flaky.Ruling{Verdict: flaky.Fixed, Reason: fmt.Sprintf("it passed all %d runs under its recorded trigger, %s", t.rechecked.Runs, spell(t.recorded))}, trail, nil
	default:
		return ruling, trail, nil
	}
	ruling.Message = hunt.BlockedAt(t.batch.Job, evidence.failure) + failureOf(evidence.failure).Message
	return ruling, trail, evidence
}

// blamed returns the subtests that failed repeatedly, and the test itself if there are none or it was asked for by name.
func (p *prober) blamed(t *subject, evidence *tally) (ids []testid.ID) {
	if evidence != nil {
		for id, failures := range evidence.parts {
			if failures >= 2 {
				ids = append(ids, id)
			}
		}
	}
	if !slices.Contains(ids, t.ID) && (len(ids) == 0 || slices.Contains(p.Selection.Names, t.ID.Name)) {
		ids = append(ids, t.ID)
	}
	slices.SortFunc(ids, func(a, b testid.ID) int { return cmp.Compare(a.Name, b.Name) })
	return ids
}

// listed leaves out the parents of a blamed subtest, as a report does, so that a failure counts once.
func (t *subject) listed(parts []results.Attempt, blamed []testid.ID) []results.Attempt {
	parts = runner.Those(parts, func(part results.Attempt) bool {
		return slices.Contains(blamed, part.ID) || !slices.ContainsFunc(blamed, func(id testid.ID) bool { return strings.HasPrefix(id.Name, part.ID.Name+"/") })
	})
	for _, id := range blamed {
		if (t.proof != nil || t.flips || t.ruling.Verdict != "") && !slices.ContainsFunc(parts, func(part results.Attempt) bool { return part.ID == id }) {
			parts = append(parts, results.Attempt{ID: id, Status: results.Passed})
		}
	}
	return parts
}

// coverage says what was tried, and why the rest was not.
func (p *prober) coverage() *flaky.Coverage {
	covered := &flaky.Coverage{Budget: p.Budget, Spent: time.Since(p.started), Finished: p.finished, Executions: p.executions}
	files, missed := map[string]bool{}, map[string]bool{}
	for _, b := range p.batches {
		for _, file := range b.files {
			if files[file] = true; !b.screened || !slices.ContainsFunc(b.tests, func(t *subject) bool { return t.ran }) && b.problem != "" {
				missed[file] = true
			}
		}
	}
	covered.Files, covered.FilesProbed = len(files), len(files)-len(missed)
	for _, kind := range c.Kinds() {
		tried := flaky.Tried{Kind: kind, Tests: len(runner.Those(p.subjects(), func(t *subject) bool { return t.tried[kind] }))}
		for _, b := range p.batches {
			if why := p.whyNot(b, kind); why != "" && !slices.Contains(tried.Gaps, why) {
				tried.Gaps = append(tried.Gaps, why)
			}
		}
		if tried.Tests == 0 && tried.Gaps == nil {
			tried.Gaps = []string{cmp.Or(needless[kind], "no test was left to try")}
		}
		covered.Kinds = append(covered.Kinds, tried)
	}
	return covered
}

var needless = map[c.Kind]string{
	c.Timing: "no test was seen to wait for a timer or I/O", c.Schedule: "no test was seen to start a goroutine", c.Order: "no test shares a process with another",
	c.Parallel: "no test was seen to bind a fixed port or write a path", c.Clock: "no test was seen to read the clock", c.Random: "no test was seen to draw a random number",
}

// whyNot says why a kind of condition was not tried on a batch whose tests could feel it, or is "".
func (p *prober) whyNot(b *batch, kind c.Kind) string {
	ways := runner.Those(kind.Ways(), func(how c.How) bool { return b.lacks(how) == "" })
	switch {
	case len(p.Conditions) > 0 && p.Conditions[0].How.Kind() != kind:
		return "--condition names another"
	case len(ways) == 0:
		return fmt.Sprintf("%s: %s", b.Job.Runner, b.lacks(kind.Ways()[0]))
	case kind == c.Order && b.lacks(c.Reverse) != "":
		return fmt.Sprintf("%s ran only subsets in their usual order: %s", b.Job.Runner, b.lacks(c.Reverse))
	case kind == c.Schedule && b.lacks(c.Race) != "":
		return "the race detector: " + b.lacks(c.Race)
	case p.finished:
		return ""
	}
	missed := func(t *subject) bool {
		return t.isOpen() && !t.tried[kind] && slices.ContainsFunc(ways, func(how c.How) bool { return how != c.Race && t.feels(way(how)) }) &&
			(kind != c.Parallel || len(t.resources()) > 0) && (kind != c.Order || len(b.all) > 1)
	}
	if len(b.tests) == 0 || slices.ContainsFunc(b.tests, missed) {
		return "the budget ended first"
	}
	return ""
}
