package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/runner"
	c "github.com/testvet/testvet/internal/runner/condition"
)

// phrases complete "fails when", with the place and then the amount.
var phrases = map[c.How]string{
	c.Timer:    "the timer set at %s is %s late",
	c.Sleep:    "the sleep at %s lasts %s longer",
	c.File:     "the file operation at %s is %s late",
	c.Net:      "the network operation at %s is %s late",
	c.Work:     "the background work started at %s is %s late",
	c.Go:       "the goroutine started at %s is %s late",
	c.Lock:     "the lock at %s is taken %s late",
	c.Unlock:   "a goroutine pauses for %[2]s after the unlock at %[1]s",
	c.Channel:  "the channel operation at %s is %s late",
	c.Signal:   "a goroutine pauses for %[2]s after the channel or WaitGroup operation at %[1]s",
	c.Pause:    "goroutines pause for up to %[2]s at their starts, locks and channels%.0[1]s",
	c.Yield:    "goroutines yield at their starts, locks and channels%.0s%.0s",
	c.Race:     "the race detector watches it: it has a data race%.0s%.0s",
	c.Alone:    "it runs alone%.0s%.0s",
	c.Twice:    "it runs a second time in one process%.0s%.0s",
	c.During:   "it runs while %[2]s holds %[1]s",
	c.Around:   "%[2]s runs while it is using %[1]s",
	c.Second:   "a second ends between two of its readings of the clock%.0s%.0s",
	c.Midnight: "a day ends between two of its readings of the clock%.0s%.0s",
	c.Language: "the locale is %[2]s%.0[1]s",
	c.Low:      "the random draw at %s is in the lowest thousandth of its range%.0s",
	c.High:     "the random draw at %s is in the highest thousandth of its range%.0s",
	c.Seed:     "its random draws are those of seed %[2]s%.0[1]s",
	c.Map:      "a map is iterated in another order%.0s%.0s",
}

// detail says in a sentence what makes a test with a proof fail.
func (p *prober) detail(t *subject) string {
	conditions := t.proof.conditions
	trigger := conditions[0]
	place, amount := cmp.Or(strings.Join(trigger.Places, " and "), "any place"), trigger.Amount
	if trigger.How.Delays() {
		amount = fmt.Sprint(float64(trigger.Delay().Microseconds())/1000, " ms")
	}
	if trigger.How == c.During && !strings.ContainsAny(place, `/\`) {
		place = "port " + place
	}
	var phrase string
	switch trigger.How {
	case c.With:
		var names []string
		for _, one := range runner.Those(conditions, func(one c.Condition) bool { return one.How == c.With }) {
			names = append(names, `"`+t.batch.companion(one).ID.Name+`"`)
		}
		phrase = "it runs after " + strings.Join(names, " and ")
	case c.Reverse:
		phrase = "the tests of its file run in reverse"
	case c.InFile:
		phrase = "it runs after the other tests of its file"
	case c.Date:
		start, _ := time.Parse(time.RFC3339, amount) // Parse has checked it
		phrase = "the clock says " + start.Format("2 January 2006, 15:04") + ", " + calendar{p.started}.occasion(start)
		if zone, found := c.Find(conditions, c.Zone); found {
			phrase += ", in " + zone.Amount
		}
	case c.Zone:
		phrase = "the time zone is " + amount + sideOf(amount)
	default:
		phrase = fmt.Sprintf(phrases[trigger.How], place, amount)
	}
	if t.needs != nil {
		phrase += `, and passes after "` + t.needs.Name + `"`
	}
	if isTimeout(t.proof.with.failure) {
		return "hangs when " + phrase
	}
	return "fails when " + phrase
}

func sideOf(name string) string {
	zone, _ := time.LoadLocation(name) // Parse has checked it
	now := time.Now().In(zone)
	switch _, offset := now.Zone(); {
	case offset < 0:
		return ", west of UTC (" + now.Format("-07:00") + ")"
	case offset > 0:
		return ", east of UTC (" + now.Format("-07:00") + ")"
	}
	return ""
}

// likelyKind guesses, from what a test was seen to do, why it fails now and then under no condition.
func (t *subject) likelyKind() (kind c.Kind, why string) {
	switch {
	case t.reaches(c.Go):
		return c.Schedule, "it starts goroutines"
	case t.reaches(c.Draw):
		return c.Random, "it draws random numbers"
	case t.reaches(c.Timer, c.Sleep, c.File, c.Net, c.Work):
		return c.Timing, "it waits for timers or I/O"
	}
	return c.Random, "it was seen to wait for nothing"
}

// line returns the place in the source that a trigger points to, or "".
func (t *subject) line(trigger c.Condition) string {
	if trigger.How.Kind() != c.Parallel && len(trigger.Places) == 1 {
		return trigger.Places[0]
	}
	if trigger.How == c.Race {
		for _, frame := range failureOf(t.proof.with.failure).Stack {
			if t.batch.Job.Tree.Exists(frame.File) {
				return fmt.Sprint(frame.File, ":", frame.Line)
			}
		}
	}
	if events := eventsOf(trigger.How); len(events) == 1 && len(t.placesOf(events[0])) > 0 {
		return t.placesOf(events[0])[0]
	}
	return ""
}

// reproduce returns a command that fails again: the runner's own, if that can impose the trigger and the trigger always works.
func (p *prober) reproduce(t *subject, file string) string {
	job, conditions := t.batch.Job, t.proof.conditions
	a := p.soleArm(t, conditions)
	own := runner.Trial{Files: a.files, Tests: a.named, Conditions: runner.Those(conditions, isImposed), Repeat: a.repeat, NoRetries: true}
	if t.proof.with.Share() == 1 && job.CanSpell(own) && !c.Has(conditions, c.During, c.Around) {
		return job.Reproduce(own).String()
	}
	arguments, files := []string{"--probe"}, []string{file}
	for _, one := range conditions {
		arguments = append(arguments, "--condition", one.String())
		if other, _, _ := strings.Cut(one.Amount, "::"); one.How == c.With || one.How.Kind() == c.Parallel {
			files = append(files, other)
		}
	}
	if job.Traits().Isolation == runner.PerPackage && c.Has(conditions, c.With, c.InFile) {
		files[0] = t.ID.File
	}
	return p.command(t, slices.Compact(files), arguments...)
}

func (p *prober) command(t *subject, files []string, flags ...string) string {
	arguments := slices.Concat([]string{p.Program, "flaky"}, flags, []string{"--test", t.ID.Name})
	for _, file := range files {
		if strings.HasPrefix(file, "-") {
			file = "./" + file
		}
		arguments = append(arguments, file)
	}
	if len(p.Plan.Args) > 0 {
		arguments = slices.Concat(arguments, []string{"--"}, p.Plan.Args)
	}
	return escape.Shell(arguments...)
}
