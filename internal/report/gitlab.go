package report

import (
	"cmp"
	"io"

	"github.com/testvet/testvet/internal/base/finding"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabSeverities = [...]string{finding.Note: "info", finding.Warning: "major", finding.Error: "critical"}

// GitLab writes a Code Quality report.
func GitLab(w io.Writer, report finding.Report) error {
	issues := []gitlabIssue{}
	for _, found := range withNotices(report) {
		issue := gitlabIssue{
			Description: withHelp(&found, "; "),
			CheckName:   found.Rule,
			Fingerprint: found.Fingerprint,
			Severity:    gitlabSeverities[found.Level],
		}
		if issue.Fingerprint == "" {
			issue.Fingerprint = finding.Fingerprint(found.Rule, Place(found.Location), found.Test.Key())
		}
		issue.Location.Path = cmp.Or(found.Location.File, ".")
		issue.Location.Lines.Begin = max(found.Location.Start.Line, 1)
		issues = append(issues, issue)
	}
	return WriteJSON(w, issues)
}
