package batch

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/testvet/testvet/internal/batch/cases"
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
)

// open reads and checks everything that can be wrong before it creates a folder.
func (s *session) open(ctx context.Context) (err error) {
	if s.Resume != "" {
		if s.folder, err = openFolder(s.Resume, relative(s.WorkingDir, s.Resume)); err != nil {
			return err
		}
		s.Spec = cmp.Or(s.Spec, filepath.Join(s.Resume, filepath.FromSlash(s.folder.Spec)))
		s.Seed, s.Language = s.folder.Seed, s.folder.Language
	}
	if s.subject, err = readSubject(s.Options); err != nil {
		return err
	}
	if s.plan, err = cases.Generate(ctx, s.spec, s.Seed, cmp.Or(s.Language, s.spec.Language)); err != nil {
		return s.atLine(err)
	}
	if s.folder != nil {
		if err := s.restore(); err != nil {
			return err
		}
	}
	if err := s.checkURL(); err != nil {
		return err
	}
	if s.spec.Job.Database.Engine == spec.SQLite {
		if _, _, err := s.openDatabase(ctx); err != nil {
			return err
		}
	}
	if s.folder == nil {
		if s.folder, err = createFolder(s.WorkingDir); err != nil {
			return err
		}
	}
	f := s.folder
	f.Spec, f.Digest, f.Seed, f.Language = relative(f.path, s.Spec), s.digest, s.Seed, s.plan.Language
	s.print(s.say("summary.folder", relative(s.WorkingDir, f.path)))
	return nil
}

// restore picks up what an earlier invocation left, with any changes that a reviewer has made.
func (s *session) restore() error {
	f := s.folder
	switch {
	case f.Digest != s.digest && f.Phase >= Data && f.has(dataFile):
		return fmt.Errorf("%s has changed since this run's data was generated; start a new run, or delete %s to generate it again", s.shownPath, dataFile)
	case f.Digest != s.digest:
		s.print(s.say("summary.changed", s.shownPath))
		f.Phase = 0
	case !f.has(dataFile):
		f.Phase = min(f.Phase, Cases)
	case !f.has(resultsFile):
		f.Phase = min(f.Phase, Data)
	}
	if f.Phase >= Data {
		text, err := f.read(dataFile)
		if err != nil {
			return err
		}
		if s.plan.Data, err = dataset.Decode(text); err != nil {
			return fmt.Errorf("%s: %w", relative(s.WorkingDir, filepath.Join(f.path, dataFile)), err)
		}
		if _, err := s.verify(); err != nil {
			return err
		}
	}
	if f.Phase < Execution {
		return nil
	}
	if err := f.readJSON(resultsFile, &s.results); err != nil {
		return err
	}
	if s.results == nil || s.results.Version != outcome.Version || !slices.EqualFunc(s.results.Cases, s.plan.Data.Cases,
		func(r *outcome.Result, c *dataset.Case) bool { return r != nil && r.ID == c.ID && r.Level == c.Level }) {
		return fmt.Errorf("%s does not match %s; delete it to run the cases again", resultsFile, dataFile)
	}
	f.Phase = Data // the results stand, but verdicts may be given now
	s.Until = max(s.Until, Execution)
	return nil
}
