package flaky

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// DefaultThreshold is the pass rate, in percent, below which a test is suspect.
const DefaultThreshold = 95

// confirmedRate is the pass rate at or below which a test is flaky without other proof.
const confirmedRate = 50

// judge gives each test its verdict. The tally must not be used afterwards.
func (t *tally) judge(threshold float64) *Analysis {
	t.sortRuns()
	analysis := &Analysis{
		Threshold: threshold,
		Evidence:  t.evidence,
		Runs:      t.runs,
		unread:    t.unread,
		Tests:     slices.Collect(maps.Values(t.byKey)),
		Unjudged:  slices.SortedFunc(maps.Values(t.unjudged), byRank),
		Notices:   append(t.notices, t.unjudgedNotices()...),
	}
	j := judge{runs: t.runs, green: t.greenHunts(), codes: make([][]code, len(t.runs)), threshold: threshold}
	for i := range t.runs {
		j.codes[i] = codesOf(&t.runs[i], i)
	}
	for _, test := range analysis.Tests {
		if test.ID.Name == OutsideTests {
			t.completeOutside(test)
		}
		j.blameWithinHunts(test)
		j.count(test)
		test.Verdict, test.Reason = j.verdict(test)
		if ruling := t.rulings[test.ID.Key()]; ruling.Verdict != "" {
			test.follow(ruling)
		}
	}
	slices.SortFunc(analysis.Tests, byRank)
	analysis.Groups = group(analysis.With(Flaky, Suspect))
	return analysis
}

// code names, in words, something that only runs of the same code share.
type code struct{ words, identity string }

func codesOf(run *Run, index int) []code {
	codes := []code{{"within one run", fmt.Sprint(index)}}
	if run.Hunt != "" {
		codes[0] = code{"within one hunt", run.Hunt}
	}
	switch {
	case run.Commit != "" && !run.Dirty:
		codes = append(codes, code{"on commit " + short(run.Commit), run.Commit})
	case run.Commit != "" && run.Changes != "":
		codes = append(codes, code{"with the same uncommitted changes to " + short(run.Commit), run.Commit + run.Changes})
	}
	return codes
}

func short(commit string) string { return commit[:min(len(commit), 7)] }

type judge struct {
	runs      []Run
	codes     [][]code        // by run
	green     map[string]bool // hunts in which a run passed as a whole
	threshold float64
}

func (j *judge) count(test *Test) {
	lastBroken := -1
	for _, c := range test.cells {
		switch c.outcome() {
		case passed:
			test.CleanStreak++
		case retried:
			test.CleanStreak = 0
		case failed:
			test.CleanStreak = 0
			run := &j.runs[c.run()]
			if run.Hunt == "" && !run.Forced && c.run() != lastBroken {
				test.BuildsBroken, lastBroken = test.BuildsBroken+1, c.run()
			}
			if run.Seed != 0 {
				test.Seeds = append(test.Seeds, run.Seed)
			}
		}
	}
	slices.SortStableFunc(test.Messages, func(a, b Message) int { return b.Count - a.Count })
}

// verdict takes the first line that fits; docs/flaky.md has the same list.
func (j *judge) verdict(test *Test) (Verdict, string) {
	if test.Trigger != nil {
		return Flaky, "its latest probe showed that it " + test.Trigger.Detail
	}
	if test.PassedOnRetry > 0 {
		return Flaky, "it failed and then passed on a retry"
	}
	if where := j.flipped(test); where != "" {
		return Flaky, "it passed and failed " + where
	}
	rate, _ := test.PassRate()
	switch {
	case j.reddenedAGreenHunt(test):
		return Flaky, "it failed in a hunt in which other runs passed"
	case test.Failed > 0 && slices.ContainsFunc(test.Messages, func(m Message) bool { return isDataRace(m.Text) }):
		return Flaky, "the race detector found a data race in it"
	case test.Passed+test.Failed+test.EnvironmentFailures == 0:
		return Skipped, "it was only ever skipped"
	case test.Failed == 0 && test.EnvironmentFailures > 0:
		return Environment, "it failed only for the environment"
	case test.Failed == 0:
		return Stable, ""
	case test.Passed == 0:
		return Broken, "it never passed"
	}
	if commit := j.fixedBy(test); commit != "" {
		return Fixed, "it failed on other commits, and has passed since " + short(commit)
	}
	switch {
	case rate <= confirmedRate && j.mostlyFailsWhenCommitted(test):
		return Flaky, "it passes half of its runs or fewer"
	case rate < j.threshold:
		return Suspect, fmt.Sprintf("it passes less than %v%% of its runs", j.threshold)
	}
	return Stable, ""
}

