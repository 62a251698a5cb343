package runner

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/workspace"
)

// Job is the tests of one tier that one runner process runs.
type Job struct {
	*Tool
	Tier  Tier
	Files []string // sorted
	Own   []Member
	Shard Shard // set if the runner itself picks a part of its tests

	foreign map[string]bool // keys of the tool's members that are not this job's
}

// Trial narrows or varies one execution of a job. The job's Traits say what its runner can do.
type Trial struct {
	Files     []string          // only these of the job's files
	Tests     []results.Attempt // only these tests; one without a name stands for its file
	Workers   int               // 0 leaves it to the runner
	Seed      int64             // shuffles the order, unless it is 0
	Race      bool
	NoRetries bool
	NoLines   bool // the report need not say where tests are declared, if that costs the runner time
	Coverage  bool
	Artifacts string // a folder for screenshots and traces, so that earlier ones are kept
	SaveAs    string // if set, the reports are copied to this absolute path plus their names
	Limit     time.Duration
	Progress  func(done, failed int) // called from another goroutine as tests end

	Conditions []condition.Condition // that the job does not lack
	Repeat     int                   // how often each test runs within the process, if the job does not lack condition.Twice
	Builds     *Builds               // lets a runner build the tests once for many trials; Go needs it for a preload
	Overlay    Overlay
	Watch      bool // find out whether the tests are contained, if the runner can tell
}

func (j *Job) assign(members []Member) {
	j.Own, j.Files = members, FilesOf(members)
	j.foreign = SetOf(Distinct(j.Members, Member.Key))
	for _, m := range members {
		delete(j.foreign, m.Key())
	}
}

// KeyOf returns the key of the member that an attempt belongs to.
func (j *Job) KeyOf(attempt results.Attempt) string {
	if j.Own[0].Test == "" {
		return attempt.ID.File
	}
	function, _, _ := strings.Cut(attempt.ID.Name, "/")
	return attempt.ID.File + "\x00" + function
}

// Adopt keeps the attempts that are this job's. Filters are inexact in most runners,
// so a process can run a test of another job too.
func (j *Job) Adopt(attempts []results.Attempt) []results.Attempt {
	if !j.Traits().RunsPrerequisites {
		attempts = slices.DeleteFunc(attempts, func(a results.Attempt) bool { return j.foreign[j.KeyOf(a)] })
	}
	for i := range attempts {
		attempts[i].ID.Variant = cmp.Or(attempts[i].ID.Variant, j.variant)
	}
	return attempts
}

// Has reports whether a test is not another job's.
func (j *Job) Has(attempt results.Attempt) bool { return !j.foreign[j.KeyOf(attempt)] }

// Tags returns the build tags with which the job runs, joined by commas.
func (j *Job) Tags() string {
	if j.Own[0].Test == "" {
		return ""
	}
	return j.Own[0].Group
}

// Uses reports whether the project's script or the user gives the runner one of some flags.
func (t *Tool) Uses(flags ...string) bool {
	return t.Flags.Has(flags...) || t.grammar().Parse(t.Args).Has(flags...)
}

// maxFilterSize keeps a name filter below the system's limit for one argument; more tests run by file.
const maxFilterSize = 50_000

// Selection is the part of a job that one trial runs.
type Selection struct {
	Files    []string
	Tests    []results.Attempt // none means whole files
	Narrowed bool              // by the trial
}

// Selection returns what a trial runs.
func (j *Job) Selection(trial Trial) Selection {
	if len(trial.Tests) == 0 && len(trial.Files) == 0 {
		return Selection{Files: j.Files}
	}
	chosen := Selection{Files: trial.Files, Narrowed: true}
	if len(chosen.Files) == 0 {
		chosen.Files = Distinct(trial.Tests, func(a results.Attempt) string { return a.ID.File })
	}
	names := Distinct(trial.Tests, func(a results.Attempt) string { return a.ID.Name })
	if len(names) > 0 && names[0] != "" && len(strings.Join(names, "|")) <= maxFilterSize {
		chosen.Tests = trial.Tests
	}
	return chosen
}

// Everything reports whether the runner needs no filter.
func (j *Job) Everything(chosen Selection) bool { return !chosen.Narrowed && len(j.foreign) == 0 }

// WholeGroups returns the projects or suites that make up the job exactly, if there are such.
func (j *Job) WholeGroups(chosen Selection) []string {
	groups := GroupsOf(j.Own)
	partial := slices.ContainsFunc(j.Members, func(m Member) bool { return j.foreign[m.Key()] && slices.Contains(groups, m.Group) })
	if chosen.Narrowed || partial || groups[0] == "" {
		return nil
	}
	return groups
}

// FewFiles is how many files a command names one by one.
const FewFiles = 8

// Cover shortens a long list of files: a folder, with a final slash, stands for its files
// if no other test of the tool has its path as a substring, which is how runners filter.
func (j *Job) Cover(files []string) []string {
	if len(files) <= FewFiles || j.Flags.Has(Paths) { // a folder would bring back what the script leaves out
		return files
	}
	wanted := SetOf(files)
	others := strings.ToLower(strings.Join(Those(j.AllFiles(), func(file string) bool { return !wanted[file] }), "\n"))
	clean := map[string]bool{}
	return Distinct(files, func(file string) string {
		shortest := file
		for folder := path.Dir(file); folder != j.Dir && folder != "." && folder != "/" && workspace.Within(folder, j.Dir); folder = path.Dir(folder) {
			if _, known := clean[folder]; !known {
				clean[folder] = !strings.Contains(others, strings.ToLower(j.Local(folder))+"/")
			}
			if !clean[folder] {
				break
			}
			shortest = folder + "/"
		}
		return shortest
	})
}

// AnyOf is a regular expression for any of the alternatives.
func AnyOf(alternatives []string) string {
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return "(?:" + strings.Join(alternatives, "|") + ")"
}
