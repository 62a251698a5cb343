// Package finding is the one shape in which every command reports a problem.
package finding

import (
	"time"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testid"
)

// Finding is plain positions and text, so that it can be cached and outlive its syntax tree.
type Finding struct {
	Rule        string
	Level       Level
	Message     string   // what is wrong and why, in one sentence that stands alone
	Help        string   // what to write instead
	Evidence    Evidence // why its level is not the rule's own; zero if it is
	Location    Location
	Related     []Related
	Fix         *Fix
	Test        testid.ID     // the test that holds it, if any
	Wait        time.Duration // how long the reported call sleeps, if that is known
	Fingerprint string        // survives moved lines and reformatting
	// Series sets a finding apart when equal code is numbered for its fingerprint. A rule that learns to report a
	// new kind of place names one, or that place would take the number under which a baseline holds a later one.
	Series     string
	Properties map[string]any
}

// Evidence is something that bears on how much a finding matters.
type Evidence struct {
	Reason     string
	Confidence Confidence // that the finding is right
}

// Location is a range in a file. One that comes from a runner or a specification may have a line only.
type Location struct {
	File       string // slash-separated, relative to the project root
	Span       source.Span
	Start, End source.Position // End is exclusive
}

// Locate resolves a span of a file.
func Locate(file *source.File, span source.Span) Location {
	return Location{File: file.Path, Span: span, Start: file.Position(span.Lo), End: file.Position(span.Hi)}
}

// Related is another place that explains a finding.
type Related struct {
	Location Location
	Message  string
}

// Fix is a set of edits to the finding's file that are applied together or not at all.
type Fix struct {
	Title string
	Safe  bool // the test passes and fails exactly as before, and no comment is lost
	Edits []Edit
}

// Edit replaces the text at a location.
type Edit struct {
	Location Location
	Text     string
}

// Notice says that a file was not analysed, or not all of it: the cause, then the next step.
type Notice struct {
	File    string
	Message string
}
