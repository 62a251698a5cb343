// Package quarantinereport writes the list of quarantined tests.
package quarantinereport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/quarantine"
)

// Listing is the JSON of `testvet quarantine list`.
type Listing struct {
	Version     int                     `json:"version"`
	Entries     []Listed                `json:"entries"`
	Suggestions []quarantine.Suggestion `json:"suggestions"`
}

// Listed is an entry, and how its test has fared.
type Listed struct {
	*quarantine.Entry
	Expired bool   `json:"expired"`
	Recent  string `json:"recent"`
}

// New holds the entries against the history.
func New(list quarantine.List, records quarantine.Records, now time.Time) *Listing {
	listing, worst := &Listing{Version: 1, Entries: []Listed{}, Suggestions: []quarantine.Suggestion{}}, list.Worst(records)
	for _, entry := range list {
		recent := "not in the history"
		if record := worst[entry]; record != nil && record.IsBroken() {
			recent = fmt.Sprintf("broken: failed its last %d runs", record.Streak("F"))
		} else if record != nil {
			recent = fmt.Sprintf("failed %d of %s", record.Failures(), report.Count(len(record.Results), "run"))
		}
		listing.Entries = append(listing.Entries, Listed{entry, !entry.Holds(now), recent})
	}
	listing.Suggestions = append(listing.Suggestions, slices.Concat(list.Additions(records), list.Releases(records))...)
	return listing
}

// Document returns the listing for people.
func (l *Listing) Document() report.Document {
	d := report.Document{Command: "quarantine", Title: report.Line{report.Plain("No test is quarantined.")}, TitleLast: true}
	expired := 0
	for _, entry := range l.Entries {
		var fields report.Fields
		fields.Add("file", report.Code, entry.File)
		fields.Add("reason", report.Plain, entry.Reason)
		fields.Add("owners", report.Code, cmp.Or(strings.Join(entry.Owners, " "), "nobody"))
		fields.Add("history", report.Plain, entry.Recent)
		badge := report.Plain("until " + entry.Until).In(report.Hint)
		if entry.Expired {
			badge, expired = report.Plain("expired on "+entry.Until).In(report.Trouble), expired+1
		}
		d.Body = append(d.Body, report.Item{Badge: badge, Title: report.Plain(entry.Name), Blocks: []report.Block{fields}})
	}
	if len(l.Entries) > 0 {
		d.Title = report.Line{report.Plain(fmt.Sprintf("%d in quarantine, %d expired", len(l.Entries)-expired, expired))}
	}
	d.Body = append(d.Body, Suggestions(l.Suggestions))
	return d
}

// Suggestions gives each with its command.
func Suggestions(all []quarantine.Suggestion) report.Fields {
	var fields report.Fields
	for _, suggestion := range all {
		fields.Add("suggested", report.Plain, fmt.Sprintf("%s %s (%s)", strings.Replace(suggestion.Action, "add", "quarantine", 1), suggestion.Name, suggestion.Why))
		fields.Add("", report.Command, suggestion.Command)
	}
	return fields
}
