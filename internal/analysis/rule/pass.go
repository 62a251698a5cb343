package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testid"
)

// Pass is one rule's run on one file. Its findings get copies of the file's text, so as not to keep all of it in memory.
type Pass struct {
	File *model.File
	// Compat asks for what the upstream rule reports, overlaps with other rules included.
	Compat bool

	enabled  Enabled
	others   []Enabled
	shared   map[any]any
	counts   map[string]int
	findings []*finding.Finding
}

// Reportf adds a finding at the rule's level. The caller fills in Help, and gives Weigh any evidence.
func (p *Pass) Reportf(span source.Span, format string, args ...any) *finding.Finding {
	found := p.ReportIn(p.File.Source, span, format, args...)
	if test := p.File.TestAt(span.Lo); test != nil {
		found.Test = testid.ID{File: p.File.Path(), Name: strings.Clone(test.FullName())}
	}
	return found
}

// ReportIn is Reportf for a place in another file.
func (p *Pass) ReportIn(file *source.File, span source.Span, format string, args ...any) *finding.Finding {
	found := &finding.Finding{
		Rule:     p.enabled.Rule.ID,
		Level:    p.enabled.Rule.Level,
		Message:  fmt.Sprintf(format, args...),
		Location: finding.Locate(file, span),
	}
	p.findings = append(p.findings, found)
	return found
}

// Edit returns an edit of the file, for a fix.
func (p *Pass) Edit(span source.Span, text string) finding.Edit {
	return finding.Edit{Location: finding.Locate(p.File.Source, span), Text: strings.Clone(text)}
}

// Runs reports whether another rule is on, so that one problem can give one finding.
func (p *Pass) Runs(id string) bool {
	return slices.ContainsFunc(p.others, func(other Enabled) bool { return other.Rule.ID == id })
}

// Count adds to one of the file's figures, which the audit turns into ratios.
func (p *Pass) Count(name string, amount int) { p.counts[name] += amount }

// Relate points a finding at a value, which may be in another file.
func Relate(found *finding.Finding, value *model.Value, message string) {
	location := finding.Locate(value.File().Source, value.Focus())
	found.Related = append(found.Related, finding.Related{Location: location, Message: message})
}

// Options returns the rule's options, whose type is the one that Rule.Options points to.
func Options[T any](p *Pass) *T {
	if p.enabled.Options == nil {
		p.enabled.Options = p.enabled.Rule.Options()
	}
	return p.enabled.Options.(*T)
}

// Shared computes something about the file once for all rules. The result's type is its key.
func Shared[T any](p *Pass, compute func(*model.File) T) T {
	key := (*T)(nil)
	if _, ok := p.shared[key]; !ok {
		p.shared[key] = compute(p.File)
	}
	return p.shared[key].(T)
}
