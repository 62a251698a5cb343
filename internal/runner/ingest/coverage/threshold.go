package coverage

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Threshold is a least coverage for some files.
type Threshold struct {
	Config   string   `json:"config"` // the file that sets it
	Tool     string   `json:"tool"`   // whose coverage counts
	Label    string   `json:"label"`  // the glob as that file spells it; empty for the whole project
	Include  string   `json:"include"`
	Exclude  []string `json:"exclude,omitempty"` // these and Include are globs from the root, and hold all below a folder
	PerFile  bool     `json:"perFile,omitempty"`
	Optional bool     `json:"optional,omitempty"` // it may match no file
	Metric   string   `json:"metric"`
	Minimum  float64  `json:"minimum"` // in percent; if negative, how many may be uncovered
}

// Miss is a threshold that was not met.
type Miss struct {
	Threshold
	File  string // if it is for each file
	Ratio *Ratio // nil if nothing was measured
}

// Of returns the figure with a name such as "lines". "total" is lines and branches together.
func (t Totals) Of(metric string) *Ratio {
	if metric == "total" {
		return t.Lines.plus(t.Branches)
	}
	return map[string]*Ratio{"lines": t.Lines, "statements": t.Statements, "branches": t.Branches, "functions": t.Functions}[metric]
}

// Judge holds a profile against a runner's threshold. As in Istanbul, files without a branch cover all of theirs.
func (t Threshold) Judge(profile *Profile) (missed []Miss) {
	judge := func(file string, ratio *Ratio) {
		if ratio != nil && (ratio.Percent < t.Minimum || t.Minimum < 0 && float64(ratio.Total-ratio.Covered) > -t.Minimum) {
			missed = append(missed, Miss{t, file, ratio})
		}
	}
	var sum *Ratio
	matched := false
	for _, file := range profile.Files() {
		holds := func(glob string) bool {
			return glob == "." || doublestar.MatchUnvalidated(glob, file.Path) || strings.HasPrefix(file.Path, strings.TrimSuffix(glob, "/")+"/")
		}
		if !holds(t.Include) || slices.ContainsFunc(t.Exclude, holds) {
			continue
		}
		if matched = true; t.PerFile {
			judge(file.Path, file.Totals().Of(t.Metric))
		} else {
			sum = sum.plus(file.Totals().Of(t.Metric))
		}
	}
	if judge("", sum); !matched && !t.Optional {
		missed = append(missed, Miss{Threshold: t})
	}
	return missed
}
