// Package mutation reads the reports of StrykerJS, Infection, go-mutesting and mutmut.
package mutation

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// Report is the outcome of mutation testing.
type Report struct {
	Tool       string   `json:"tool"`  // stryker, infection, go-mutesting or mutmut
	Score      *float64 `json:"score"` // 0 to 100, as the tool defines it; nil if no mutant was tried
	Killed     int      `json:"killed"`
	TimedOut   int      `json:"timedOut"`
	Survived   int      `json:"survived"`
	NoCoverage int      `json:"noCoverage"`
	Survivors  []Mutant `json:"survivors"` // those that tests ran and missed come first, then those that no test ran
}

// Mutant is a change that no test noticed.
type Mutant struct {
	File        string `json:"file"`
	Line        int    `json:"line"`
	Mutator     string `json:"mutator"`
	Replacement string `json:"replacement,omitempty"`
	Covered     bool   `json:"covered"` // a test ran the changed code
}

// Top returns the first count survivors, no two from one line.
func (r *Report) Top(count int) []Mutant {
	var top []Mutant
	for _, mutant := range r.Survivors {
		if len(top) < count && !slices.ContainsFunc(top, func(m Mutant) bool { return m.File == mutant.File && m.Line == mutant.Line }) {
			top = append(top, mutant)
		}
	}
	return top
}

// Merge joins the reports of several tools or shards. It returns nil if all are nil.
func Merge(reports ...*Report) *Report {
	reports = slices.DeleteFunc(slices.Clone(reports), func(r *Report) bool { return r == nil })
	if len(reports) <= 1 {
		return cmp.Or(reports...)
	}
	merged := &Report{Survivors: []Mutant{}}
	var tools []string
	for _, report := range reports {
		if !slices.Contains(tools, report.Tool) {
			tools = append(tools, report.Tool)
		}
		merged.Killed += report.Killed
		merged.TimedOut += report.TimedOut
		merged.Survived += report.Survived
		merged.NoCoverage += report.NoCoverage
		merged.Survivors = append(merged.Survivors, report.Survivors...)
	}
	merged.Tool = strings.Join(tools, ", ")
	merged.finish()
	return merged
}

// ErrUnknownFormat means that a file is no mutation report at all, rather than a damaged one.
var ErrUnknownFormat = errors.New("it is not the JSON of StrykerJS, Infection, go-mutesting or mutmut; have the tool write its JSON report")

// Read reads a report of any known format. root is the project's absolute root, and dir is where
// the tool ran, or "". Its errors name the file, the cause and the next step.
func Read(path, root, dir string) (*Report, error) {
	text, err := reportfile.Read(path)
	var report *Report
	if err == nil {
		report, err = parse(text, filepath.Dir(path), reportfile.NewProject(root, dir))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the mutation report %s: %w", path, err)
	}
	return report, nil
}

func parse(text, folder string, project *reportfile.Project) (*Report, error) {
	var keys map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &keys); err != nil && strings.HasPrefix(text, "{") {
		return nil, fmt.Errorf("its JSON is damaged (%w); run the tool again", err)
	}
	var report *Report
	var err error
	switch {
	case keys["files"] != nil && keys["schemaVersion"] != nil:
		report, err = parseStryker(keys["files"])
	case strings.Contains(string(keys["stats"]), `"totalMutantsCount"`):
		report, err = parseInfection(text)
	case keys["survived"] != nil && keys["no_tests"] != nil:
		report, err = parseMutmut(text, folder, project)
	default:
		return nil, ErrUnknownFormat
	}
	if err != nil {
		return nil, fmt.Errorf("a field has an unexpected type (%w); run the tool again", err)
	}
	var files []string
	for _, mutant := range report.Survivors {
		files = append(files, mutant.File)
	}
	paths := project.Paths(files)
	for i := range report.Survivors {
		report.Survivors[i].File = paths.File(report.Survivors[i].File)
	}
	report.finish()
	return report, nil
}

// finish computes a missing score, and puts first the survivors of the files that have most.
func (r *Report) finish() {
	detected := r.Killed + r.TimedOut
	if tried := detected + r.Survived + r.NoCoverage; r.Score == nil && tried > 0 {
		r.Score = rounded(100 * float64(detected) / float64(tried))
	}
	inFile := map[string]int{}
	for _, mutant := range r.Survivors {
		inFile[mutant.File]++
	}
	slices.SortFunc(r.Survivors, func(a, b Mutant) int {
		switch {
		case a.Covered && !b.Covered:
			return -1
		case b.Covered && !a.Covered:
			return 1
		}
		return cmp.Or(inFile[b.File]-inFile[a.File], cmp.Compare(a.File, b.File), a.Line-b.Line,
			cmp.Compare(a.Mutator, b.Mutator), cmp.Compare(a.Replacement, b.Replacement))
	})
	if r.Survivors == nil {
		r.Survivors = []Mutant{}
	}
}

func rounded(score float64) *float64 { return new(math.Round(score*100) / 100) }
