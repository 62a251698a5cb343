// Package provereport says what `testvet fix` has proven.
package provereport

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lint/fix"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/prove"
)

// Document has the findings that are left, then the patch and each change with its proof.
func Document(r *prove.Result, secrets *secret.Masker) report.Document {
	var left, patches, changes []report.Block
	untried := report.Table{Columns: []string{"Place", "Rule"}, Bare: true}
	for _, one := range r.Left {
		if !one.Tried {
			untried.Add(report.Code(report.Place(one.Location)), one.Rule)
			continue
		}
		var fields report.Fields
		fields.Add("reason", report.Prose, secrets.Mask(one.Reason))
		left = append(left, report.Item{Title: report.Prose(secrets.Mask(one.Message)), Place: one.Location, Level: one.Level, Rule: one.Rule, Test: one.Test.Name, Blocks: []report.Block{fields}})
	}
	for _, file := range r.Files {
		_, patch, _ := strings.Cut(file.Diff(), "\n")
		patches = append(patches, report.Listing{Text: secrets.MaskCode(patch), Diff: true})
	}
	for _, c := range r.Changes {
		var fields report.Fields
		fields.Add("proof", report.Prose, c.Proof...)
		if c.Findings[0].Rule == "flaky/fixed-wait" {
			fields.Add("time", report.Plain, seconds(c.Before)+" before, "+seconds(c.After)+" after")
		}
		first := c.Findings[0]
		changes = append(changes, report.Item{Badge: report.Plain("proven").In(report.Good), Title: report.Prose(c.Title), Place: first.Location, Rule: first.Rule, Test: first.Test.Name, Blocks: []report.Block{fields}})
	}
	return report.Document{
		Command: "fix", Title: report.Line{report.Plain(Summary(r))}, TitleLast: true, Wrap: true, Sources: report.MaskedSources(r.Root), Rules: r.Report.Rules,
		Body: []report.Block{
			report.NoticeSection(r.Report.Notices),
			report.Section{Title: "Left, with no rewrite for their kind", Folded: true, Blocks: []report.Block{untried}},
			report.Section{Title: "Left", Blocks: left},
			report.Section{Title: "Changes", Blocks: changes},
			report.Section{Title: "Patch", Blocks: patches},
		},
	}
}

// Summary is the outcome in one line.
func Summary(r *prove.Result) string {
	switch {
	case len(r.Changes)+len(r.Left) == 0:
		return "Nothing to fix in " + report.Count(r.Report.Files, "test file") + "."
	case len(r.Changes) == 0:
		return "No fix could be proven; " + report.Count(len(r.Left), "finding") + " left."
	}
	line := fmt.Sprintf("Proven: %s for %s in %s; %d left.", report.Count(len(r.Changes), "change"), report.Count(r.Fixed(), "finding"), report.Count(len(r.Files), "file"), len(r.Left))
	if r.Before-r.After >= 50*time.Millisecond {
		line += fmt.Sprintf(" Saves %s a run: the changed tests took %s, and now take %s.", seconds(r.Before-r.After), seconds(r.Before), seconds(r.After))
	}
	return line
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

// Findings gives a file's whole patch to the first finding that it fixes: that is what was proven,
// and the changes share their imports and hooks.
func Findings(r *prove.Result, secrets *secret.Masker) finding.Report {
	all := r.Report
	all.Category, all.Findings, all.Properties = "testvet/fix/", nil, map[string]any{"secondsSaved": (r.Before - r.After).Seconds()}
	patches, holders := map[string]fix.Result{}, map[string]finding.Location{}
	for _, file := range r.Files {
		patches[file.Before.Path] = file
	}
	for _, c := range r.Changes {
		for _, found := range c.Findings {
			found.Fix, found.Properties = nil, map[string]any{"change": c.Title, "proof": c.Proof}
			if holder, isHeld := holders[found.Location.File]; isHeld {
				found.Related = []finding.Related{{Location: holder, Message: "the proven fix of this result fixes this one too"}}
			} else {
				holders[found.Location.File], found.Fix = found.Location, fixOf(patches[found.Location.File])
			}
			all.Findings = append(all.Findings, found)
		}
	}
	for _, one := range r.Left {
		one.Properties = map[string]any{"reason": secrets.Mask(one.Reason)}
		all.Findings = append(all.Findings, one.Finding)
	}
	finding.Sort(all.Findings)
	return all
}

func fixOf(file fix.Result) *finding.Fix {
	whole := &finding.Fix{Title: "Make the proven changes to this file", Safe: true}
	for _, edit := range udiff.Lines(file.Before.Text, file.After.Text) {
		whole.Edits = append(whole.Edits, finding.Edit{Location: finding.Locate(file.Before, source.Span{Lo: uint32(edit.Start), Hi: uint32(edit.End)}), Text: edit.New})
	}
	return whole
}

type jsonFinding struct {
	Rule    string `json:"rule"`
	Level   string `json:"level"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Test    string `json:"test,omitempty"`
	Message string `json:"message"`
	Reason  string `json:"reason,omitempty"`
}

type jsonChange struct {
	Title         string        `json:"title"`
	Findings      []jsonFinding `json:"findings"`
	Proof         []string      `json:"proof"`
	SecondsBefore float64       `json:"secondsBefore"`
	SecondsAfter  float64       `json:"secondsAfter"`
}

// JSON writes the changes, the findings that are left and the patch.
func JSON(w io.Writer, r *prove.Result, secrets *secret.Masker) error {
	plain := func(found finding.Finding, reason string) jsonFinding {
		return jsonFinding{found.Rule, found.Level.String(), found.Location.File, found.Location.Start.Line, found.Test.Name, secrets.Mask(found.Message), secrets.Mask(reason)}
	}
	out := struct {
		Version      int           `json:"version"`
		Changes      []jsonChange  `json:"changes"`
		Left         []jsonFinding `json:"left"`
		SecondsSaved float64       `json:"secondsSaved"`
		Patch        string        `json:"patch"`
	}{Version: 1, Changes: []jsonChange{}, Left: []jsonFinding{}, SecondsSaved: (r.Before - r.After).Seconds()}
	for _, c := range r.Changes {
		one := jsonChange{Title: c.Title, Proof: c.Proof, SecondsBefore: c.Before.Seconds(), SecondsAfter: c.After.Seconds()}
		for _, found := range c.Findings {
			one.Findings = append(one.Findings, plain(found, ""))
		}
		out.Changes = append(out.Changes, one)
	}
	for _, one := range r.Left {
		out.Left = append(out.Left, plain(one.Finding, one.Reason))
	}
	for _, file := range r.Files {
		out.Patch += secrets.MaskCode(file.Diff())
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out)
}
