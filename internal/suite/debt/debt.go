// Package debt keeps the list of broken prerequisites that stop features from being tested.
package debt

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// DefaultPath is relative to the project root.
const DefaultPath = "ai-tmp/test-debt.json"

const schemaVersion = 1

// The statuses of a blocker.
const (
	Open     = "open"
	Resolved = "resolved"
	WontFix  = "wont_fix"
)

// The types of a blocker.
const (
	Application = "application"
	Environment = "environment"
)

// File is the debt file. Other tools write it too, so every part keeps the fields that we do not
// know, and times stay the RFC 3339 text that was read.
type File struct {
	SchemaVersion int               `json:"schemaVersion"`
	Blockers      []*Blocker        `json:"prerequisiteBlockers"`
	Skipped       []json.RawMessage `json:"skippedVerifications"`
	Stats         Stats             `json:"stats"`
	saved         saved
}

// Blocker is a prerequisite that failed, with the features that could not be tested for it.
type Blocker struct {
	ID             string     `json:"id"`
	Prerequisite   string     `json:"prerequisite"`
	Type           string     `json:"type"`
	Error          string     `json:"error"`
	FirstSeen      string     `json:"firstSeen"`
	LastSeen       string     `json:"lastSeen"`
	Features       []*Feature `json:"affectedFeatures"`
	Status         string     `json:"status"`
	FixAttempts    int        `json:"fixAttempts"`
	LastFixAttempt *string    `json:"lastFixAttempt"`
	OwnTest        *Test      `json:"prerequisiteTest,omitempty"` // a test of the prerequisite itself
	Verified       []*Feature `json:"verifiedFeatures,omitempty"` // those that passed while others kept it open
	saved          saved
}

// Test names a test, or with an empty name all the tests of a file.
type Test struct {
	File string `json:"testFile"`
	Name string `json:"testName,omitempty"`
}

// Feature is a test that a blocker stopped.
type Feature struct {
	Story   string `json:"story"`
	Feature string `json:"feature"`
	Test
	BlockedAt  string `json:"blockedAt"`
	VerifiedAt string `json:"verifiedAt,omitempty"` // set once its test has passed again
	saved      saved
}

// Stats is recomputed whenever the file is written.
type Stats struct {
	TotalBlockers    int    `json:"totalBlockers"`
	OpenBlockers     int    `json:"openBlockers"`
	ResolvedBlockers int    `json:"resolvedBlockers"`
	TotalSkipped     int    `json:"totalSkipped"`
	LastUpdated      string `json:"lastUpdated"`
	saved            saved
}

// Sighting is one test's failure in a prerequisite.
type Sighting struct {
	Prerequisite   string // such as "auth-login"; sightings that agree in it share a blocker
	Kind           string // a word or two on the error, such as "timeout", that ends a new blocker's id
	Type           string // Application or Environment
	Error          string
	Story, Feature string // from the test's tags; its name stands in for an empty one
	Test           Test
	OwnTest        *Test
}

// Block records a sighting. A resolved blocker opens again. known says that the blocker was
// already there, unresolved, before now.
func (f *File) Block(seen Sighting, now time.Time) (blocker *Blocker, known bool) {
	blocker = f.forPrerequisite(seen.Prerequisite)
	if blocker == nil {
		blocker = &Blocker{ID: f.newID(seen), Prerequisite: seen.Prerequisite, FirstSeen: stamp(now), Status: Open}
		f.Blockers = append(f.Blockers, blocker)
	} else {
		known = !blocker.Is(Resolved) && blocker.saved.members != nil
	}
	if blocker.Is(Resolved) {
		blocker.Status = Open
		blocker.setVerifiedAside()
	}
	blocker.Type, blocker.Error, blocker.LastSeen = seen.Type, seen.Error, stamp(now)
	if seen.OwnTest != nil {
		blocker.OwnTest = seen.OwnTest
	}
	blocker.affect(seen, now)
	return blocker, known
}

func (f *File) forPrerequisite(prerequisite string) *Blocker {
	var found *Blocker
	for _, blocker := range f.Blockers {
		if slug(blocker.Prerequisite) == slug(prerequisite) && (found == nil || found.Is(Resolved)) {
			found = blocker
		}
	}
	return found
}

func (f *File) newID(seen Sighting) string {
	base := slug(seen.Prerequisite)
	if kind := slug(seen.Kind); kind != "" && !strings.HasSuffix(base, kind) {
		base += "-" + kind
	}
	if base = strings.Trim(base, "-"); base == "" {
		base = "prerequisite"
	}
	id := base
	for n := 2; slices.ContainsFunc(f.Blockers, func(b *Blocker) bool { return b.ID == id }); n++ {
		id = base + "-" + strconv.Itoa(n)
	}
	return id
}

func (b *Blocker) affect(seen Sighting, now time.Time) {
	fresh := &Feature{Story: seen.Story, Feature: seen.Feature, Test: seen.Test, BlockedAt: stamp(now)}
	for _, field := range []*string{&fresh.Story, &fresh.Feature} {
		if *field == "" {
			*field = seen.Test.Name
		}
	}
	same := func(f *Feature) bool {
		return f.File == fresh.File && (f.Name == fresh.Name || f.Name == "" && f.Feature == fresh.Feature)
	}
	if at := slices.IndexFunc(b.Verified, same); at >= 0 {
		b.Verified[at].BlockedAt, b.Verified[at].VerifiedAt = fresh.BlockedAt, ""
		fresh = b.Verified[at]
		b.Verified = slices.Delete(b.Verified, at, at+1)
	}
	if !slices.ContainsFunc(b.Features, same) {
		b.Features = append(b.Features, fresh)
	}
}

// Is compares the status as people type it: "Won't fix" is WontFix. A status that we do not know
// is Open, so that its blocker is never hidden.
func (b *Blocker) Is(status string) bool {
	switch strings.ReplaceAll(slug(b.Status), "-", "") {
	case "resolved":
		return status == Resolved
	case "wontfix":
		return status == WontFix
	}
	return status == Open
}

// Since returns the day on which the blocker was first seen.
func (b *Blocker) Since() string {
	return b.FirstSeen[:strings.IndexAny(b.FirstSeen+" ", "Tt ")]
}

// Known says since when a blocker has been there and how many features it blocks.
func (b *Blocker) Known() string {
	count, noun := len(b.Features), "features"
	if count == 1 {
		noun = "feature"
	}
	return fmt.Sprintf("known blocker %s, first seen %s, blocks %d %s", b.ID, b.Since(), count, noun)
}

// Find returns the blocker with an id, in any letter case.
func (f *File) Find(id string) (*Blocker, error) {
	for _, blocker := range f.Blockers {
		if strings.EqualFold(blocker.ID, strings.TrimSpace(id)) {
			return blocker, nil
		}
	}
	return nil, fmt.Errorf("no blocker has the id %q; `testvet debt list --all` shows the ids", id)
}

func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(words, "-")
}

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }
