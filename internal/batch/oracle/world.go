package oracle

import (
	"maps"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/spec"
)

// Row is what the specification says of a key's row.
type Row struct {
	State   string
	Created *Verdict // the record whose values it holds; nil for a row that was there before
	Changed *Verdict // the last record that applied to it
}

// World is the job's main table, by key.
type World map[string]Row

// Key joins a record's key cells.
func Key(s *spec.Spec, cells []string) string {
	fields := s.Job.Key.Fields
	if len(fields) == 1 {
		return cells[fields[0]]
	}
	parts := make([]string, len(fields))
	for i, field := range fields {
		parts[i] = cells[field]
	}
	return strings.Join(parts, KeySeparator)
}

// KeySeparator stands between the cells of a key of several fields.
const KeySeparator = "\x1f"

// Run is what the specification implies for one well-formed file.
type Run struct {
	Verdicts []*Verdict
	Exit     int
	Aborted  bool // an invalid record stops the whole file
	After    World
}

// Apply judges a file's records in order. It leaves the world as it is.
func (w World) Apply(s *spec.Spec, records [][]string) Run {
	run := Run{After: make(World, len(w)+len(records))}
	maps.Copy(run.After, w)
	for _, cells := range records {
		key := Key(s, cells)
		row, exists := run.After[key]
		verdict := Judge(s, cells, row.State)
		run.Verdicts = append(run.Verdicts, verdict)
		switch {
		case !verdict.Accepted():
		case s.States != nil && verdict.NewState() == spec.None:
			delete(run.After, key)
		case exists:
			run.After[key] = Row{State: verdict.NewState(), Created: row.Created, Changed: verdict}
		default:
			run.After[key] = Row{State: verdict.NewState(), Created: verdict, Changed: verdict}
		}
	}
	if slices.ContainsFunc(run.Verdicts, func(v *Verdict) bool { return !v.Accepted() }) {
		run.Exit, run.Aborted = s.Job.Invalid.Exit, s.Job.Invalid.Aborts
	}
	if run.Aborted {
		run.After = w
	}
	return run
}

// Same reports whether two worlds hold the same rows in the same states.
func (w World) Same(other World) bool {
	return maps.EqualFunc(w, other, func(a, b Row) bool {
		return a.State == b.State && (a.Created == b.Created ||
			a.Created != nil && b.Created != nil && slices.Equal(a.Created.Cells, b.Created.Cells))
	})
}
