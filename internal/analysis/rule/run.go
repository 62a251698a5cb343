package rule

import (
	"fmt"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// Result is what the rules found in one file, in the order of the rules.
type Result struct {
	Findings []finding.Finding
	Notices  []finding.Notice
	Counts   map[string]int
}

// Run checks a linked file. A rule that panics gives a notice, and the others still run.
func Run(file *model.File, rules []Enabled, compat bool) Result {
	result := Result{Counts: map[string]int{}}
	shared := map[any]any{}
	for _, enabled := range rules {
		if !enabled.Rule.AppliesTo(file.Lang) {
			continue
		}
		pass := &Pass{File: file, Compat: compat, enabled: enabled, others: rules, shared: shared, counts: result.Counts}
		if cause := check(pass); cause != nil {
			result.Notices = append(result.Notices, finding.Notice{
				File: file.Path(),
				Message: fmt.Sprintf("rule %s crashed (%v) and did not check this file; this is a bug in testvet, "+
					"so report it and turn the rule off meanwhile", enabled.Rule.ID, cause),
			})
			continue
		}
		for _, found := range pass.findings {
			if enabled.Level != finding.Off {
				found.Level = enabled.Level
			}
			if !restsOnUnparsedCode(file, found) {
				result.Findings = append(result.Findings, *found)
			}
		}
	}
	result.Findings = slices.Clone(result.Findings) // kept to the end of the run, so without spare room
	return result
}

func check(pass *Pass) (cause any) {
	defer func() { cause = recover() }()
	pass.enabled.Rule.Check(pass)
	return nil
}

// restsOnUnparsedCode reports whether a finding is in a test with a syntax error, whose tree is a guess.
func restsOnUnparsedCode(file *model.File, found *finding.Finding) bool {
	if len(file.Unparsed) == 0 || found.Location.File != file.Path() {
		return false
	}
	span := found.Location.Span
	if test := file.TestAt(span.Lo); test != nil {
		span = test.Extent()
	}
	return slices.ContainsFunc(file.Unparsed, func(bad source.Span) bool { return bad.Lo <= span.Hi && span.Lo <= bad.Hi })
}
