// Package rule defines what a rule is and runs rules on a linked file.
package rule

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/finding"
)

// Preset is a set of the presets that turn a rule on. Every rule is in "all".
type Preset uint8

// The presets.
const (
	Recommended Preset = 1 << iota // what a maintainer would act on
	Compat                         // what the ESLint plugins' own presets report
)

// Rule is one check. It gets all its input from its Pass and opens no file.
type Rule struct {
	ID         string
	Summary    string
	Page       string // Markdown: what it finds, then Why, Bad and Good
	Level      finding.Level
	Confidence finding.Confidence
	Presets    Preset
	Langs      []model.Lang
	Aliases    []string // the ids of upstream rules that it covers
	Fixable    bool
	// Options returns a pointer to a new struct that holds the defaults, with yaml and json tags.
	// It is nil for a rule without options.
	Options func() any
	Check   func(*Pass)
}

// EveryLang is for the rules that only read the model.
var EveryLang = []model.Lang{model.JS, model.Go, model.PHP, model.GDScript}

// AppliesTo reports whether the rule checks a language.
func (r *Rule) AppliesTo(lang model.Lang) bool { return slices.Contains(r.Langs, lang) }

// Describe returns what a report says about the rule.
func (r *Rule) Describe() finding.Rule {
	return finding.Rule{ID: r.ID, Summary: r.Summary, Page: r.Page, Level: r.Level, Confidence: r.Confidence}
}

// Enabled is a rule with the user's settings.
type Enabled struct {
	Rule    *Rule
	Level   finding.Level // replaces the level of every finding; Off keeps the rule's own choice
	Options any           // nil for the defaults
}
