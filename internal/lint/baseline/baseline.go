// Package baseline stores the findings that a project has accepted for now.
package baseline

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// FileName is the baseline that is used when none is named.
const FileName = ".testvet-baseline.json"

const (
	version = 1
	maxSize = 256 << 20
)

// Entry is one accepted finding. The fingerprint identifies it; the rest is for readers and updates.
type Entry struct {
	File        string `json:"file"`
	Rule        string `json:"rule"`
	Fingerprint string `json:"fingerprint"`
}

// Baseline is a set of accepted findings. Nil accepts none.
type Baseline struct{ entries map[string]Entry }

// Has reports whether a finding was accepted.
func (b *Baseline) Has(found *finding.Finding) bool {
	if b == nil {
		return false
	}
	_, accepted := b.entries[found.Fingerprint]
	return accepted
}

// Load reads a baseline. A missing file gives fs.ErrNotExist.
func Load(path string) (*Baseline, error) {
	file, err := source.Read(path, path, maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missingError(path)
	}
	var loaded *Baseline
	if err == nil {
		loaded, err = parse(file)
	}
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	return loaded, nil
}

type missingError string

func (path missingError) Error() string {
	return fmt.Sprintf("baseline %s does not exist; create it with --update-baseline", string(path))
}

func (missingError) Unwrap() error { return fs.ErrNotExist }

func parse(file *source.File) (*Baseline, error) {
	const remake = "restore it, or delete it and run `testvet lint --update-baseline`"
	var stored struct {
		Version  json.Number `json:"version"`
		Findings []Entry     `json:"findings"`
	}
	loaded := &Baseline{entries: map[string]Entry{}}
	if strings.TrimSpace(file.Text) == "" {
		return loaded, nil
	}
	err := json.Unmarshal([]byte(file.Text), &stored)
	if err != nil {
		file = &source.File{Text: mendCommas(file.Text)}
		err = json.Unmarshal([]byte(file.Text), &stored)
	}
	storedVersion, _ := stored.Version.Float64()
	syntaxErr, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case isSyntax && strings.Contains(file.Text, "\n<<<<<<<"):
		return nil, errors.New("it holds a merge conflict; keep the lines of both sides, or " + remake)
	case isSyntax:
		return nil, fmt.Errorf("line %d is not valid JSON (%w); %s", file.LineOf(uint32(max(syntaxErr.Offset-1, 0))), err, remake)
	case storedVersion > version:
		return nil, fmt.Errorf("it has version %s, and this testvet reads up to %d; upgrade testvet", stored.Version, version)
	case err != nil || storedVersion < 1 || stored.Findings == nil:
		return nil, errors.New("it is not a testvet baseline; name another file, or " + remake)
	}
	for _, entry := range stored.Findings {
		if entry.Fingerprint != "" {
			loaded.entries[entry.Fingerprint] = entry
		}
	}
	return loaded, nil
}

// mendCommas accepts what is left by keeping both sides of a merge, or deleting the last entry by hand.
func mendCommas(text string) string {
	// A line break cannot be inside a JSON string, so these match structure alone.
	missingComma, lastComma := regexp.MustCompile(`\}([ \t\r]*\n\s*\{)`), regexp.MustCompile(`,([ \t\r]*\n\s*\])`)
	return lastComma.ReplaceAllString(missingComma.ReplaceAllString(text, "},$1"), "$1")
}

// Update accepts findings, and drops the old entries that the run has judged anew. It returns the
// number of entries. Updates that run at once take turns, so that neither loses the other's.
func Update(ctx context.Context, path string, findings []finding.Finding, judged func(Entry) bool) (int, error) {
	unlock, err := lock(ctx, path)
	if err != nil {
		return 0, err
	}
	defer unlock()
	old, err := Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		old = &Baseline{}
	} else if err != nil {
		return 0, err
	}
	var entries []Entry
	for _, entry := range old.entries {
		if !judged(entry) {
			entries = append(entries, entry)
		}
	}
	for _, found := range findings {
		entries = append(entries, Entry{found.Location.File, found.Rule, found.Fingerprint})
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Fingerprint, b.Fingerprint))
	})
	entries = slices.Compact(entries)
	return len(entries), atomicfile.Write(path, encode(entries))
}

// encode puts each entry on a line of its own, so that branches merge.
func encode(entries []Entry) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"findings\": [", version)
	for i, entry := range entries {
		if i > 0 {
			out.WriteByte(',')
		}
		line, _ := json.Marshal(entry) // strings always encode
		out.WriteString("\n    ")
		out.Write(line)
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}

// lock uses a file outside the project, which then has nothing to ignore.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("testvet-%d-%s.lock", os.Getuid(), finding.Fingerprint(absolute))
	file := flock.New(filepath.Join(os.TempDir(), name))
	if _, err := file.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock baseline %s: %w; check that the temporary folder is writable", path, err)
	}
	return func() { _ = file.Close() }, nil
}
