package lint

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/lint/suppress"
)

// UnusedIgnore describes the findings of --report-unused-ignores, which come from no rule.
func UnusedIgnore() finding.Rule {
	return finding.Rule{
		ID:      "testvet/unused-ignore",
		Summary: "Ignore comment hides nothing",
		Page: "Finds `testvet:ignore` comments that hide no finding, or that name no known rule.\n\n## Why\n\n" +
			"A comment that has outlived its finding will hide the next real one in that place.\n" +
			"It is reported with `--report-unused-ignores`, or `report-unused-ignores: true` in the config.\n",
		Level:      finding.Warning,
		Confidence: finding.High,
	}
}

func (l *Linter) applyIgnores(result *FileResult, file *model.File, enabled []rule.Enabled) {
	if len(result.Findings) == 0 && !l.options.ReportUnusedIgnores {
		return
	}
	comments := suppress.Parse(file.Source, file.Tree)
	if comments.Empty() {
		return
	}
	result.Ignored = result.drop(func(found *finding.Finding) bool {
		var aliases []string
		if at := slices.IndexFunc(enabled, func(e rule.Enabled) bool { return e.Rule.ID == found.Rule }); at >= 0 {
			aliases = enabled[at].Rule.Aliases
		}
		return comments.Hides(found, aliases)
	})
	if !l.options.ReportUnusedIgnores || len(result.Notices) > 0 { // code that was not analysed may need its comments
		return
	}
	for _, unused := range comments.Unused() {
		if message, help := l.explainUnused(unused.Name, enabled); message != "" {
			result.Findings = append(result.Findings, finding.Finding{
				Rule: UnusedIgnore().ID, Level: UnusedIgnore().Level, Message: message, Help: help,
				Location: finding.Locate(file.Source, unused.Span),
			})
		}
	}
}

// explainUnused has no message for a comment whose rules did not run: another run may need it.
func (l *Linter) explainUnused(name string, enabled []rule.Enabled) (message, help string) {
	if name == "" {
		return "this ignore comment names no rule, so it hides nothing", "write `testvet:ignore RULE-ID reason`"
	}
	named, err := config.LookUp(name)
	if err != nil {
		return "this ignore comment names no known rule, so it hides nothing", err.Error()
	}
	ran := 0
	for _, r := range named {
		if slices.ContainsFunc(enabled, func(e rule.Enabled) bool { return e.Rule.ID == r.ID }) {
			ran++
		}
	}
	if ran == 0 || ran < len(named) && len(l.options.EnableOnly) > 0 {
		return "", ""
	}
	return "this comment ignores " + name + ", which finds nothing here", "remove the id, or the comment if it names no other"
}
