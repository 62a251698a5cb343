// Package mutate runs the mutation testing tools that a project has set up.
package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/mutation"
	"github.com/testvet/testvet/internal/runner/node"
	"github.com/testvet/testvet/internal/workspace"
)

// Tool is a mutation testing tool of one project.
type Tool struct {
	Name     string
	Dir      string
	Commands []runner.Command
	Missing  string // why it cannot start, and what to do
	Notice   string // what keeps its report from being complete

	tree   *workspace.Tree
	report string
	inCopy bool // it rewrites the sources
}

var (
	strykerReport   = lazy.Regexp(`jsonReporter["']?\s*:\s*\{[^}]*fileName["']?\s*:\s*["']([^"']+)`)
	infectionReport = lazy.Regexp(`\bjson["']?\s*:\s*["']([^"']+)`)
)

// Find finds the mutation testing tools that a repository has set up.
func Find(tree *workspace.Tree, workers int) []*Tool {
	var found []*Tool
	add := func(name, config, report string, programs ...[]string) *Tool {
		tool := &Tool{Name: name, Dir: path.Dir(config), tree: tree, report: report}
		for _, program := range programs {
			tool.Commands = append(tool.Commands, runner.Command{Args: program, Dir: tool.Dir})
		}
		found = append(found, tool)
		return tool
	}
	parallel := func(flag string, program ...string) []string {
		if workers > 0 {
			return append(program, fmt.Sprint(flag, "=", workers))
		}
		return program
	}
	for _, config := range tree.Named("stryker.conf*.*", ".stryker.conf*.*") {
		own := node.Program(tree, path.Dir(config), "@stryker-mutator/core", "stryker")
		report := cmp.Or(firstGroup(strykerReport().FindStringSubmatch(tree.Text(config))), "reports/mutation/mutation.json")
		if tool := add("stryker", config, report, parallel("--concurrency", append(own, "run", "--reporters=json")...)); own == nil {
			tool.Commands, tool.Missing = nil, "Stryker is not installed; run `"+tree.PackageManager(tool.Dir)+" install`"
		}
	}
	for _, folder := range runner.Distinct(tree.Named("infection.json*"), path.Dir) {
		config := tree.In(folder, "infection.json*")[0]
		program := parallel("--threads", "php", "vendor/bin/infection", "--no-interaction", "--no-progress")
		tool := add("infection", config, firstGroup(infectionReport().FindStringSubmatch(tree.Text(config))), program)
		if version := tree.ComposerVersion(folder, "infection/infection"); tool.report == "" && version != "" && !workspace.AtLeast(version, "0.32.3") {
			tool.Missing = "Infection " + version + " writes a report only if its config asks for one; set logs.json in " + config
		} else if tool.report == "" {
			tool.report, tool.Notice = "OUT/infection.json", "Infection lists the survivors only if its config sets logs.json"
			tool.Commands[0].Args = append(tool.Commands[0].Args, "--logger-summary-json="+tool.report)
		}
		if !tree.Exists(path.Join(folder, "vendor/bin/infection")) {
			tool.Missing = "Infection is not installed; run `composer install`"
		}
	}
	for _, config := range tree.Named("go.mod") {
		if runner.MissingProgram("go-mutesting") == "" {
			add("go-mutesting", config, "report.json", []string{"go-mutesting", "./..."}).inCopy = true
		}
	}
	for _, config := range tree.Named("pyproject.toml", "setup.cfg") {
		if strings.Contains(tree.Text(config), "mutmut]") {
			add("mutmut", config, "mutants/mutmut-cicd-stats.json",
				parallel("--max-children", "mutmut", "run"), []string{"mutmut", "export-cicd-stats"}).Missing = runner.MissingProgram("mutmut")
		}
	}
	return found
}

func firstGroup(match []string) string {
	if match == nil {
		return ""
	}
	return match[1]
}

// Execute returns a report, an error, or both: a tool also fails when its own threshold is missed.
func (m *Tool) Execute(ctx context.Context, timeout time.Duration) (*mutation.Report, error) {
	if m.Missing != "" {
		return nil, errors.New(m.Missing)
	}
	out, err := os.MkdirTemp("", "testvet-mutation-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(out)
	root := m.tree.Root
	if m.inCopy {
		if root, err = out, copyTo(m.tree, out, m.Dir); err != nil {
			return nil, fmt.Errorf("cannot copy the project for %s: %w", m.Name, err)
		}
	}
	dir := filepath.Join(root, filepath.FromSlash(m.Dir))
	fill := strings.NewReplacer("OUT/", out+string(filepath.Separator))
	report := fill.Replace(m.report)
	if !filepath.IsAbs(report) {
		report = filepath.Join(dir, report)
	}
	stale := runner.Note(report)
	var failure error
	for _, command := range m.Commands {
		command.Args = runner.Replace(fill, command.Args)
		if _, err := command.Run(ctx, workspace.NewTree(root, nil), timeout); err != nil {
			failure = fmt.Errorf("%s failed: %w", m.Name, err)
			break
		}
	}
	if len(stale.Written(report)) == 0 {
		return nil, cmp.Or(failure, fmt.Errorf("%s wrote no report to %s", m.Name, m.report))
	}
	read, err := mutation.Read(report, root, dir)
	return read, cmp.Or(err, failure)
}

// copyTo copies the whole tree, since a module may replace others by their paths, and the
// module's vendor folder. Links become files: a write through one would reach the original.
func copyTo(t *workspace.Tree, target, module string) error {
	files := slices.Clone(t.Under("."))
	_ = fs.WalkDir(os.DirFS(t.Root), path.Join(module, "vendor"), func(file string, _ fs.DirEntry, _ error) error {
		files = append(files, file)
		return nil
	})
	for _, file := range files {
		info, err := os.Stat(t.Abs(file))
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, err := os.ReadFile(t.Abs(file))
		copied := filepath.Join(target, filepath.FromSlash(file))
		if err = cmp.Or(err, os.MkdirAll(filepath.Dir(copied), 0o777)); err == nil {
			err = os.WriteFile(copied, data, info.Mode().Perm()|0o200)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
