package sarif

import (
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/base/testid"
)

var sampleFile = &source.File{Path: "app/[id]/a b#1.test.ts", Text: "it('a', async () => {\n  await sleep(5)\n  log('🙂'); sleep(6)\n})\n"}

func at(text string) finding.Location {
	lo := strings.Index(sampleFile.Text, text)
	return finding.Locate(sampleFile, source.Span{Lo: uint32(lo), Hi: uint32(lo + len(text))})
}

func deletion(text string) *finding.Fix {
	return &finding.Fix{Title: "Delete the wait", Edits: []finding.Edit{{Location: at(text)}}}
}

func write(t *testing.T, options Options, reports ...finding.Report) (text string, log gosarif.Report) {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, options, reports...); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(out.String()), &log); err != nil {
		t.Fatal(err)
	}
	return out.String(), log
}

func TestGoldenLogs(t *testing.T) {
	lint := finding.Report{
		Files: 1, Tests: 1,
		Rules: []finding.Rule{
			{ID: "query/priority", Summary: "Query is low on the ladder", Level: finding.Note, Confidence: finding.Medium},
			{ID: "flaky/fixed-wait", Summary: "Test waits", Page: "# Title\n\nFinds\nwaits.\n\n## Why\n", Level: finding.Warning, Confidence: finding.High},
		},
		Findings: []finding.Finding{
			{
				Rule: "flaky/fixed-wait", Level: finding.Warning, Message: "`sleep` waits", Help: "wait for the condition", Location: at("sleep(5)"),
				Related: []finding.Related{{Location: at("it"), Message: "see [this]"}}, Fix: deletion("  await sleep(5)\n"),
				Test: testid.ID{Name: "a"}, Wait: 5 * time.Millisecond, Fingerprint: "f1",
			},
			{Rule: "flaky/fixed-wait", Level: finding.Warning, Message: "after wide text", Location: at("sleep(6)"), Fix: deletion("sleep(6)")},
		},
		Notices: []finding.Notice{{File: "big.ts", Message: "it is too large"}},
	}
	unit := finding.Report{
		Category: "testvet/run-unit/", Properties: map[string]any{"passed": 3},
		Findings: []finding.Finding{
			{Rule: "run/feature", Level: finding.Error, Message: "got [x](https://example.com)", Location: finding.Location{File: sampleFile.Path, Start: source.Position{Line: 2}}},
			{Rule: "run/environment", Level: finding.Error, Message: "no line", Location: finding.Location{File: "c:d.ts"}},
		},
	}
	neverStarted := finding.Report{Category: unit.Category, Incomplete: true, Notices: []finding.Notice{{Message: "vitest is not installed"}}}
	options := Options{Version: "1.2.3", Source: func(path string) string { return map[string]string{sampleFile.Path: sampleFile.Text}[path] }}
	for name, reports := range map[string][]finding.Report{"lint": {lint}, "run": {unit, neverStarted}, "empty": nil} {
		text, _ := write(t, options, reports...)
		testenv.Golden(t, "testdata/"+name+".sarif", text)
	}
}

func TestKeepsTheWorstResultsWithinTheLimit(t *testing.T) {
	findings := slices.Repeat([]finding.Finding{{Rule: "a/note", Level: finding.Note}}, maxResults)
	var warning string
	_, log := write(t, Options{Warn: func(message string) { warning = message }}, finding.Report{Findings: append(findings, finding.Finding{Rule: "a/error", Level: finding.Error})})
	run := log.Runs[0]
	if len(run.Results) != maxResults || *run.Results[0].RuleID != "a/error" {
		t.Errorf("kept %d results, the first of %s", len(run.Results), *run.Results[0].RuleID)
	}
	if !strings.Contains(warning, "25000 most severe of 25001") || *run.Invocations[0].ToolExecutionNotifications[0].Message.Text != warning {
		t.Errorf("warned %q", warning)
	}
}

func TestStaysWithinTheSizeLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("compresses 20 MB")
	}
	random, noise := rand.NewChaCha8([32]byte{}), make([]byte, maxMessage/2)
	findings := make([]finding.Finding, 2500)
	for i := range findings {
		_, _ = random.Read(noise)
		findings[i] = finding.Finding{Rule: "run/feature", Level: finding.Error, Message: hex.EncodeToString(noise)}
	}
	var out strings.Builder
	if err := Write(&out, Options{}, finding.Report{Findings: findings}); err != nil || !strings.Contains(out.String(), "the 1250 most severe of 2500") {
		t.Errorf("wrote %d bytes: %v", out.Len(), err)
	}
}

func TestRunsPastTheLimitAreMergedAndCategoriesDiffer(t *testing.T) {
	_, log := write(t, Options{Category: "web/"}, slices.Repeat([]finding.Report{{Findings: []finding.Finding{{Rule: "a/b", Level: finding.Error}}}}, 25)...)
	ids, results := map[string]bool{}, 0
	for _, run := range log.Runs {
		ids[*run.AutomationDetails.ID] = true
		results += len(run.Results)
	}
	if len(log.Runs) != maxRuns || len(ids) != maxRuns || results != 25 || !ids["web/"] {
		t.Errorf("got %d runs with %d results: %v", len(log.Runs), results, ids)
	}
}

func TestFittedEditsHaveTheSameEffect(t *testing.T) {
	file := &source.File{Text: "a {\n  b\n\n\tc;\n    d\n}\n"}
	apply := func(edits []finding.Edit) string {
		text := file.Text
		for _, edit := range slices.Backward(edits) {
			text = text[:edit.Location.Span.Lo] + edit.Text + text[edit.Location.Span.Hi:]
		}
		return text
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		cuts := slices.Sorted(slices.Values(random.Perm(len(file.Text))[:4]))
		edits := []finding.Edit{
			{Location: finding.Locate(file, source.Span{Lo: uint32(cuts[0]), Hi: uint32(cuts[1])}), Text: "X"},
			{Location: finding.Locate(file, source.Span{Lo: uint32(cuts[2]), Hi: uint32(cuts[3])})},
		}
		fitted := fitEdits(edits, file)
		if apply(fitted) != apply(edits) {
			t.Fatalf("cuts %v: got %q, want %q", cuts, apply(fitted), apply(edits))
		}
		for _, edit := range fitted {
			if lo := edit.Location.Span.Lo; outsideIndentation(file, lo) != lo {
				t.Fatalf("cuts %v: an edit starts in the indentation, at %d", cuts, lo)
			}
		}
	}
}
