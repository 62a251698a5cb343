package condition

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// Environment returns the variables that impose a zone and a locale.
func Environment(conditions []Condition) (env []string) {
	if zone, found := Find(conditions, Zone); found {
		env = append(env, "TZ="+zone.Amount)
	}
	if locale, found := Find(conditions, Language); found {
		env = append(env, "LANG="+locale.Amount+".UTF-8", "LC_ALL="+locale.Amount+".UTF-8")
	}
	return env
}

// Settings returns the variable that tells the conditions to a runner's preload that starts now.
//
// Each line holds a way, its amount and its places, between tabs. Delays are in microseconds.
// "root" is the project's folder, "repeat" how often each test runs, "shift" the milliseconds to add
// to the clock, and "boundary" the readings after which a period ends, then that period and the
// zone's offset in milliseconds. "watchdog" has the limit, and the Unix time at which to look, in milliseconds.
func Settings(root string, conditions []Condition, repeat int) string {
	lines := []string{"root\t" + root, fmt.Sprint("repeat\t", repeat)}
	for _, c := range conditions {
		fields := append([]string{string(c.How), c.Amount}, c.Places...)
		switch {
		case c.How.Delays():
			fields[1] = fmt.Sprint(c.Delay().Microseconds())
		case c.How == Date:
			start, _ := time.Parse(time.RFC3339, c.Amount) // Parse has checked it
			fields = []string{"shift", fmt.Sprint(start.UnixMilli() - time.Now().UnixMilli())}
		case c.How == Watchdog:
			limit, _ := time.ParseDuration(c.Amount) // we wrote it
			fields = []string{"watchdog", fmt.Sprint(limit.Milliseconds()), fmt.Sprint(time.Now().Add(limit - min(limit/5, 2*time.Second)).UnixMilli())}
		case c.How == Second:
			fields = []string{"boundary", c.Amount, "1000", fmt.Sprint(500 * min(1, len(c.Places)))}
		case c.How == Midnight:
			_, offset := time.Now().Zone()
			fields = []string{"boundary", c.Amount, "86400000", fmt.Sprint(offset * 1000)}
		}
		lines = append(lines, strings.Join(fields, "\t"))
	}
	return "TESTVET_PROBE=" + strings.Join(lines, "\n")
}

// NeedPreload reports whether some of the conditions can only be imposed from inside the process.
func NeedPreload(conditions []Condition) bool {
	return slices.ContainsFunc(conditions, func(c Condition) bool { return !slices.Contains([]How{Zone, Language, Race}, c.How) })
}

// The events of a trace, other than those that a condition can delay, whose detail is their place.
const (
	Draw    How = "draw"    // a place
	Reading How = "clock"   // a place
	Port    How = "port"    // the number that was bound, or 0 for any
	Path    How = "path"    // what was written; absolute
	Connect How = "connect" // to any address
	Spawn   How = "spawn"   // any program
	Hung    How = "hung"    // a place, if that is known
	Failed  How = "failed"  // a repetition, from 0, where the runner reports all of them as one
)

// Event is something that a test did.
type Event struct {
	File   string // of the test, or its package's folder; absolute
	Test   string // empty for the code around the tests
	How    How
	Detail string
}

// ReadTrace reads the file of Observe, which has an Event's fields between tabs on each line.
func ReadTrace(file string) []Event {
	text, _ := os.ReadFile(file) // a process that did nothing writes none
	var events []Event
	for line := range strings.Lines(string(text)) {
		if fields := strings.Split(line, "\t"); len(fields) == 4 && strings.HasSuffix(line, "\n") {
			events = append(events, Event{fields[0], fields[1], How(fields[2]), strings.TrimSuffix(fields[3], "\n")})
		}
	}
	return events
}
