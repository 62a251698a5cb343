package results

import (
	"encoding/json"
	"strings"
)

// Events is testvet's own format, for the reporters that it brings along: a header, then one JSON object
// a line, written as things happen, so that what a crash leaves is a report too.
const Events Format = "testvet-events"

// eventsHeader is how such a report starts. The number is the format's version.
const eventsHeader = `{"testvetEvents":1,`

// event is the start or the end of a test, an error outside any, or the end of the run.
type event struct {
	Event, Runner     string
	File, Name, Class string // a test without a name, or titles to make one of, is its whole file
	Titles            []string
	Line              int
	Status            Status
	Phase             Phase
	MS                float64
	Failures, Retries []string
	TimedOut          bool
	Output, Reason    string
}

func (e event) attempt() Attempt {
	attempt := titled(e.File, e.Titles...)
	if e.Name != "" {
		attempt.ID.Name = e.Name
	}
	attempt.Class, attempt.Line, attempt.Phase, attempt.Duration, attempt.SkipReason = e.Class, e.Line, e.Phase, milliseconds(e.MS), e.Reason
	attempt.Retries = parseFailures(e.Retries)
	switch e.Status {
	case Failed:
		attempt.fail(parseFailures(e.Failures)...)
		attempt.Failures[0].TimedOut = attempt.Failures[0].TimedOut || e.TimedOut
	case Passed, Skipped, Blocked:
		attempt.Status = e.Status
	default:
		attempt.unknownStatus(string(e.Status))
	}
	attempt.printed(e.Output)
	return attempt
}

func parseEvents(text string) *Report {
	report := &Report{Format: Events}
	var begun []Attempt
	open, ended := map[string]int{}, false
	for line := range strings.Lines(text) {
		var next event
		if json.Unmarshal([]byte(line), &next) != nil {
			continue // the last line of a process that was killed; it then has no end
		}
		switch next.Event {
		case "":
			report.Runner, ended = next.Runner, false
		case "start":
			next.Status, next.Failures = Failed, []string{neverEnded}
			begun = append(begun, next.attempt())
			open[begun[len(begun)-1].ID.Key()]++
		case "test":
			report.Attempts = append(report.Attempts, next.attempt())
			open[report.Attempts[len(report.Attempts)-1].ID.Key()]--
		case "error":
			report.Errors = append(report.Errors, parseFailures(next.Failures)...)
		case "end":
			ended = true
		}
	}
	if ended {
		return report
	}
	report.lacksTests("the runner did not get to its end, so tests are missing")
	for _, attempt := range begun {
		if key := attempt.ID.Key(); open[key] > 0 {
			open[key], attempt.Unfinished = 0, true
			report.Attempts = append(report.Attempts, attempt)
		}
	}
	return report
}

// TallyEvent counts one line of such a report, for a progress line.
func TallyEvent(line []byte) (done, failed int) {
	var next event
	if json.Unmarshal(line, &next) != nil || next.Event != "test" {
		return 0, 0
	}
	if next.Status == Failed {
		return 1, 1
	}
	return 1, 0
}
