// Package condition names the circumstances that a trial can impose on tests, in a form that people
// can type and the history can store, and defines how a runner's preload learns of them and answers.
package condition

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Kind is a family of conditions.
type Kind string

// The kinds.
const (
	Timing   Kind = "timing"
	Schedule Kind = "schedule"
	Order    Kind = "order"
	Repeat   Kind = "repeat"
	Parallel Kind = "parallel"
	Clock    Kind = "clock"
	Timezone Kind = "timezone"
	Locale   Kind = "locale"
	Random   Kind = "random"
)

// Kinds lists them in the order of a report.
func Kinds() []Kind {
	return []Kind{Timing, Schedule, Order, Repeat, Parallel, Clock, Timezone, Locale, Random}
}

// How is one way to impose a condition. Those that delay something are also events of the trace.
type How string

// The ways, with their amounts.
const (
	Timer How = "timer" // a duration, like the next nine: a timer fires late
	Sleep How = "sleep" // a sleep lasts longer
	File  How = "file"  // a file operation starts late
	Net   How = "net"   // connecting or listening starts late
	Work  How = "work"  // hashing, compression or a child process ends late

	Go      How = "go"      // a goroutine starts late
	Lock    How = "lock"    // a pause before a lock is taken
	Unlock  How = "unlock"  // and after it is released
	Channel How = "channel" // a pause before a channel operation
	Signal  How = "signal"  // and after one, or after a WaitGroup's
	Pause   How = "pause"   // the longest of random pauses at all of these
	Yield   How = "yield"   // random yields at all of these
	Race    How = "race"    // the race detector

	Reverse How = "reverse"
	Alone   How = "alone"
	With    How = "with" // FILE::NAME, a test that runs too
	InFile  How = "all"  // all tests of its file or package run
	Twice   How = "twice"

	During How = "during" // a file: the test runs while that file holds the port or path in Places
	Around How = "around" // a file, which runs while the test holds it

	Date     How = "date"     // an RFC 3339 time at which the clock starts
	Second   How = "second"   // the number of a test's readings after which a second begins; with a place, its second half
	Midnight How = "midnight" // likewise for a day

	Zone     How = "timezone" // an IANA name
	Language How = "locale"   // such as de_DE

	Low  How = "low"  // a test's first draw at a place is near the bottom of its range
	High How = "high" // or the top
	Seed How = "seed" // a number; each repetition adds one
	Map  How = "map"  // the slot at which iterations start

	// These serve the probe, and are no triggers.
	Observe  How = "observe"  // the file for the trace
	Watchdog How = "watchdog" // the trial's limit: nothing is imposed, and a test that is about to exceed it is noted as Hung
	Hold     How = "hold"     // a file to create on acquiring the port or path in Places; the test stands still until it is removed
)

var ways = map[Kind][]How{
	Timing:   {Timer, Sleep, File, Net, Work},
	Schedule: {Go, Lock, Unlock, Channel, Signal, Pause, Yield, Race},
	Order:    {Reverse, Alone, With, InFile},
	Repeat:   {Twice},
	Parallel: {During, Around},
	Clock:    {Date, Second, Midnight},
	Timezone: {Zone},
	Locale:   {Language},
	Random:   {Low, High, Seed, Map},
}

// Ways lists those of the kind.
func (k Kind) Ways() []How { return ways[k] }

// Kind returns the family, or "" for what only serves the probe.
func (h How) Kind() Kind {
	for kind, all := range ways {
		if slices.Contains(all, h) {
			return kind
		}
	}
	return ""
}

// Delays reports whether its amount is a duration.
func (h How) Delays() bool {
	return h.Kind() == Timing || h.Kind() == Schedule && h != Yield && h != Race
}

// Condition is one circumstance of a trial.
type Condition struct {
	How    How
	Amount string
	Places []string // as "cache.go:41"; none means everywhere
}

// Of returns a condition that holds everywhere.
func Of(how How, amount any) Condition { return Condition{How: how, Amount: fmt.Sprint(amount)} }

