package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/lint/fix"
	"github.com/testvet/testvet/internal/report"
)

// applyFixes saves the fixed files, then lints again, so that the report shows what is left.
func (j *lintJob) applyFixes() error {
	ctx := j.command.Context()
	changed, notices := j.linter.Fix(ctx, j.result, j.unsafeFixes)
	for _, file := range changed {
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("stopped after fixing %s: %w", report.Count(j.fixed, "finding"), err)
		}
		if err := file.Save(j.options.Root); err != nil {
			notices = append(notices, lint.NotFixed(file.Before.Path, err))
			if errors.Is(err, fix.ErrWrite) {
				j.unsaved = errors.New("not all fixes could be written; the notices say why")
			}
		} else {
			j.fixed += file.Fixed
		}
	}
	if j.fixed > 0 {
		if err := j.lint(); err != nil {
			return err
		}
	}
	j.result.Report.Notices = append(j.result.Report.Notices, notices...)
	return nil
}

// printDiff ends with errFindings if there is anything to fix.
func (j *lintJob) printDiff() error {
	changed, notices := j.linter.Fix(j.command.Context(), j.result, j.unsafeFixes)
	j.printNotices(append(j.result.Report.Notices, notices...))
	if err := errors.Join(j.command.Context().Err(), j.checkSomethingWasLinted()); err != nil {
		return err
	}
	stdout, fixes := terminal.NewBuffer(j.command.OutOrStdout()), 0
	for _, file := range changed {
		writePatch(stdout, file.Diff())
		fixes += file.Fixed
	}
	if err := stdout.Flush(); err != nil {
		return fmt.Errorf("cannot write the patch: %w", err)
	}
	more := ""
	if !j.unsafeFixes && hasUnsafeFix(j.result.Report.Findings) {
		more = " Add --unsafe-fixes to see the fixes that can change a test's result."
	}
	j.log("Would fix %s in %s.%s", report.Count(fixes, "finding"), report.Count(len(changed), "file"), more)
	if fixes > 0 {
		return errFindings
	}
	return nil
}

func hasUnsafeFix(findings []finding.Finding) bool {
	for i := range findings {
		if findings[i].Fix != nil && !findings[i].Fix.Safe {
			return true
		}
	}
	return false
}

// writePatch keeps every byte for `git apply`, unless a person is reading.
func writePatch(w io.Writer, patch string) {
	style := terminal.StyleFor(w)
	if !terminal.Is(w) && !style.Colored {
		fmt.Fprint(w, patch)
		return
	}
	for line := range strings.Lines(patch) {
		switch line = escape.Terminal(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")); {
		case strings.HasPrefix(line, "+"):
			line = style.Green(line)
		case strings.HasPrefix(line, "-"):
			line = style.Red(line)
		case strings.HasPrefix(line, "@@"):
			line = style.Cyan(line)
		}
		fmt.Fprintln(w, line)
	}
}

// printFixedInput serves editors that pipe a buffer through: the text comes back whatever happens.
func (j *lintJob) printFixedInput() error {
	changed, notices := j.linter.Fix(j.command.Context(), j.result, j.unsafeFixes)
	j.printNotices(append(j.result.Report.Notices, notices...))
	text, remaining := j.options.Overlay[j.paths[0]], j.result.Report.Findings
	if len(changed) > 0 {
		text, remaining = changed[0].After, changed[0].Remaining
	}
	if _, err := j.command.OutOrStdout().Write(text.Encoding.Encode(text.Text)); err != nil {
		return fmt.Errorf("cannot write the fixed text: %w", err)
	}
	return j.failOn.outcome(remaining)
}

func (j *lintJob) printNotices(notices []finding.Notice) {
	_ = report.WriteText(j.command.ErrOrStderr(), report.Document{Body: []report.Block{report.Notices(notices)}}) // there is nowhere else to say it
}

func (j *lintJob) log(format string, arguments ...any) {
	fmt.Fprintln(j.command.ErrOrStderr(), escape.Terminal(fmt.Sprintf(format, arguments...)))
}
