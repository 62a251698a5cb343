// Package affected finds the tests that a change can reach. Wherever it is unsure, a test runs.
package affected

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/workspace"
)

// Selection says what was chosen, and why.
type Selection struct {
	Since  string   `json:"since"`
	Files  []string `json:"files"`
	All    string   `json:"all,omitempty"` // why every test runs
	Chosen []Choice `json:"chosen"`
	Total  int      `json:"total"` // of what there was to choose from
}

// Choice is a test file, a Go package, or a job that cannot be divided.
type Choice struct {
	File string `json:"file"`
	Why  string `json:"why"`
}

// Narrows reports whether some tests were left out. A nil Selection leaves out none.
func (s *Selection) Narrows() bool { return s != nil && s.All == "" && len(s.Chosen) < s.Total }

// Select narrows jobs to what the changes since a revision can reach. Changes to the outputs do not count.
func Select(ctx context.Context, tree *workspace.Tree, jobs []*runner.Job, rev string, outputs []string) ([]*runner.Job, *Selection, error) {
	changed, err := changedFiles(ctx, tree.Root, rev, outputs)
	if err != nil {
		return nil, nil, err
	}
	g, selection := newGraph(tree, jobs, changed), &Selection{Since: rev, Files: changed, Chosen: []Choice{}}
	for _, job := range jobs {
		selection.Total += len(job.Units())
	}
	for _, file := range changed {
		if why := g.untraceable(file); why != "" {
			selection.All = file + " " + why
			return jobs, selection, nil
		}
	}
	if len(changed) == 0 {
		return nil, selection, nil
	}
	var narrowed []*runner.Job
	reasons := g.trace(jobs, changed)
	for at, job := range jobs {
		units := map[string]bool{}
		for _, member := range job.Own {
			if unit := job.UnitOf(member); !units[unit] {
				if why := g.reason(job, member.File, reasons, setupOf(at)); why != "" {
					units[unit], selection.Chosen = true, append(selection.Chosen, Choice{unit, why})
				}
			}
		}
		if part := job.Only(units); part != nil {
			narrowed = append(narrowed, part)
		}
	}
	return narrowed, selection, nil
}

// untraceable says why no graph can tell what a change to a file reaches, or "".
func (g *graph) untraceable(file string) string {
	_, isListed := slices.BinarySearch(g.tree.Under("."), file)
	switch language := languageOf(file); {
	case workspace.IsSample(file):
		return "is test data or another project's code"
	case isProse(file), g.tests[snapshotOwner(file)]:
		return ""
	case language == none:
		return "is a config, a lock file or data, which imports do not lead to"
	case language == script && isSettings(file) && !g.tests[file]:
		return "is a config"
	case strings.HasSuffix(file, ".d.ts"):
		return "declares types, which need no import"
	case language == golang && !g.tree.Exists(file):
		return ""
	case !g.tree.Exists(file):
		return "was deleted, so what used it is not known"
	case !isListed || inFolder(file, "__mocks__"):
		return "is loaded in ways that imports do not show"
	case language == php && !declaresClass().MatchString(g.tree.Text(file)) && !g.tests[file]:
		return "declares no class, so what loads it is not known"
	}
	return ""
}

func isProse(file string) bool {
	isText := workspace.NameFits(file, "*.md", "*.rst", "*.adoc", "LICEN[CS]E", "LICEN[CS]E.txt", "NOTICE", "AUTHORS", "CODEOWNERS")
	return isText && !inFolder(file, "test", "tests", "__tests__", "spec", "__snapshots__", "src")
}

func inFolder(file string, names ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(names, folder) })
}

// setupOf names the node that stands for what a job loads before each of its tests.
func setupOf(job int) string { return fmt.Sprint("\x00", job) }

// trace returns, for each file that a change may reach, the next file on the way to the reason.
// The last on that way leads to itself. Changes come first, since they explain more than doubts do.
func (g *graph) trace(jobs []*runner.Job, changed []string) map[string]string {
	for at, job := range jobs {
		g.link(setupOf(at), g.setup(job))
		for _, file := range job.Files {
			g.explore(file)
		}
	}
	next := map[string]string{}
	for _, ends := range [][]string{changed, slices.Sorted(maps.Keys(g.doubts))} {
		queue := runner.Those(ends, func(file string) bool { return next[file] == "" })
		for _, file := range queue {
			next[file] = file
		}
		for ; len(queue) > 0; queue = queue[1:] {
			for _, user := range g.users[queue[0]] {
				if next[user] == "" {
					next[user], queue = queue[0], append(queue, user)
				}
			}
		}
	}
	return next
}

// reason says why a test file runs, or "" if it need not.
func (g *graph) reason(job *runner.Job, file string, next map[string]string, setup string) string {
	switch {
	case !job.Divisible():
		return "its runner cannot be narrowed"
	case next[file] != "":
		return g.way("it", file, next)
	case next[setup] != "":
		return g.way("its runner", setup, next)
	case job.Tier == runner.E2E || job.Traits().Browser:
		return "it drives the application, which its imports do not show"
	case (languageOf(file) != golang || job.Tier != runner.Unit) && !g.reachesProduct(file):
		return "it imports only other test code, so what it tests is not known"
	}
	return ""
}

func (g *graph) way(subject, from string, next map[string]string) string {
	var steps []string
	at := from
	for ; next[at] != at; at = next[at] {
		if !strings.HasPrefix(next[at], "\x00") {
			steps = append(steps, next[at])
		}
	}
	end := "changed"
	if !g.changed[at] {
		end = g.doubts[at]
	}
	if len(steps) == 0 {
		return subject + " " + end
	}
	return subject + " uses " + strings.Join(steps, " → ") + ", which " + end
}
