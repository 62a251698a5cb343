package run

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/suite/history"
)

// Coverage is that of all tiers together. A figure that was not measured is nil.
type Coverage struct {
	coverage.Totals
	Change             *Change     `json:"change"` // nil without an earlier run of the same selection
	Missed             []Threshold `json:"missedThresholds"`
	UncoveredFiles     []string    `json:"uncoveredFiles"`
	UncoveredFunctions []Function  `json:"uncoveredFunctions"`
	UncoveredChanges   []Lines     `json:"uncoveredChangedLines"` // nil unless a revision was given

	configFile string
}

// Change is in percentage points.
type Change struct {
	Since    time.Time `json:"since"`
	Commit   string    `json:"commit,omitempty"`
	Lines    *float64  `json:"lines"`
	Branches *float64  `json:"branches"`
}

// Threshold is one that was not reached, or whose figure was not measured.
type Threshold struct {
	Metric  string   `json:"metric"`
	Minimum float64  `json:"minimum"`
	Percent *float64 `json:"percent"`
	Files   string   `json:"files,omitempty"`  // the path or glob that it is for
	Config  string   `json:"config,omitempty"` // the runner's, if it is not from testvet's
}

// Function is one that no test entered.
type Function struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

// Lines is a range in a file, with its last line.
type Lines struct {
	File  string `json:"file"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

func mergeCoverage(parts []*part) *coverage.Profile {
	var profiles []*coverage.Profile
	for _, p := range parts {
		profiles = append(profiles, p.coverage)
	}
	return coverage.Merge(profiles...)
}

func (s *Session) measureCoverage() {
	profile := coverage.Merge(append(slices.Collect(maps.Values(s.readCoverage)), mergeCoverage(s.parts))...)
	measured := &Coverage{Totals: profile.Totals(), UncoveredFiles: []string{}, UncoveredFunctions: []Function{}, configFile: s.Config.File}
	measured.Missed = append(s.missedThresholds(measured.Totals), s.missedOwnThresholds()...)
	if profile == nil && len(measured.Missed) == 0 {
		return
	}
	s.result.Coverage = measured
	if s.changes != nil && profile != nil {
		measured.UncoveredChanges = []Lines{}
	}
	for _, file := range profile.Files() {
		if lines := file.Totals().Lines; lines != nil && lines.Covered == 0 {
			measured.UncoveredFiles = append(measured.UncoveredFiles, file.Path)
		} else {
			for _, function := range file.UncoveredFunctions() {
				measured.UncoveredFunctions = append(measured.UncoveredFunctions, Function{file.Path, function.Line, function.Name})
			}
		}
		if s.changes != nil && s.changes.Has(file.Path) {
			measured.UncoveredChanges = append(measured.UncoveredChanges, s.uncoveredChanges(file)...)
		}
	}
	unfinished := slices.ContainsFunc(s.result.Tiers, func(tier *TierResult) bool { return tier.unfinished })
	if earlier := history.Open(s.Root).CoverageTrend(s.scope(), 1); len(earlier) > 0 && profile != nil && !unfinished {
		last := earlier[0]
		measured.Change = &Change{last.Started, last.Commit, points(last.Coverage.Lines, measured.Lines), points(last.Coverage.Branches, measured.Branches)}
	}
}

func points(before, after *coverage.Ratio) *float64 {
	if before == nil || after == nil {
		return nil
	}
	return new(math.Round((after.Percent-before.Percent)*100) / 100)
}

func (s *Session) missedThresholds(totals coverage.Totals) []Threshold {
	missed, minimums := []Threshold{}, s.Config.Run.Coverage
	for _, metric := range []struct {
		name    string
		minimum float64
		ratio   *coverage.Ratio
	}{{"lines", minimums.Lines, totals.Lines}, {"branches", minimums.Branches, totals.Branches}, {"functions", minimums.Functions, totals.Functions}} {
		switch {
		case metric.minimum == 0 || s.NoCoverage || len(s.parts) == 0 && len(s.readCoverage) == 0:
		case len(s.Paths) > 0 || s.Shard.Count > 1 || s.result.Changed.Narrows():
			s.notice(s.Config.File, "the coverage thresholds were not checked, since only some of the tests ran")
		case metric.ratio == nil:
			missed = append(missed, Threshold{Metric: metric.name, Minimum: metric.minimum})
		case metric.ratio.Percent < metric.minimum:
			missed = append(missed, Threshold{Metric: metric.name, Minimum: metric.minimum, Percent: &metric.ratio.Percent})
		}
	}
	return missed
}

func (s *Session) addThresholds(thresholds []coverage.Threshold) {
	for _, threshold := range thresholds {
		if !slices.ContainsFunc(s.thresholds, func(known coverage.Threshold) bool { return reflect.DeepEqual(known, threshold) }) {
			s.thresholds = append(s.thresholds, threshold)
		}
	}
}

// missedOwnThresholds judges those of the runners' configs, each over what its runner reached in all tiers.
func (s *Session) missedOwnThresholds() (missed []Threshold) {
	isWhole := s.planned != nil && s.isWhole() && s.Shard.Count < 2 && !slices.ContainsFunc(s.result.Tiers, func(tier *TierResult) bool { return tier.Status == NotRun })
	if s.planned == nil {
		isWhole = !slices.ContainsFunc(s.records, func(record *shardRecord) bool { return !record.Whole })
	}
	for _, threshold := range s.thresholds {
		if !isWhole || s.NoCoverage {
			s.notice(threshold.Config, "its coverage thresholds were not checked, since they are for all the tests together")
			continue
		}
		for _, miss := range threshold.Judge(s.coverageBy(threshold.Tool)) {
			found := Threshold{Metric: miss.Metric, Minimum: miss.Minimum, Files: cmp.Or(miss.File, miss.Label), Config: miss.Config}
			if miss.Ratio != nil {
				found.Percent = &miss.Ratio.Percent
			}
			missed = append(missed, found)
		}
	}
	return missed
}

// toolOf is equal for the jobs whose coverage adds up under one runner's thresholds.
func toolOf(job *runner.Job) string { return fmt.Sprint(job.Runner, " in ", job.Dir) }

func (s *Session) coverageBy(tool string) *coverage.Profile {
	profiles := []*coverage.Profile{mergeCoverage(runner.Those(s.parts, func(p *part) bool { return p.job != nil && toolOf(p.job) == tool }))}
	for _, record := range s.records {
		for _, job := range runner.Those(record.Jobs, func(job *shardJob) bool { return job.Tool == tool }) {
			for file, profile := range s.readCoverage {
				if strings.HasPrefix(path.Base(file), job.Reports) {
					profiles = append(profiles, profile)
				}
			}
		}
	}
	return coverage.Merge(profiles...)
}

// uncoveredChanges joins neighbouring lines into one range.
func (s *Session) uncoveredChanges(file *coverage.File) []Lines {
	var ranges []Lines
	for _, line := range file.UncoveredLines() {
		switch last := len(ranges) - 1; {
		case !s.changes.Touches(file.Path, line, line):
		case last >= 0 && ranges[last].Last == line-1:
			ranges[last].Last = line
		default:
			ranges = append(ranges, Lines{file.Path, line, line})
		}
	}
	return ranges
}

func (t Threshold) String() string {
	subject, limit := "Coverage of "+t.Metric, fmt.Sprintf("threshold of %g%%", t.Minimum)
	if t.Files != "" {
		subject += " in " + t.Files
	}
	if t.Minimum < 0 {
		limit = fmt.Sprintf("threshold of at most %g uncovered", -t.Minimum)
	}
	if t.Config != "" {
		limit += " in " + t.Config
	}
	if t.Percent == nil {
		return fmt.Sprintf("%s was not measured, so the %s is not met", subject, limit)
	}
	return fmt.Sprintf("%s is %g%%, below the %s", subject, *t.Percent, limit)
}

func (l Lines) String() string {
	if l.First == l.Last {
		return fmt.Sprint("line ", l.First)
	}
	return fmt.Sprintf("lines %d-%d", l.First, l.Last)
}

// measuredOnly is for SARIF, where an unmeasured figure is absent.
func measuredOnly(totals coverage.Totals) map[string]*coverage.Ratio {
	ratios := map[string]*coverage.Ratio{
		"lines": totals.Lines, "statements": totals.Statements, "branches": totals.Branches, "functions": totals.Functions,
	}
	maps.DeleteFunc(ratios, func(_ string, ratio *coverage.Ratio) bool { return ratio == nil })
	return ratios
}