// isDataRace needs no pass as proof: without the detector, such a test passes nearly always.
func isDataRace(message string) bool {
	return strings.Contains(message, "race detected during execution") || strings.Contains(message, "race detected outside") || strings.Contains(message, "WARNING: DATA RACE")
}

// flipped says on which code the test both passed and failed, or "".
func (j *judge) flipped(test *Test) string {
	if test.Passed == 0 || test.Failed == 0 {
		return ""
	}
	failedOn := map[code]bool{}
	for _, c := range test.cells {
		if c.outcome() == failed {
			for _, same := range j.codes[c.run()] {
				failedOn[same] = true
			}
		}
	}
	for _, c := range slices.Backward(test.cells) {
		if at := slices.IndexFunc(j.codes[c.run()], func(same code) bool { return c.outcome() == passed && failedOn[same] }); at >= 0 {
			return j.codes[c.run()][at].words
		}
	}
	return ""
}

// fixedBy returns the first commit after the test's last failure, or "". Where each build has a commit
// of its own, lone failures that come back are what flakiness looks like; a breakage fails several in a row.
func (j *judge) fixedBy(test *Test) string {
	var stretches []int // of failures
	failedOn, fix := map[string]bool{}, ""
	for _, c := range test.cells {
		switch commit := j.runs[c.run()].Commit; {
		case c.outcome() == failed:
			if commit == "" {
				return ""
			}
			if stretches == nil || fix != "" {
				stretches = append(stretches, 0)
			}
			stretches[len(stretches)-1]++
			failedOn[commit], fix = true, ""
		case c.outcome() == passed && len(failedOn) > 0:
			if commit == "" || failedOn[commit] {
				return ""
			}
			fix = cmp.Or(fix, commit)
		}
	}
	if len(stretches) > 1 && slices.Min(stretches) == 1 {
		return ""
	}
	return fix
}

// mostlyFailsWhenCommitted leaves out dirty trees, because a test that is being edited is not flaky.
func (j *judge) mostlyFailsWhenCommitted(test *Test) bool {
	var counts [failed + 1]int
	for _, c := range test.cells {
		if !j.runs[c.run()].Dirty {
			counts[c.outcome()]++
		}
	}
	return counts[passed] > 0 && counts[passed] <= counts[failed]
}

func byRank(a, b *Test) int {
	verdicts := Verdicts()
	order := slices.Index(verdicts, a.Verdict) - slices.Index(verdicts, b.Verdict)
	if a.Verdict.Flagged() && b.Verdict.Flagged() {
		order = cmp.Or(b.BuildsBroken-a.BuildsBroken, order, b.Failed+b.PassedOnRetry-a.Failed-a.PassedOnRetry)
	}
	return cmp.Or(order, cmp.Compare(a.ID.File, b.ID.File), cmp.Compare(a.ID.Name, b.ID.Name), cmp.Compare(a.ID.Variant, b.ID.Variant))
}

// group joins the tests that failed in exactly the same runs. One shared run may be chance, so then
// the messages must agree too.
func group(flagged []*Test) [][]*Test {
	var keys []string
	members := map[string][]*Test{}
	for _, test := range flagged {
		var runs []byte
		for _, c := range test.cells {
			if c.outcome() >= retried {
				runs = binary.BigEndian.AppendUint32(runs, uint32(c.run()))
			}
		}
		key := string(runs)
		if key == "" || test.Trigger != nil { // a probe has judged it
			continue
		}
		if len(runs) == 4 {
			key += test.Messages[0].shape
		}
		if members[key] = append(members[key], test); len(members[key]) == 1 {
			keys = append(keys, key)
		}
	}
	var groups [][]*Test
	for _, key := range keys {
		if len(members[key]) > 1 {
			groups = append(groups, members[key])
			for _, test := range members[key] {
				test.Group = len(groups)
			}
		}
	}
	return groups
}
