package history

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/testvet/testvet/internal/base/atomicfile"
)

// Folder holds what testvet records, relative to the project root.
const Folder = ".testvet"

// The oldest runs are removed past either limit.
const (
	MaxRuns  = 1000
	MaxBytes = 200 << 20
)

const extension = ".jsonl.gz"

// Store is a project's history. Each run has a file of its own that never changes, so processes need no lock.
type Store struct {
	folder   string
	maxRuns  int
	maxBytes int64
}

// Open returns the history of the project at root. It writes nothing.
func Open(root string) *Store {
	return &Store{filepath.Join(root, Folder, "history"), MaxRuns, MaxBytes}
}

// Record stores one or more runs, sets their IDs, and prunes the oldest runs.
func (s *Store) Record(runs ...*Run) error {
	ignore := filepath.Join(filepath.Dir(s.folder), ".gitignore")
	if _, err := os.Stat(ignore); err != nil {
		if err := atomicfile.Write(ignore, []byte("*\n")); err != nil {
			return err
		}
	}
	writers := pool.New().WithErrors().WithFirstError().WithMaxGoroutines(16) // each mostly waits for the disk
	for _, run := range runs {
		run.ID = run.Started.UTC().Format("20060102T150405.000000Z") + "-" + strings.ToLower(rand.Text()[:6])
		writers.Go(func() error {
			return atomicfile.Stream(s.Path(run.ID), func(w io.Writer) error { return encode(w, run) })
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	atomicfile.RemoveLeftovers(s.folder, time.Now())
	return s.prune(runs[len(runs)-1].ID)
}

// Path returns where a run is stored.
func (s *Store) Path(id string) string { return filepath.Join(s.folder, id+extension) }

// IDs lists the runs, oldest first.
func (s *Store) IDs() ([]string, error) {
	entries, err := os.ReadDir(s.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the history: %w; check the folder's permissions", err)
	}
	var ids []string
	for _, entry := range entries {
		if id, isRun := strings.CutSuffix(entry.Name(), extension); isRun {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func (s *Store) prune(keep string) error {
	ids, err := s.IDs()
	var size int64
	for i, id := range slices.Backward(ids) {
		if info, err := os.Stat(s.Path(id)); err == nil {
			size += info.Size()
		}
		if id == keep || len(ids)-i <= s.maxRuns && size <= s.maxBytes {
			continue
		}
		if err := os.Remove(s.Path(id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot prune the history: %w; check the folder's permissions", err)
		}
	}
	return err
}

// Load reads a run, and leaves it to the caller to name the file in an error. One that another
// process has just pruned gives fs.ErrNotExist.
func (s *Store) Load(id string) (*Run, error) { return s.load(id, true) }

func (s *Store) load(id string, withTests bool) (*Run, error) {
	file, err := os.Open(s.Path(id))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	run, err := decode(file, withTests)
	if err != nil {
		return nil, err
	}
	run.ID = id
	return run, nil
}

// CoverageTrend returns, oldest first and without their tests, the last count runs of a scope that
// measured coverage. An empty scope stands for that of the newest such run.
func (s *Store) CoverageTrend(scope string, count int) []Run {
	ids, _ := s.IDs() // a history that cannot be read has no trend
	var runs []Run
	for _, id := range slices.Backward(ids) {
		if len(runs) == count {
			break
		}
		run, err := s.load(id, false)
		if err == nil && run.Coverage != nil && (run.Scope == scope || scope == "" && runs == nil) {
			scope, runs = run.Scope, append(runs, *run)
		}
	}
	slices.Reverse(runs)
	return runs
}
