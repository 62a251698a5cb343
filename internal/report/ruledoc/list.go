package ruledoc

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/report"
)

// levelIn returns the level that a rule has among the enabled ones, or Off.
func levelIn(enabled []rule.Enabled, r *rule.Rule) finding.Level {
	if at := slices.IndexFunc(enabled, func(e rule.Enabled) bool { return e.Rule.ID == r.ID }); at >= 0 {
		return cmp.Or(enabled[at].Level, r.Level)
	}
	return finding.Off
}

// List writes a row for each rule, with the level that it has among the enabled ones.
func List(w io.Writer, rules []*rule.Rule, enabled []rule.Enabled) error {
	const (
		idWidth = 48  // all ids but one fit
		oneLine = 130 // a narrower terminal gets each summary on a line of its own
	)
	style := terminal.StyleFor(w)
	row := func(id string, level any, fix, summary string) string {
		columns := fmt.Sprintf("%-*s  %-7s  %-3s", idWidth, id, level, fix)
		if terminal.Is(w) && terminal.Width(w) < oneLine {
			return columns + "\n    " + summary
		}
		return columns + "  " + summary
	}
	fmt.Fprintln(w, style.Bold(row("RULE", "LEVEL", "FIX", "FINDS")))
	for _, r := range byFamily(rules) {
		level, fix := levelIn(enabled, r), ""
		if r.Fixable {
			fix = "yes"
		}
		line := row(r.ID, level, fix, r.Summary)
		if level == finding.Off {
			line = style.Dim(line)
		}
		fmt.Fprintln(w, line)
	}
	_, err := fmt.Fprintf(w, "\n%d of %s are on. `testvet explain RULE` says more.\n", len(enabled), report.Count(len(rules), "rule"))
	return err
}

type jsonRule struct {
	ID           string          `json:"id"`
	Summary      string          `json:"summary"`
	Level        string          `json:"level"`
	DefaultLevel string          `json:"defaultLevel"`
	Presets      []string        `json:"presets"`
	Languages    []string        `json:"languages"`
	Aliases      []string        `json:"aliases"`
	Fixable      bool            `json:"fixable"`
	Options      []config.Option `json:"options"`
}

// ListJSON is List for programs.
func ListJSON(w io.Writer, rules []*rule.Rule, enabled []rule.Enabled) error {
	var list []jsonRule
	for _, r := range byFamily(rules) {
		list = append(list, jsonRule{
			r.ID, r.Summary, levelIn(enabled, r).String(), r.Level.String(), presets(r), languages(r),
			append([]string{}, r.Aliases...), r.Fixable, config.OptionsOf(r),
		})
	}
	return report.WriteJSON(w, struct {
		Version int        `json:"version"`
		Rules   []jsonRule `json:"rules"`
	}{1, list})
}
