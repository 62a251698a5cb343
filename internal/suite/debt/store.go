package debt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/source"
)

const (
	maxSize      = 16 << 20
	lockPatience = 30 * time.Second
)

// Load reads the debt file. One that is missing or empty holds no debt.
func Load(path string) (*File, error) {
	text, err := source.Read(path, path, maxSize)
	var file *File
	switch {
	case errors.Is(err, fs.ErrNotExist):
		file, err = parse("")
	case err == nil:
		file, err = parse(text.Text)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the debt file %s: %w", path, err)
	}
	return file, nil
}

func parse(text string) (*File, error) {
	const remedy = "fix it or move it away, since testvet will not overwrite it"
	file := &File{}
	if strings.TrimSpace(text) == "" {
		text = "{}"
	}
	err := json.Unmarshal([]byte(text), file)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !utf8.ValidString(text):
		return nil, errors.New("it is not UTF-8; save it as UTF-8")
	case isSyntax:
		return nil, fmt.Errorf("line %d is not JSON (%w); %s", strings.Count(text[:max(0, syntax.Offset-1)], "\n")+1, err, remedy)
	case file.SchemaVersion > schemaVersion:
		return nil, fmt.Errorf("it has schemaVersion %d, and this testvet knows up to %d; upgrade testvet", file.SchemaVersion, schemaVersion)
	case !strings.HasPrefix(strings.TrimSpace(text), "{"):
		return nil, errors.New("it is not a JSON object; " + remedy)
	case isMismatch:
		return nil, fmt.Errorf("its field %s must not be a JSON %s; %s", mismatch.Field, mismatch.Value, remedy)
	case err != nil:
		return nil, fmt.Errorf("%w; %s", err, remedy)
	case slices.ContainsFunc(file.Blockers, func(b *Blocker) bool { return b == nil || slices.Contains(slices.Concat(b.Features, b.Verified), nil) }):
		return nil, errors.New("it lists a null blocker or feature; " + remedy)
	}
	return file, nil
}

// Update applies change to the debt file and replaces it atomically, all under an advisory lock on
// path + ".lock". If the file does not parse or change fails, it stays as it is.
func Update(ctx context.Context, path string, now time.Time, change func(*File) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot create the folder of the debt file: %w; check its permissions", err)
	}
	lock := flock.New(path+".lock", flock.SetPermissions(0o666))
	// What a run has found is recorded even after Ctrl-C.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w; check its permissions, or wait for the tool that holds it", lock.Path(), err)
	}
	defer lock.Close()
	file, err := Load(path)
	if err != nil {
		return err
	}
	if err := change(file); err != nil {
		return err
	}
	file.Recount()
	file.Stats.LastUpdated = stamp(now)
	data, err := marshal(file, "  ")
	if err != nil {
		return err
	}
	if len(data) > maxSize {
		return fmt.Errorf("the debt file %s would grow past %d MB, and so stays as it is; remove its closed blockers", path, maxSize>>20)
	}
	atomicfile.RemoveLeftovers(filepath.Dir(path), time.Now())
	return atomicfile.Write(path, data)
}

// Recount brings the version and the counts up to date, and makes missing lists empty.
func (f *File) Recount() {
	f.SchemaVersion = schemaVersion
	f.Blockers, f.Skipped = append([]*Blocker{}, f.Blockers...), append([]json.RawMessage{}, f.Skipped...)
	stats := &f.Stats
	stats.TotalBlockers, stats.TotalSkipped, stats.OpenBlockers, stats.ResolvedBlockers = len(f.Blockers), len(f.Skipped), 0, 0
	for _, blocker := range f.Blockers {
		if blocker.Is(Open) {
			stats.OpenBlockers++
		} else if blocker.Is(Resolved) {
			stats.ResolvedBlockers++
		}
	}
}
