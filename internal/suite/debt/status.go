package debt

import (
	"encoding/json"
	"slices"
	"time"
)

// Skip is an entry of skippedVerifications: a feature that was knowingly left untested.
type Skip struct {
	BlockerID string `json:"blockerId"`
	Story     string `json:"story"`
	Feature   string `json:"feature"`
	Test
	Reason    string `json:"reason"`
	SkippedAt string `json:"skippedAt"`
}

// Skips returns the skipped verifications of a blocker. Entries of another shape are passed over.
func (f *File) Skips(blocker *Blocker) []Skip {
	var skips []Skip
	for _, entry := range f.Skipped {
		var skip Skip
		if json.Unmarshal(entry, &skip) == nil && skip.BlockerID == blocker.ID {
			skips = append(skips, skip)
		}
	}
	return skips
}

// Skip records that a blocker's features go untested for now, and returns for how many that is new.
func (f *File) Skip(blocker *Blocker, reason string, now time.Time) (int, error) {
	earlier, before := f.Skips(blocker), len(f.Skipped)
	for _, feature := range blocker.Features {
		if slices.ContainsFunc(earlier, func(s Skip) bool { return s.Test == feature.Test && s.Feature == feature.Feature }) {
			continue
		}
		entry, err := marshal(Skip{blocker.ID, feature.Story, feature.Feature, feature.Test, reason, stamp(now)}, "")
		if err != nil {
			return 0, err
		}
		f.Skipped = append(f.Skipped, entry)
	}
	return len(f.Skipped) - before, nil
}

// Reopen opens a blocker again, for all the features that it ever blocked.
func (b *Blocker) Reopen() {
	if !b.Is(Open) {
		b.Status, b.Features, b.Verified = Open, append(b.Features, b.Verified...), nil
		for _, feature := range b.Features {
			feature.VerifiedAt = ""
		}
	}
}

// Attempted records a verification. The blocker is resolved if its prerequisite works and all its
// features passed, and otherwise stays open for the others.
func (b *Blocker) Attempted(prerequisiteWorks bool, passed func(*Feature) bool, now time.Time) {
	b.FixAttempts, b.LastFixAttempt = b.FixAttempts+1, new(stamp(now))
	allPassed := prerequisiteWorks
	for _, feature := range b.Features {
		if feature.VerifiedAt = ""; prerequisiteWorks && passed(feature) {
			feature.VerifiedAt = stamp(now)
		} else {
			allPassed = false
		}
	}
	if allPassed {
		b.Status = Resolved
		return
	}
	if b.Is(Resolved) {
		b.Status = Open
	}
	b.setVerifiedAside()
}

func (b *Blocker) setVerifiedAside() {
	blocked := []*Feature{}
	for _, feature := range b.Features {
		if feature.VerifiedAt == "" {
			blocked = append(blocked, feature)
		} else {
			b.Verified = append(b.Verified, feature)
		}
	}
	b.Features = blocked
}
