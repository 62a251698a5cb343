package runner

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

	"github.com/testvet/testvet/internal/runner/ingest/mutation"
)

// Mutator is a mutation testing tool of one project.
type Mutator struct {
	Name     string
	Dir      string
	Commands []Command
	Missing  string // why it cannot start, and what to do
	Notice   string // what keeps its report from being complete

	tree   *Tree
	report string
	inCopy bool // it rewrites the sources
}

var (
	strykerReport   = pattern(`jsonReporter["']?\s*:\s*\{[^}]*fileName["']?\s*:\s*["']([^"']+)`)
	infectionReport = pattern(`\bjson["']?\s*:\s*["']([^"']+)`)
)

// Mutators finds the mutation testing tools that a repository has set up.
func Mutators(tree *Tree, workers int) []*Mutator {
	var found []*Mutator
	add := func(name, config, report string, programs ...[]string) *Mutator {
		tool := &Mutator{Name: name, Dir: path.Dir(config), tree: tree, report: report}
		for _, program := range programs {
			tool.Commands = append(tool.Commands, Command{Args: program, Dir: tool.Dir})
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
		own := tree.NodeProgram(path.Dir(config), "@stryker-mutator/core", "stryker")
		report := cmp.Or(firstGroup(strykerReport().FindStringSubmatch(tree.Text(config))), "reports/mutation/mutation.json")
		if tool := add("stryker", config, report, parallel("--concurrency", append(own, "run", "--reporters=json")...)); own == nil {
			tool.Commands, tool.Missing = nil, "Stryker is not installed; run `"+tree.PackageManager(tool.Dir)+" install`"
		}
	}
	for _, folder := range distinct(tree.Named("infection.json*"), path.Dir) {
		config := tree.In(folder, "infection.json*")[0]
		program := parallel("--threads", "php", "vendor/bin/infection", "--no-interaction", "--no-progress")
		tool := add("infection", config, firstGroup(infectionReport().FindStringSubmatch(tree.Text(config))), program)
		if tool.report == "" {
			tool.report, tool.Notice = "OUT/infection.json", "Infection lists the survivors only if its config sets logs.json"
			tool.Commands[0].Args = append(tool.Commands[0].Args, "--logger-summary-json="+tool.report)
		}
		if !tree.Exists(path.Join(folder, "vendor/bin/infection")) {
			tool.Missing = "Infection is not installed; run `composer install`"
		}
	}
	for _, config := range tree.Named("go.mod") {
		if missingProgram("go-mutesting") == "" {
			add("go-mutesting", config, "report.json", []string{"go-mutesting", "./..."}).inCopy = true
		}
	}
	for _, config := range tree.Named("pyproject.toml", "setup.cfg") {
		if strings.Contains(tree.Text(config), "mutmut]") {
			add("mutmut", config, "mutants/mutmut-cicd-stats.json",
				parallel("--max-children", "mutmut", "run"), []string{"mutmut", "export-cicd-stats"}).Missing = missingProgram("mutmut")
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
func (m *Mutator) Execute(ctx context.Context, timeout time.Duration) (*mutation.Report, error) {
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
		if root, err = out, m.tree.copyTo(out, m.Dir); err != nil {
			return nil, fmt.Errorf("cannot copy the project for %s: %w", m.Name, err)
		}
	}
	dir := filepath.Join(root, filepath.FromSlash(m.Dir))
	fill := strings.NewReplacer("OUT/", out+string(filepath.Separator))
	report := fill.Replace(m.report)
	if !filepath.IsAbs(report) {
		report = filepath.Join(dir, report)
	}
	stale := fileTimes([]string{report})
	var failure error
	for _, command := range m.Commands {
		command.Args = replaceAll(fill, command.Args)
		if _, err := command.Run(ctx, root, timeout); err != nil {
			failure = fmt.Errorf("%s failed: %w", m.Name, err)
			break
		}
	}
	if len(writtenSince(stale, report)) == 0 {
		return nil, cmp.Or(failure, fmt.Errorf("%s wrote no report to %s", m.Name, m.report))
	}
	read, err := mutation.Read(report, root, dir)
	return read, cmp.Or(err, failure)
}

// copyTo copies the whole tree, since a module may replace others by their paths, and the
// module's vendor folder. Links become files: a write through one would reach the original.
func (t *Tree) copyTo(target, module string) error {
	files := slices.Clone(t.files)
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
