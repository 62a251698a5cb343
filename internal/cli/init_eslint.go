package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/config/eslint"
	"github.com/testvet/testvet/internal/lint/fix"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/workspace"
)

// readESLintSettings reads outputs of `eslint --print-config`; "-" is standard input.
func readESLintSettings(command *cobra.Command, files []string) (*eslint.Settings, error) {
	settings := &eslint.Settings{}
	for _, name := range files {
		var file *source.File
		var err error
		if name == "-" {
			name = "standard input"
			input, err := readInput(command.Context(), command.InOrStdin(), name)
			if err != nil {
				return nil, err
			}
			file = input[name]
		} else {
			file, err = source.Read(name, name, source.MaxDataSize)
		}
		if err == nil {
			err = settings.Add(file.Text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return settings, nil
}

func printList(w io.Writer, title string, items []string) {
	if len(items) > 0 {
		fmt.Fprintln(w, title)
	}
	for _, item := range items {
		fmt.Fprintln(w, "  "+escape.Terminal(item))
	}
}

func checkPlugins(plugins []string) error {
	for _, plugin := range plugins {
		if !slices.Contains(eslint.Plugins(), plugin) {
			return fmt.Errorf("--eslint-comments: unknown plugin %q; use some of %s", plugin, strings.Join(eslint.Plugins(), ","))
		}
	}
	return nil
}

// rewriteESLintComments changes the files under a folder. One that fails does not stop the rest.
func rewriteESLintComments(ctx context.Context, log io.Writer, folder string, plugins []string) error {
	paths, notices := workspace.NewTree(folder, nil).Files(ctx, ".")
	var failures []error
	for _, notice := range notices {
		failures = append(failures, fmt.Errorf("%s: %s", notice.File, notice.Message))
	}
	var comments, files int
	var dropped []string
	for _, path := range paths {
		if !eslint.Lints(path) || ctx.Err() != nil {
			continue
		}
		rewritten, err := rewriteESLintCommentsOf(folder, path, plugins)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", path, err))
		} else if rewritten.Comments > 0 {
			comments, files, dropped = comments+rewritten.Comments, files+1, append(dropped, rewritten.Dropped...)
		}
	}
	fmt.Fprintf(log, "Rewrote %s in %s.\n", report.Count(comments, "ESLint comment"), report.Count(files, "file"))
	printList(log, "A testvet comment can only switch a rule off. To keep these settings, put them under `overrides`:", dropped)
	return errors.Join(append(failures, ctx.Err())...)
}

func rewriteESLintCommentsOf(folder, path string, plugins []string) (eslint.Rewritten, error) {
	file, err := source.Read(filepath.Join(folder, path), path, source.MaxDataSize)
	if err != nil {
		return eslint.Rewritten{}, err
	}
	rewritten, err := eslint.RewriteComments(file, plugins)
	if err != nil || rewritten.Comments == 0 {
		return rewritten, err
	}
	return rewritten, fix.Result{Before: file, After: &source.File{Path: path, Text: rewritten.Text}, Fixed: rewritten.Comments}.Save(folder)
}
