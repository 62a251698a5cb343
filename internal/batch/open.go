package batch

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/batch/cases"
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
)

// open reads and checks everything that can be wrong before it creates a folder.
func (s *session) open(ctx context.Context) (err error) {
	s.id = strings.ToLower(rand.Text()[:idLength])
	if s.Resume != "" {
		if s.folder, err = openFolder(s.Resume, relative(s.WorkingDir, s.Resume)); err != nil {
			return err
		}
		s.Spec = cmp.Or(s.Spec, filepath.Join(s.Resume, filepath.FromSlash(s.folder.Spec)))
		s.id, s.Seed, s.Language = s.folder.ID, s.folder.Seed, s.folder.Language
	}
	project := s.Root
	if !filepath.IsLocal(relative(project, s.Spec)) {
		project = filepath.Dir(s.Spec)
	}
	s.secrets = secret.Load(project).WithSettings("DATABASE_URL=" + s.DatabaseURL)
	if err = s.readSubject(ctx); err != nil {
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
	if setting := s.spec.Job.Database; setting.Engine == spec.SQLite {
		_, _, err = s.openDatabase(ctx)
	} else if setting.Engine == spec.PostgreSQL && s.Until >= Execution && s.results == nil {
		_, err = s.serverURL(setting)
	}
	if err != nil {
		return err
	}
	if s.folder == nil {
		if s.folder, err = createFolder(s.WorkingDir, s.id); err != nil {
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
		return fmt.Errorf("%s or its master data has changed since this run's data was generated; start a new run, or delete %s to generate it again", s.shownPath, dataFile)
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
	}
	if f.Phase == Data {
		_, err := s.verify()
		return err
	} else if f.Phase < Data {
		return nil
	}
	// Data that has been run is not checked again, since a later release may read more into the specification.
	if err := f.readJSON(resultsFile, &s.results); err != nil {
		return err
	}
	if s.results == nil || s.results.Version != outcome.Version || !slices.EqualFunc(s.results.Cases, s.plan.Data.Cases,
		func(r *outcome.Result, c *dataset.Case) bool {
			return r != nil && c != nil && r.ID == c.ID && r.Level == c.Level && r.Level >= spec.Automatic && r.Level <= spec.HandedOff && len(c.Requirements) > 0
		}) {
		return fmt.Errorf("%s does not match %s; delete it to run the cases again", resultsFile, dataFile)
	}
	f.Phase = Data // the results stand, but verdicts may be given now
	s.Until = max(s.Until, Execution)
	return nil
}