// At returns the condition for some places only.
func (c Condition) At(places ...string) Condition {
	c.Places = places
	return c
}

// Delay returns the amount of a condition that delays, and 0 for others.
func (c Condition) Delay() time.Duration {
	if !c.How.Delays() {
		return 0
	}
	delay, _ := time.ParseDuration(c.Amount) // Parse has checked it
	return delay
}

// Value spells all but the kind, as "timer 250ms at cache.go:41".
func (c Condition) Value() string {
	if string(c.How) == string(c.How.Kind()) {
		return c.Amount
	}
	value := strings.TrimSpace(string(c.How) + " " + c.Amount)
	if len(c.Places) > 0 {
		value += " at " + strings.Join(c.Places, "|")
	}
	return value
}

func (c Condition) String() string { return string(c.How.Kind()) + "=" + c.Value() }

// Parse reads what String wrote.
func Parse(text string) (Condition, error) {
	kind, value, _ := strings.Cut(text, "=")
	all := ways[Kind(strings.TrimSpace(kind))]
	if all == nil {
		return Condition{}, fmt.Errorf("the condition %q is not KIND=VALUE; the kinds are %s", text, listed(Kinds()))
	}
	value = strings.TrimSpace(value)
	c := Condition{How: all[0], Amount: value}
	if string(c.How) != string(c.How.Kind()) {
		how, rest, _ := strings.Cut(value, " ")
		if c = (Condition{How: How(how), Amount: rest}); !slices.Contains(all, c.How) {
			return Condition{}, fmt.Errorf("the condition %q is unknown; after %s= comes one of %s", text, kind, listed(all))
		}
		if amount, places, found := strings.Cut(" "+rest, " at "); found && c.How != With {
			c.Amount, c.Places = strings.TrimSpace(amount), strings.Split(places, "|")
		}
	}
	if wanted := c.lack(); wanted != "" {
		return Condition{}, fmt.Errorf("the condition %q needs %s", text, wanted)
	}
	return c, nil
}

// lack says what is wrong with the amount or the places, or is "".
func (c Condition) lack() string {
	_, notNumber := strconv.ParseUint(c.Amount, 10, 53)
	_, notTime := time.Parse(time.RFC3339, c.Amount)
	switch {
	case c.How != With && strings.ContainsAny(c.Value(), "\t\n\x00"):
		return "to be on one line, without tabs"
	case c.How.Delays() && (c.Delay() < time.Microsecond || c.Delay() > time.Minute):
		return "a duration of up to a minute, such as 250ms"
	case c.How == Date && notTime != nil:
		return "a time such as 2028-02-29T12:00:00Z"
	case slices.Contains([]How{Second, Midnight, Seed, Map}, c.How) && notNumber != nil:
		return "a whole number"
	case c.How == With && !strings.Contains(c.Amount, "::"):
		return "a test, as FILE::NAME"
	case c.How.Kind() == Parallel && (c.Amount == "" || len(c.Places) != 1):
		return "a test file and a port or path, as b.test.js at 8080"
	case c.How == Language && (c.Amount == "" || strings.ContainsAny(c.Amount, `.'"`)):
		return "a locale such as de_DE"
	case c.How == Zone:
		if _, err := time.LoadLocation(c.Amount); err != nil || c.Amount == "" {
			return "a zone such as Asia/Tokyo"
		}
	}
	return ""
}

func listed[T ~string](words []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(words), "[]"), " ", ", ")
}

// Find returns the condition that is imposed in a way.
func Find(conditions []Condition, how How) (Condition, bool) {
	if at := slices.IndexFunc(conditions, func(c Condition) bool { return c.How == how }); at >= 0 {
		return conditions[at], true
	}
	return Condition{}, false
}

// Has reports whether one of the conditions is imposed in one of the ways.
func Has(conditions []Condition, ways ...How) bool {
	return slices.ContainsFunc(conditions, func(c Condition) bool { return slices.Contains(ways, c.How) })
}
