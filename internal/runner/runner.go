// Package runner says what a test runner is to testvet, and plans one job for each runner and tier.
// Each runner is a package below this one; adapters lists them, and trial runs their jobs.
package runner

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/workspace"
)

// Name identifies a test runner in plans, reports and the history.
type Name string

// Adapter is all that testvet knows of one runner.
type Adapter interface {
	Name() Name
	// Detect returns a tool for each project and configuration that uses the runner.
	Detect(ctx context.Context, plan *Planner) []*Tool
	// List returns the tests of a tool, and completes what only the runner can tell of the tool.
	List(ctx context.Context, tool *Tool, plan *Planner) []Member
	// Command says how to run a trial. The reports go to the folder out; without one, the command is for people.
	Command(job *Job, trial Trial, out string) Invocation
	// Read adds what the runner tells in other ways than its reports.
	Read(job *Job, reading *Reading)
	// Traits takes the installed version, or "" if that is unknown.
	Traits(version string) Traits
}

// Isolation is the most that shares a process, and so can share state.
type Isolation int

// The units of isolation.
const (
	PerFile    Isolation = iota
	PerPackage           // a folder. Reports name it in place of the file, and a name's first part is the test function
	PerRun
)

// Traits are what callers may ask in place of a runner's name.
type Traits struct {
	Isolation  Isolation
	Shuffles   bool // in an order that a seed decides
	ExactNames bool // it can run single tests by name
	KeepsOrder bool // tests that a name filter leaves keep their shuffled order
	Shards     bool // only the runner can divide its tests
	Opaque     bool // it cannot be narrowed at all
	Races      bool // it has a race detector
	Browser    bool // its tests drive a running application, and are e2e

	NestedNames       bool // a test's name starts with those of its suites
	StopsAtLoadError  bool // one file that does not load keeps all from running
	FailsBehindHooks  bool // the tests behind a failed beforeAll are reported as failed, though they did not run
	RunsPrerequisites bool // it adds the tests that the chosen ones depend on

	// LoginAdvice says how tests share one login, and SharesLogin is the word that shows that they do.
	LoginAdvice, SharesLogin string

	Filters      []string // flags that may keep planned tests out of the report
	ChangeFlags  []string // flags that choose tests by what has changed, which may be none
	CauseMarkers []string // what the console says before the cause of a crash
}

// Rank decides which tool runs a file that several list: the lowest.
type Rank int

// The ranks. Within one, a tool adds the depth of its folder or takes it off.
const (
	Configured   Rank = 1000 * iota // a command in testvet's config
	OfTestScript                    // started by the script named "test"
	OfOtherScript
	Refused
	OfBrowser // the default patterns of other runners match its files too
	Gathering // a config that gathers projects
	Nearest
)

// Tool is one runner with one configuration.
type Tool struct {
	Adapter        Adapter
	Runner         Name
	Tree           *workspace.Tree
	Dir            string // where it starts; like every other path here, relative to the tree's root
	Config         string // the file that configures it
	Stack          string // "node", "php", "go", "godot" or "python"; empty for a command from the config
	PackageManager string
	Version        string
	CoverageTool   string // empty if coverage cannot be measured
	NoCoverage     string // what would make it measurable, if anything
	Missing        string // why it cannot start, and what to do
	Server         string // the address at which its tests expect the application, if that is fixed
	StartsServer   bool
	IdleTags       []string // build tags whose tests no tier runs

	Program []string // the start of every command
	Flags   Flags    // from the project's own script, or to name Config
	Env     []string
	Args    []string // the user's
	Tier    Tier     // of all its tests, if the name of its config tells
	Rank    Rank
	Wrapped bool     // Program is not the runner, and passes its arguments on
	Guessed bool     // its tests were picked by their names
	Members []Member // every test that it would run

	plan    *Planner
	origin  *origin // nil unless a script starts it
	variant string  // tells its tests from those of another call of the same script
}

// Member is the smallest thing that is sorted into a tier: a file, or a test function of a package.
// The zero Member stands for whatever the runner finds.
type Member struct {
	File  string
	Test  string
	Group string // the runner's project or suite, or the build tags
	Tier  Tier
}

// Key is what a report says of the member.
func (m Member) Key() string {
	if m.Test != "" {
		return path.Dir(m.File) + "\x00" + m.Test
	}
	return m.File
}

// MembersOf makes a member of each file.
func MembersOf(files []string, tier Tier) []Member {
	members := make([]Member, len(files))
	for i, file := range files {
		members[i] = Member{File: file, Tier: tier}
	}
	return members
}

// Traits returns those of the installed version.
func (t *Tool) Traits() Traits { return t.Adapter.Traits(t.Version) }

// AtLeast reports whether the installed version is known, and no lower than another.
func (t *Tool) AtLeast(version string) bool { return workspace.AtLeast(t.Version, version) }

// Secrets knows those of the project, and of the tool's script.
func (t *Tool) Secrets() *secret.Masker {
	if t.origin != nil {
		return t.origin.secrets()
	}
	return t.plan.secrets()
}

// AllFiles returns the test files of all the tool's jobs, and those that were not asked for.
func (t *Tool) AllFiles() []string { return FilesOf(t.Members) }

// AbsDir returns the folder in which the runner starts.
func (t *Tool) AbsDir() string { return t.Tree.Abs(t.Dir) }

// ConfigMentions reports whether a word stands in the config's text.
func (t *Tool) ConfigMentions(word string) bool { return strings.Contains(t.Tree.Text(t.Config), word) }

// Local returns a path as an argument: relative to the tool's folder, and never like a flag.
func (t *Tool) Local(file string) string {
	relative, err := filepath.Rel(t.AbsDir(), t.Tree.Abs(file))
	if err != nil {
		return t.Tree.Abs(file)
	}
	return notAFlag(filepath.ToSlash(relative))
}

// Locals is Local for each file.
func (t *Tool) Locals(files []string) []string {
	arguments := make([]string, len(files))
	for i, file := range files {
		arguments[i] = t.Local(file)
	}
	return arguments
}

// FromRunner turns a path that the runner printed into one relative to the root.
func (t *Tool) FromRunner(file string) string {
	if !filepath.IsAbs(file) {
		return path.Join(t.Dir, filepath.ToSlash(file))
	}
	if relative, err := filepath.Rel(t.Tree.Root, file); err == nil {
		return filepath.ToSlash(relative)
	}
	return filepath.ToSlash(file)
}

// Distinct returns the sorted set of one property of items.
func Distinct[T any](items []T, property func(T) string) []string {
	values := make([]string, len(items))
	for i, item := range items {
		values[i] = property(item)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// Those returns the items that are wanted, and leaves the slice as it is.
func Those[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// FilesOf returns the members' files, sorted.
func FilesOf(members []Member) []string {
	return slices.DeleteFunc(Distinct(members, func(m Member) string { return m.File }), func(file string) bool { return file == "" })
}

// GroupsOf returns the members' groups, sorted.
func GroupsOf(members []Member) []string {
	return Distinct(members, func(m Member) string { return m.Group })
}

// SetOf returns a set of the values.
func SetOf(values []string) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
}

// FolderName names a folder in a sentence.
func FolderName(folder string) string {
	if folder == "." {
		return "the project's root"
	}
	return folder
}
