package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/testvet/testvet/internal/base/finding"
)

// jsonVersion changes only if a field is removed or changes its meaning.
const jsonVersion = 1

// JSONFinding is a finding as every command's JSON spells it.
type JSONFinding struct {
	Rule  string `json:"rule"`
	Level string `json:"level"`
	File  string `json:"file"`
	jsonRange
	Message     string         `json:"message"`
	Help        string         `json:"help,omitempty"`
	Reason      string         `json:"reason,omitempty"`
	Confidence  string         `json:"confidence,omitempty"`
	Test        string         `json:"test,omitempty"`
	WaitMS      int64          `json:"waitMs,omitempty"`
	Fingerprint string         `json:"fingerprint,omitempty"`
	Related     []jsonRelated  `json:"related,omitempty"`
	Fix         *jsonFix       `json:"fix,omitempty"`
	Properties  map[string]any `json:"properties,omitempty"`
}

type jsonRange struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine,omitempty"`
	EndColumn int `json:"endColumn,omitempty"`
}

type jsonRelated struct {
	File string `json:"file"`
	jsonRange
	Message string `json:"message"`
}

type jsonFix struct {
	Title string     `json:"title"`
	Safe  bool       `json:"safe"`
	Edits []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	jsonRange
	Text string `json:"text"`
}

// JSONNotice is a notice as every command's JSON spells it.
type JSONNotice struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

type jsonSummary struct {
	Files     int         `json:"files"`
	Tests     int         `json:"tests"`
	Errors    int         `json:"errors"`
	Warnings  int         `json:"warnings"`
	Notes     int         `json:"notes"`
	WaitMS    int64       `json:"waitMs"`
	Ignored   int         `json:"ignored"`
	Baselined int         `json:"baselined"`
	Unchanged int         `json:"unchanged"`
	Fixed     int         `json:"fixed"`
	Rules     []ruleCount `json:"rules"`
}

// JSON writes a lint report with one finding on each line, which suits grep and diff, and
// keeps no second copy of a long report in memory.
func JSON(w io.Writer, report finding.Report, outcome Outcome) error {
	sum := total(report.Findings)
	summary := jsonSummary{
		Files: report.Files, Tests: report.Tests, WaitMS: sum.waited.Milliseconds(),
		Errors: sum.byLevel[finding.Error], Warnings: sum.byLevel[finding.Warning], Notes: sum.byLevel[finding.Note],
		Ignored: outcome.Ignored, Baselined: outcome.Baselined, Unchanged: outcome.Unchanged, Fixed: outcome.Fixed,
		Rules: append([]ruleCount{}, countByRule(report.Findings)...),
	}
	out := newJSONLines(w)
	out.text(fmt.Sprintf("{\n  \"version\": %d,\n  \"findings\": ", jsonVersion))
	out.list(len(report.Findings), func(i int) any { return newJSONFinding(&report.Findings[i]) })
	out.text(",\n  \"notices\": ")
	out.list(len(report.Notices), func(i int) any { return JSONNotice(report.Notices[i]) })
	out.text(",\n  \"summary\": ")
	out.value(summary)
	out.text("\n}\n")
	return out.err
}

// JSONFindings converts findings; the result is never nil.
func JSONFindings(findings []finding.Finding) []JSONFinding {
	converted := make([]JSONFinding, len(findings))
	for i := range findings {
		converted[i] = *newJSONFinding(&findings[i])
	}
	return converted
}

// JSONNotices converts notices; the result is never nil.
func JSONNotices(notices []finding.Notice) []JSONNotice {
	converted := make([]JSONNotice, len(notices))
	for i, notice := range notices {
		converted[i] = JSONNotice(notice)
	}
	return converted
}

// WriteJSON writes any value, indented.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func newJSONFinding(found *finding.Finding) *JSONFinding {
	converted := &JSONFinding{
		Rule: found.Rule, Level: found.Level.String(), File: found.Location.File, jsonRange: newJSONRange(found.Location),
		Message: found.Message, Help: found.Help, Test: found.Test.Name, WaitMS: found.Wait.Milliseconds(),
		Reason: found.Evidence.Reason, Confidence: string(found.Evidence.Confidence),
		Fingerprint: found.Fingerprint, Properties: found.Properties,
	}
	for _, related := range found.Related {
		converted.Related = append(converted.Related, jsonRelated{related.Location.File, newJSONRange(related.Location), related.Message})
	}
	if fix := found.Fix; fix != nil {
		converted.Fix = &jsonFix{Title: fix.Title, Safe: fix.Safe, Edits: make([]jsonEdit, len(fix.Edits))}
		for i, edit := range fix.Edits {
			converted.Fix.Edits[i] = jsonEdit{newJSONRange(edit.Location), edit.Text}
		}
	}
	return converted
}

func newJSONRange(at finding.Location) jsonRange {
	return jsonRange{max(at.Start.Line, 1), max(at.Start.Column, 1), at.End.Line, at.End.Column}
}

// jsonLines writes a document piece by piece, and keeps the first error.
type jsonLines struct {
	w       io.Writer
	buffer  bytes.Buffer
	encoder *json.Encoder
	err     error
}

func newJSONLines(w io.Writer) *jsonLines {
	out := &jsonLines{w: w}
	out.encoder = json.NewEncoder(&out.buffer)
	out.encoder.SetEscapeHTML(false)
	return out
}

func (out *jsonLines) text(text string) {
	if out.err == nil {
		_, out.err = io.WriteString(out.w, text)
	}
}

func (out *jsonLines) value(value any) {
	out.buffer.Reset()
	if out.err == nil {
		out.err = out.encoder.Encode(value)
	}
	if out.err == nil {
		_, out.err = out.w.Write(bytes.TrimSuffix(out.buffer.Bytes(), []byte("\n")))
	}
}

func (out *jsonLines) list(length int, item func(int) any) {
	if length == 0 {
		out.text("[]")
		return
	}
	separator := "[\n    "
	for i := range length {
		out.text(separator)
		out.value(item(i))
		separator = ",\n    "
	}
	out.text("\n  ]")
}
