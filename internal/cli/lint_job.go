package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/lint/baseline"
	"github.com/testvet/testvet/internal/lint/cache"
	"github.com/testvet/testvet/internal/report"
)

// lintJob is one use of the command.
type lintJob struct {
	*lintFlags
	command *cobra.Command
	options lint.Options
	paths   []string

	linter  *lint.Linter
	result  *lint.Result
	fixed   int
	unsaved error
}

func (f *lintFlags) prepare(command *cobra.Command, arguments []string) (*lintJob, error) {
	if f.stdinFilename != "" {
		arguments = []string{f.stdinFilename}
	}
	place, err := locatePaths(command, arguments, f.stdinFilename == "")
	if err != nil {
		return nil, err
	}
	job := &lintJob{lintFlags: f, command: command, paths: place.paths}
	job.options = lint.Options{Root: place.root, Preset: *f.preset, EnableOnly: f.enableOnly, ReportUnusedIgnores: f.unusedIgnores}
	if !f.noCache {
		job.options.Cache = cache.Folder()
	}
	if job.options.Config, err = loadConfig(command, place.root, place.configDir); err != nil {
		return nil, err
	}
	if f.stdinFilename != "" {
		if job.options.Overlay, err = readInput(command.Context(), command.InOrStdin(), place.paths[0]); err != nil {
			return nil, err
		}
	}
	switch {
	case f.updateBaseline || f.noBaseline:
	case f.baseline != "":
		job.options.Baseline, err = baseline.Load(f.baseline)
	default:
		job.options.Baseline, err = lint.LoadBaseline(place.root, job.options.Config)
	}
	return job, err
}

// lint looks at the files as they are now.
func (j *lintJob) lint() (err error) {
	ctx := j.command.Context()
	var restore func()
	j.options.Workers, restore = lint.SpareProcessor()
	defer restore()
	j.options.Progress = terminal.StartProgress(j.command.ErrOrStderr(), "finding files", 0)
	defer j.options.Progress.Stop()
	if j.newFromRev != "" {
		if j.options.NewSince, err = gitrepo.ChangesSince(ctx, j.options.Root, j.newFromRev); err != nil {
			return err
		}
	}
	if j.linter, err = lint.New(j.options); err != nil {
		return err
	}
	j.result, err = j.linter.Run(ctx, j.paths...)
	return err
}

func (j *lintJob) report() error {
	result := j.result.Report
	for _, path := range j.result.Passed {
		if !j.passWithNoTests {
			result.Notices = append(result.Notices, finding.Notice{File: path, Message: j.whyPassed(path)})
		}
	}
	outcome := report.Outcome{Ignored: j.result.Ignored, Baselined: j.result.Baselined, Unchanged: j.result.Unchanged, Fixed: j.fixed}
	sources := report.Sources{Root: j.options.Root, Overlay: map[string]string{}}
	for path, file := range j.options.Overlay {
		sources.Overlay[path] = file.Text
	}
	document := func(format string) report.Document {
		page := format == "html" // it has filters, so it lists all
		return report.Lint(result, report.LintOptions{
			Sources: sources, Outcome: outcome, Statistics: j.statistics && !page, WorstFirst: format != "text", Expand: page || j.expand,
			ShowNotes: page || j.notes || j.failOn.level == finding.Note || len(j.enableOnly) > 0,
		})
	}
	nothingLinted := j.checkSomethingWasLinted()
	result.Incomplete = nothingLinted != nil
	if nothingLinted != nil && len(result.Notices) == 0 && len(j.output.chosen) == 0 {
		return nothingLinted
	}
	err := j.output.writeDocument(j.command, document, writers{
		"json":       func(w io.Writer) error { return report.JSON(w, result, outcome) },
		"sarif":      func(w io.Writer) error { return j.output.writeSARIF(j.command, w, sources, result) },
		"github":     func(w io.Writer) error { return report.GitHub(w, result) },
		"gitlab":     func(w io.Writer) error { return report.GitLab(w, result) },
		"checkstyle": func(w io.Writer) error { return report.Checkstyle(w, result) },
		"junit":      func(w io.Writer) error { return report.JUnit(w, result) },
	})
	if err = errors.Join(err, nothingLinted, j.unsaved); err != nil {
		return err
	}
	return j.failOn.outcome(result.Findings)
}

func (j *lintJob) whyPassed(path string) string {
	if j.options.Config.Exclude.Match(path) {
		return fmt.Sprintf("not analysed: %s excludes it; remove its pattern from `exclude` to lint it", j.options.Config.File)
	}
	return "not analysed: it is generated, or no runner takes it for a test; if it is one, list it under `tests` in .testvet.yml"
}

func (j *lintJob) checkSomethingWasLinted() error {
	switch result := j.result.Report; {
	case result.Files > 0 || len(result.Findings) > 0 || j.passWithNoTests && len(result.Notices) == 0:
		return nil
	case len(result.Notices) > 0:
		return errors.New("no test file could be analysed; the notices say why")
	}
	return fmt.Errorf("no test file found in %s; name the folder that holds the tests, list them under `tests` in .testvet.yml, "+
		"or allow this with --pass-with-no-tests", describePaths(j.options.Root, j.paths))
}

func (j *lintJob) updateBaseline() error {
	j.printNotices(j.result.Report.Notices)
	if err := j.checkSomethingWasLinted(); err != nil {
		return err
	}
	file := j.baseline
	if file == "" {
		file = lint.BaselinePath(j.options.Root, j.options.Config)
		if err := checkInside(j.options.Root, file); err != nil {
			return fmt.Errorf("%w; to write it there, name it with --baseline", err)
		}
	}
	count, err := j.result.UpdateBaseline(j.command.Context(), file, j.paths)
	if err != nil {
		return err
	}
	if _, workingDir, err := projectRoot(); err == nil && j.baseline == "" {
		file = fromFolder(workingDir, file)
	}
	j.log("%s now holds %s. Commit it: only new findings will be reported.", file, report.Count(count, "finding"))
	return nil
}
