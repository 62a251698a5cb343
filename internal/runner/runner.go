// Package runner finds a repository's test runners, plans one process for each runner and tier,
// and runs those processes.
package runner

import (
	"context"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Name identifies a test runner.
type Name string

// The runners. Custom is a command from the config.
const (
	Vitest      Name = "vitest"
	Jest        Name = "jest"
	Playwright  Name = "playwright"
	Cypress     Name = "cypress"
	PHPUnit     Name = "phpunit"
	Pest        Name = "pest"
	ParaTest    Name = "paratest"
	Dusk        Name = "dusk"
	Codeception Name = "codeception"
	Go          Name = "go"
	GUT         Name = "gut"
	GdUnit      Name = "gdunit4"
	Custom      Name = "custom"
)

// Tool is one runner with one configuration.
type Tool struct {
	Runner         Name
	Root           string // absolute
	Dir            string // where it starts; like every other path here, relative to Root
	Config         string // the file that configures it
	Stack          string // "node", "php", "go" or "godot"; empty for Custom
	PackageManager string
	Version        string
	CoverageTool   string // empty if coverage cannot be measured
	NoCoverage     string // what would make it measurable, if anything
	Missing        string // why it cannot start, and what to do
	Server         string // the address at which its tests expect the application, if that is fixed
	StartsServer   bool
	IdleTags       []string // Go build tags whose tests no tier runs

	program []string // the start of every command
	flags   []string // from the project's own scripts, or to name Config
	env     []string
	tier    Tier // of all its tests, if the name of its config or script tells
	driver  driver
	members []member // every test that it would run
}

// member is the smallest thing that is sorted into a tier: a file, or in Go a test function.
type member struct {
	file  string
	test  string
	group string // the runner's project or suite, or the Go build tags
	tier  Tier
}

// key is what a report says of the member.
func (m member) key() string {
	if m.test != "" {
		return path.Dir(m.file) + "\x00" + m.test
	}
	return m.file
}

// driver is what differs between runners.
type driver interface {
	// list returns the tests of a tool.
	list(ctx context.Context, tool *Tool, plan *planner) []member
	// invoke says how to run a job. The reports go to the folder out; without one, the command is for people.
	invoke(job *Job, options Options, out string) invocation
}

// Job is the tests of one tier that one runner process runs.
type Job struct {
	*Tool
	Tier  Tier
	Files []string // sorted
	Shard Shard    // set if the runner itself picks a part of Files

	own     []member
	foreign map[string]bool // keys of the tool's members that are not this job's
	args    []string        // the user's
}

// Owns reports whether an attempt is this job's. Filters are inexact in most runners,
// so a process can run a test of another job too.
func (j *Job) Owns(attempt results.Attempt) bool {
	switch j.Runner {
	case Playwright: // setup projects run for whoever depends on them
		return true
	case Go:
		function, _, _ := strings.Cut(attempt.ID.Name, "/")
		return !j.foreign[attempt.ID.File+"\x00"+function]
	}
	return !j.foreign[attempt.ID.File]
}

// Functions yields the file and name of each Go test of the job.
func (j *Job) Functions() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, m := range j.own {
			if m.test != "" && !yield(m.file, m.test) {
				return
			}
		}
	}
}

// Tags returns the Go build tags with which the job runs, joined by commas.
func (j *Job) Tags() string {
	if j.Runner != Go {
		return ""
	}
	return j.own[0].group
}

// AllFiles returns the test files of all the tool's jobs, and those that were not asked for.
func (t *Tool) AllFiles() []string { return filesOf(t.members) }

// AbsDir returns the folder in which the runner starts.
func (t *Tool) AbsDir() string { return t.abs(t.Dir) }

func (t *Tool) abs(file string) string { return filepath.Join(t.Root, filepath.FromSlash(file)) }

// local returns a path as an argument: relative to the tool's folder, and never like a flag.
func (t *Tool) local(file string) string {
	relative, err := filepath.Rel(t.AbsDir(), t.abs(file))
	if err != nil {
		return t.abs(file)
	}
	if strings.HasPrefix(relative, "-") {
		return "./" + filepath.ToSlash(relative)
	}
	return filepath.ToSlash(relative)
}

func (t *Tool) locals(files []string) []string {
	arguments := make([]string, len(files))
	for i, file := range files {
		arguments[i] = t.local(file)
	}
	return arguments
}

// fromRunner turns a path that the runner printed into one relative to the root.
func (t *Tool) fromRunner(file string) string {
	if !filepath.IsAbs(file) {
		return path.Join(t.Dir, filepath.ToSlash(file))
	}
	if relative, err := filepath.Rel(t.Root, file); err == nil {
		return filepath.ToSlash(relative)
	}
	return filepath.ToSlash(file)
}

// Within reports whether file is folder or lies below it.
func Within(file, folder string) bool {
	return folder == "." || file == folder || strings.HasPrefix(file, folder+"/")
}

// distinct returns the sorted set of one property of items.
func distinct[T any](items []T, property func(T) string) []string {
	values := make([]string, len(items))
	for i, item := range items {
		values[i] = property(item)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func filesOf(members []member) []string {
	return distinct(members, func(m member) string { return m.file })
}

func groupsOf(members []member) []string {
	return distinct(members, func(m member) string { return m.group })
}

func setOf(values []string) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
}
