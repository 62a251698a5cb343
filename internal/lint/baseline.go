package lint

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/lint/baseline"
	"github.com/testvet/testvet/internal/workspace"
)

// BaselinePath returns where a project keeps its baseline: where the config says, or else beside the config.
func BaselinePath(root string, settings *config.Config) string {
	file := filepath.FromSlash(settings.Baseline)
	if file == "" && filepath.IsLocal(settings.File) {
		return filepath.Join(root, filepath.Dir(filepath.FromSlash(settings.File)), baseline.FileName)
	} else if file == "" {
		return filepath.Join(root, baseline.FileName)
	} else if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(root, file)
}

// LoadBaseline reads the file at BaselinePath. It returns nil if there is none and the config names none.
func LoadBaseline(root string, settings *config.Config) (*baseline.Baseline, error) {
	loaded, err := baseline.Load(BaselinePath(root, settings))
	if errors.Is(err, fs.ErrNotExist) && settings.Baseline == "" {
		return nil, nil
	}
	return loaded, err
}

// UpdateBaseline accepts a run's findings, and returns the size of the baseline. Old entries stay
// unless the run could have found them again: their rule ran, on all of their file.
func (r *Result) UpdateBaseline(ctx context.Context, file string, paths []string) (int, error) {
	ran := map[string]bool{}
	for _, described := range r.Report.Rules {
		ran[described.ID] = true
	}
	return baseline.Update(ctx, file, r.Report.Findings, func(entry baseline.Entry) bool {
		return ran[entry.Rule] &&
			slices.ContainsFunc(paths, func(path string) bool { return workspace.Within(entry.File, path) }) &&
			!slices.ContainsFunc(r.Report.Notices, func(notice finding.Notice) bool { return workspace.Within(entry.File, notice.File) })
	})
}
