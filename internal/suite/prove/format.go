package prove

import (
	"bytes"
	"context"
	"fmt"
	"go/format"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/process"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/node"
)

// formatter is one that the project has installed.
type formatter struct {
	name   string
	format func(ctx context.Context, text string) (string, error)
}

// format passes a changed text through the formatter under which the file was clean, if there is one.
func (p *prover) format(ctx context.Context, f *file, changed *source.File) (*source.File, error) {
	if f.formatter == nil {
		f.formatter = &formatter{}
		for _, candidate := range p.formatters(f) {
			if text, err := candidate.format(ctx, f.Source.Text); err == nil && text == f.Source.Text {
				f.formatter = &candidate
				break
			}
		}
	}
	if f.formatter.name == "" {
		return changed, nil
	}
	text, err := f.formatter.format(ctx, changed.Text)
	return &source.File{Path: changed.Path, Text: text, Encoding: changed.Encoding}, err
}

func (p *prover) formatters(f *file) (found []formatter) {
	tree, folder := p.job.Tree, path.Dir(f.Path())
	switch f.Lang {
	case model.Go:
		return []formatter{{"gofmt", func(_ context.Context, text string) (string, error) {
			formatted, err := format.Source([]byte(text))
			return string(formatted), err
		}}}
	case model.PHP:
		if pint := tree.Upward(folder, "vendor/bin/pint"); pint != "" {
			return []formatter{{"Pint", func(ctx context.Context, text string) (string, error) { return p.pint(ctx, pint, f, text) }}}
		}
		return nil
	}
	// Where it starts decides which ignore file and config it finds.
	add := func(name, module, program, config string, arguments ...string) {
		dir := path.Dir(config)
		if start := node.Program(tree, dir, module, program); start != nil {
			found = append(found, formatter{name, func(ctx context.Context, text string) (string, error) {
				return p.pipe(ctx, dir, slices.Concat(start, arguments, []string{tree.Abs(f.Path())}), text)
			}})
		}
	}
	if config := tree.Upward(folder, "biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"); config != "" {
		add("Biome", "@biomejs/biome", "biome", config, "format", "--stdin-file-path")
	}
	if config := tree.Upward(folder, ".oxfmtrc.json", ".oxfmtrc.jsonc"); config != "" {
		add("Oxfmt", "oxfmt", "oxfmt", config, "--stdin-filepath")
	}
	if ignored := tree.Upward(folder, ".prettierignore"); ignored != "" {
		add("Prettier", "prettier", "prettier", ignored, "--stdin-filepath")
	}
	add("Prettier", "prettier", "prettier", tree.Upward(folder, "package.json"), "--stdin-filepath")
	return found
}

// toolLimit is for a formatter or a type check.
const toolLimit = 15 * time.Minute

// pipe runs a program on some input, and returns what it prints even if it fails.
func (p *prover) pipe(ctx context.Context, dir string, arguments []string, input string) (string, error) {
	if !filepath.IsAbs(dir) {
		dir = p.job.Tree.Abs(dir)
	}
	var stdout bytes.Buffer
	var stderr runner.Console
	result, err := process.Run(ctx, process.Command{Args: arguments, Dir: dir, Stdin: bytes.NewBufferString(input), Stdout: &stdout, Stderr: &stderr, Timeout: toolLimit})
	if err == nil && !result.Succeeded() {
		err = fmt.Errorf("%s exited with %d: %s", filepath.Base(arguments[0]), result.ExitCode, p.job.Secrets().Mask(stderr.String()))
	}
	return stdout.String(), err
}

// pint formats a copy, since only its newest versions read their input.
func (p *prover) pint(ctx context.Context, program string, f *file, text string) (string, error) {
	folder, err := os.MkdirTemp("", "testvet-pint-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	copied := filepath.Join(folder, path.Base(f.Path()))
	if err := os.WriteFile(copied, []byte(text), 0o600); err != nil {
		return "", err
	}
	if _, err := p.pipe(ctx, path.Join(program, "../../.."), []string{"php", p.job.Tree.Abs(program), copied}, ""); err != nil {
		return "", err
	}
	formatted, err := os.ReadFile(copied)
	return string(formatted), err
}
