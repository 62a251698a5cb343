package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/testvet/testvet/internal/base/finding"
)

// Suite describes the tests without grading them. End-to-end specs count only where they are named.
type Suite struct {
	Files, Tests           int
	EndToEndSpecs          int
	Queries                []QueryCount // the ladder, from the top
	UserEvents, FireEvents int
	TestIDs, Selectors     []FileCount // most first
	FixedWaits             int
	OrderingDependent      int
	SharedState            int
	Snapshots              int
	SnapshotLines          int
	Oversized              int
	Components             int
	Untested               []Component // most used first
}

// QueryCount is a rung of the query ladder.
type QueryCount struct {
	By       string // as in getByRole
	Priority int
	Count    int
}

// FileCount is how often something occurs in a file.
type FileCount struct {
	Path  string
	Count int
}

// Component is a module that defines React components.
type Component struct {
	Path, Name string
	Line       int
	Importers  int
	Centrality int // its edges in the dependency graph, if there is one
	reached    bool
}

// QueriesOf returns the number of queries of a priority, or of all for 0.
func (s *Suite) QueriesOf(priority int) int {
	total := 0
	for _, rung := range s.Queries {
		if priority == 0 || rung.Priority == priority {
			total += rung.Count
		}
	}
	return total
}

// Total adds up counts.
func Total(counts []FileCount) int {
	total := 0
	for _, file := range counts {
		total += file.Count
	}
	return total
}

func ladder() []QueryCount {
	return []QueryCount{
		{By: "Role", Priority: 1}, {By: "LabelText", Priority: 1}, {By: "PlaceholderText", Priority: 1}, {By: "Text", Priority: 1},
		{By: "DisplayValue", Priority: 1}, {By: "AltText", Priority: 2}, {By: "Title", Priority: 2}, {By: "TestId", Priority: 3},
	}
}

func (s *subject) describe() Suite {
	suite := Suite{
		Queries:    ladder(),
		UserEvents: len(s.found[countUserEvent]), FireEvents: len(s.found[countFireEvent]),
		TestIDs: byFile(s.found[countQuery+"TestId"]), Selectors: byFile(s.found[ruleSelector]),
		FixedWaits: len(s.found[ruleFixedWait]), OrderingDependent: len(s.found[ruleLeakedState]), SharedState: len(s.found[ruleSharedState]),
		Components: len(s.components), EndToEndSpecs: len(s.specs),
	}
	for _, file := range s.files {
		if !file.endToEnd {
			suite.Files, suite.Tests = suite.Files+1, suite.Tests+file.tests
		}
	}
	for i := range suite.Queries {
		suite.Queries[i].Count = len(s.found[countQuery+suite.Queries[i].By])
	}
	for _, snapshot := range s.found[countSnapshot] {
		lines, _ := snapshot.Properties["lines"].(int)
		suite.Snapshots, suite.SnapshotLines = suite.Snapshots+1, suite.SnapshotLines+lines
		if lines > s.options.Thresholds.SnapshotLines {
			suite.Oversized++
		}
	}
	for _, component := range s.components {
		if !component.reached {
			suite.Untested = append(suite.Untested, component)
		}
	}
	slices.SortFunc(suite.Untested, func(a, b Component) int {
		return cmp.Or(b.Centrality-a.Centrality, b.Importers-a.Importers, cmp.Compare(a.Path, b.Path))
	})
	return suite
}

func byFile(found []finding.Finding) []FileCount {
	counts := map[string]int{}
	for i := range found {
		counts[found[i].Location.File]++
	}
	var files []FileCount
	for _, path := range slices.Sorted(maps.Keys(counts)) {
		files = append(files, FileCount{path, counts[path]})
	}
	slices.SortStableFunc(files, func(a, b FileCount) int { return b.Count - a.Count })
	return files
}
