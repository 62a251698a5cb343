package results

import (
	"strconv"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
)

// titled starts a passed attempt that is named by its suites and its own title.
func titled(file string, titles ...string) Attempt {
	kept := make([]string, 0, len(titles))
	for _, title := range titles {
		if title != "" {
			kept = append(kept, title)
		}
	}
	return Attempt{ID: testid.ID{File: file, Name: strings.Join(kept, " > ")}, Titles: kept, Status: Passed}
}

func wholeFile(file string, phase Phase, failures ...Failure) Attempt {
	attempt := Attempt{ID: testid.ID{File: file}, Phase: phase}
	attempt.fail(failures...)
	return attempt
}

func milliseconds(count float64) time.Duration {
	if !(count > 0 && count < 1e12) {
		return 0
	}
	return time.Duration(count * float64(time.Millisecond))
}

// parseSeconds reads 1.5, 1,500.25 and 1,5.
func parseSeconds(text string) time.Duration {
	if strings.Contains(text, ".") {
		text = strings.ReplaceAll(text, ",", "")
	}
	seconds, _ := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	return milliseconds(seconds * 1000)
}

// parseTime takes a time without a zone as UTC.
func parseTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", time.DateTime, time.RFC1123} {
		if at, err := time.Parse(layout, strings.TrimSpace(text)); err == nil && at.Year() > 1970 {
			return at.UTC()
		}
	}
	return time.Time{}
}

func (r *Report) startedBy(at time.Time) {
	if !at.IsZero() && (r.Started.IsZero() || at.Before(r.Started)) {
		r.Started = at
	}
}
