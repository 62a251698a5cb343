package lint

import (
	"context"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lint/fix"
)

// Fix works out the fixes for the findings that a result shows, and saves nothing. It returns the
// files that change, and a notice for each that cannot be fixed.
func (l *Linter) Fix(ctx context.Context, result *Result, unsafe bool) (changed []fix.Result, notices []finding.Notice) {
	type outcome struct {
		fix.Result
		err error
	}
	files := slices.DeleteFunc(slices.Clone(result.Files), func(file *FileResult) bool {
		return !slices.ContainsFunc(file.Findings, func(found finding.Finding) bool { return found.Fix != nil && (unsafe || found.Fix.Safe) })
	})
	outcomes := iter.Map(files, func(file **FileResult) outcome {
		if err := ctx.Err(); err != nil {
			return outcome{err: err}
		}
		src, err := l.read((*file).Path)
		if err != nil {
			return outcome{err: err}
		}
		settled, err := fix.Settle(src, l.fixable(*file, src), unsafe)
		return outcome{settled, err}
	})
	for i, outcome := range outcomes {
		if outcome.err != nil {
			notices = append(notices, NotFixed(files[i].Path, outcome.err))
		} else if outcome.Changed() {
			changed = append(changed, outcome.Result)
		}
	}
	return changed, notices
}

// NotFixed is the notice for a file that was left as it was.
func NotFixed(path string, cause error) finding.Notice {
	return finding.Notice{File: path, Message: "not fixed: " + cause.Error()}
}

// fixable analyses each round's text afresh, and leaves out what the first result hid.
func (l *Linter) fixable(shown *FileResult, original *source.File) fix.Analyze {
	return func(src *source.File) ([]finding.Finding, bool) {
		now := l.analyze(l.Project.Tree.Record(), src)
		l.applyBaseline(now)
		// Once lines have moved, nothing tells a rule's old findings from its new ones.
		now.drop(func(found *finding.Finding) bool {
			return slices.Contains(shown.hiddenRules, found.Rule) && (src != original ||
				!slices.ContainsFunc(shown.Findings, func(other finding.Finding) bool { return other.Fingerprint == found.Fingerprint }))
		})
		return now.Findings, now.parsed
	}
}
