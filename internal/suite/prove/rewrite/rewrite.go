// Package rewrite says what a proposed change to a test is, and holds what the languages below it share.
package rewrite

import (
	"slices"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/wait"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/runner"
)

// Language proposes changes, and makes a file tell what it does as it runs.
type Language interface {
	// Propose calls the file's Offer for the findings that it knows, with the best change first.
	Propose(file *File)
	// Complete returns the edits that give a changed file what it needs, and take away what it no longer uses.
	Complete(before, after *model.File, needs []Need) []Edit
	// Mark returns the edits that note "reached" under an id before the statement at each offset.
	Mark(file *model.File, ids map[uint32]string) []Edit
	// Harness adds what marks and watched edits call to an overlay, so that they append their notes to log.
	Harness(file *model.File, log string, overlay *runner.Overlay)
}

// Need is a name that a change uses and the file may lack: a module's export, or with no Name the module.
type Need struct{ Module, Name string }

// Change is one way to fix some findings of a file.
type Change struct {
	Title    string
	Findings []*finding.Finding
	Also     []*finding.Finding // those that it fixes on its way
	Scope    *model.Block       // the tests in it are those that change
	Edits    []Edit
	Needs    []Need
	Virtual  bool // it puts a test on virtual time

	// Watch returns the edits that stand in for Edits in one trial, to show that the test can still fail. It may be nil.
	Watch func(Watching) ([]Edit, Judge)
}

// Watching is what a change knows when it is to be watched.
type Watching struct {
	ID    string        // the start of the ids of its notes
	Took  time.Duration // its tests, before
	Notes []Note        // of its file as a whole, before
}

// Judge reads the notes of a watched trial. It returns what they prove, or else why the change is refused.
type Judge func(Notes) (proof, refusal string)

// Note is what watched code tells: a line of the log is an id, a tab, a word, and perhaps a detail.
type Note struct{ Word, Detail string }

// Notes holds them by id.
type Notes map[string][]Note

// The words of notes.
const (
	Reached  = "reached"
	Pending  = "pending"  // a check was false when its wait began
	Held     = "held"     // it was true already
	Unsteady = "unsteady" // after the wait it did not stay true
	Running  = "running"  // a fake timer was left when a wait ended
	Outside  = "outside"  // something runs on real time; the detail says what
)

// Find returns the first note with a word.
func Find(notes []Note, word string) (detail string, found bool) {
	if at := slices.IndexFunc(notes, func(note Note) bool { return note.Word == word }); at >= 0 {
		return notes[at].Detail, true
	}
	return "", false
}

// Has reports whether an id has a note with a word.
func (n Notes) Has(id, word string) bool {
	_, found := Find(n[id], word)
	return found
}

// ProbeStart and ProbeEnd are comments around the code that a Watch adds, whose assertions are not the test's.
const (
	ProbeStart = "/*testvet<*/"
	ProbeEnd   = "/*>testvet*/"
)

// File is a test file, its findings, and what has been proposed for them.
type File struct {
	*model.File
	Findings []*finding.Finding
	Waits    []Wait
	Changes  []*Change
	Refusals map[*finding.Finding][]string
}

// Wait is a fixed wait and its finding, which is nil if a comment or the config hides it.
type Wait struct {
	*wait.Wait
	Finding *finding.Finding
}

// NewFile joins a linked file to its findings.
func NewFile(file *model.File, findings []*finding.Finding) *File {
	f := &File{File: file, Findings: findings, Refusals: map[*finding.Finding][]string{}}
	reported := f.bySpan("flaky/fixed-wait")
	for _, w := range wait.In(file) {
		f.Waits = append(f.Waits, Wait{w, reported[w.Sleep.At.Focus()]})
	}
	return f
}

func (f *File) bySpan(rule string) map[source.Span]*finding.Finding {
	reported := map[source.Span]*finding.Finding{}
	for _, found := range f.Findings {
		if found.Rule == rule {
			reported[found.Location.Span] = found
		}
	}
	return reported
}

// Each proposes a change, or a reason for none, for each event with an effect that a rule has reported.
func (f *File) Each(rule string, effects model.Effect, propose func(*model.Event) (*Change, string)) {
	reported := f.bySpan(rule)
	for event := range f.With(effects) {
		if event.At == nil || reported[event.At.Focus()] == nil {
			continue
		}
		found := reported[event.At.Focus()]
		delete(reported, event.At.Focus())
		change, refusal := propose(event)
		f.Offer(change, refusal, found)
	}
}

// Offer adds a change for findings, unless it is nil or there is a reason against it.
func (f *File) Offer(change *Change, refusal string, findings ...*finding.Finding) {
	if change == nil || refusal != "" {
		f.Refuse(refusal, findings...)
		return
	}
	if at := slices.IndexFunc(f.Changes, func(other *Change) bool {
		return slices.Equal(other.Edits, change.Edits) && other.Findings[0].Test == findings[0].Test
	}); at >= 0 {
		f.Changes[at].Findings = slices.Concat(f.Changes[at].Findings, findings)
		return
	}
	if change.Findings = findings; change.Scope == nil {
		change.Scope = f.ScopeAt(findings[0].Location.Span.Lo)
	}
	f.Changes = append(f.Changes, change)
}

// Refuse records why a way to fix findings is closed.
func (f *File) Refuse(reason string, findings ...*finding.Finding) {
	for _, found := range findings {
		if reason != "" && !slices.Contains(f.Refusals[found], reason) {
			f.Refusals[found] = append(f.Refusals[found], reason)
		}
	}
}

// ScopeAt returns the test at an offset, or else the innermost suite or the file.
func (f *File) ScopeAt(offset uint32) *model.Block {
	if test := f.TestAt(offset); test != nil {
		return test
	}
	scope := f.Root
	for _, block := range f.Blocks {
		if block.Role == model.Suite && block.Span.Lo <= offset && offset < block.Span.Hi {
			scope = block
		}
	}
	return scope
}

// Sleeper is a test and the waits among its own steps.
type Sleeper struct {
	Test  *model.Block
	Waits []Wait
}

// FindingsOf returns the finding of each wait.
func FindingsOf(waits []Wait) []*finding.Finding {
	findings := make([]*finding.Finding, len(waits))
	for i, w := range waits {
		findings[i] = w.Finding
	}
	return findings
}

// Sleepers returns the tests that wait, but for those with a wait that the user has chosen to keep.
func (f *File) Sleepers() []*Sleeper {
	var sleepers []*Sleeper
	byTest := map[*model.Block]*Sleeper{}
	for _, w := range f.Waits {
		test := w.Sleep.In.Enclosing(model.Test)
		if test == nil {
			continue
		}
		if byTest[test] == nil {
			byTest[test] = &Sleeper{Test: test}
			sleepers = append(sleepers, byTest[test])
		}
		byTest[test].Waits = append(byTest[test].Waits, w)
	}
	return slices.DeleteFunc(sleepers, func(s *Sleeper) bool { return slices.Contains(FindingsOf(s.Waits), nil) })
}
