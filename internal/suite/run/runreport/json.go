package runreport

import (
	"io"
	"slices"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/run"
)

const jsonVersion = 1

// JSON writes the whole result. Its findings are those of the SARIF log.
func JSON(w io.Writer, result *run.Result) error {
	var findings []finding.Finding
	for _, part := range result.Reports() {
		findings = append(findings, part.Findings...)
	}
	return report.WriteJSON(w, struct {
		Version int `json:"version"`
		*run.Result
		Findings []report.JSONFinding `json:"findings"`
		Notices  []report.JSONNotice  `json:"notices"`
	}{jsonVersion, result, report.JSONFindings(findings), report.JSONNotices(slices.Concat(result.Notices, result.Lint.Notices))})
}

// PlanJSON writes the fields of JSON that a dry run has.
func PlanJSON(w io.Writer, plan *run.Plan, notices []finding.Notice) error {
	return report.WriteJSON(w, struct {
		Version int                 `json:"version"`
		Plan    *run.Plan           `json:"plan"`
		Notices []report.JSONNotice `json:"notices"`
	}{jsonVersion, plan, report.JSONNotices(notices)})
}
