package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/suggest"
)

// Options says what to audit and how strictly.
type Options struct {
	Dir, WorkingDir  string // absolute
	Thresholds       Thresholds
	Include, Exclude []string // checks and layers
	Worktree         bool
	AnyProject       bool
	WithRun          bool
}

// Thresholds are in percent, but for the last.
type Thresholds struct {
	PriorityOne   float64 `json:"priorityOneRatio"`
	TestID        float64 `json:"testidRatio"`
	ByRole        float64 `json:"byRoleRatio"`
	UserEvent     float64 `json:"userEventRatio"`
	SnapshotLines int     `json:"snapshotLines"`
}

// DefaultThresholds returns the thresholds that hold unless a flag sets another.
func DefaultThresholds() Thresholds {
	return Thresholds{PriorityOne: 70, TestID: 10, ByRole: 50, UserEvent: 80, SnapshotLines: 100}
}

// Selectors returns what Include and Exclude accept: the layers, then the checks.
func Selectors() []string {
	var names []string
	for _, layer := range Layers() {
		names = append(names, layer.ID)
	}
	for _, check := range catalog() {
		names = append(names, check.id)
	}
	return names
}

func selector(typed string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(typed)), IDPrefix)
}

func (o Options) validate() error {
	known := Selectors()
	for _, typed := range slices.Concat(o.Include, o.Exclude) {
		name := selector(typed)
		if slices.Contains(known, name) {
			continue
		}
		hint := suggest.Hint(name, known)
		if at := slices.IndexFunc(known, func(id string) bool { return strings.Contains(id, name) }); hint == "" && at >= 0 {
			hint = fmt.Sprintf("; did you mean %q?", known[at])
		}
		return fmt.Errorf("%q is no check or layer%s", typed, cmp.Or(hint, "; see `testvet audit --help`"))
	}
	if o.Thresholds.SnapshotLines < 1 {
		return errors.New("--threshold-snapshot-lines must be at least 1")
	}
	return nil
}

func (o Options) selects(check *definition) bool {
	names := func(typed string) bool { return selector(typed) == check.id || selector(typed) == check.layer }
	return (len(o.Include) == 0 || slices.ContainsFunc(o.Include, names)) && !slices.ContainsFunc(o.Exclude, names)
}
