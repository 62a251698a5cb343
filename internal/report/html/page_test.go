package html

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/report"
)

const markupName = `</script>"'><b id="injected">bold</b> &amp;`

func samplePage(t *testing.T) []byte {
	const code = "it('" + markupName + "', async () => {\n\tconst café = '🚪'; await sleep(200)\n\texpect(door.open).toBe(true)\n})\n"
	file := &source.File{Path: "test/<i>door.test.js", Text: code}
	sleep := uint32(strings.Index(code, "sleep"))
	page := Page{
		Command: "flaky", Headline: "CONFIRMED FLAKY", Tone: Trouble, Summary: []string{"Evidence: 12 runs from `" + markupName + "`"},
		Tables: []Table{{Title: "Tiers", Columns: []string{"Status", markupName}, Rows: []Row{{Good, []string{"passed", "unit " + markupName}, new(0.5)}}}},
		HeatMap: HeatMap{Tests: []HeatRow{
			{file.Path, markupName, "flaky", Trouble, "7/10 (70%)", "..F.R..FEs.F"},
			{"test/lock.test.js", "lock > turns \u202eslowly", "stable", Good, "9/9 (100%)", "   ........."},
		}},
		Reports: []finding.Report{{
			Notices: []finding.Notice{{File: file.Path, Message: markupName}},
			Findings: []finding.Finding{
				{Rule: "design/" + markupName, Level: finding.Note, Message: "a note\n" + markupName, Location: finding.Location{File: "gone.js"}},
				{
					Rule: "flaky/fixed-wait", Level: finding.Warning, Message: "waits a fixed time", Help: markupName, Test: testid.ID{Name: markupName},
					Location: finding.Locate(file, source.Span{Lo: sleep, Hi: sleep + 10}),
					Related:  []finding.Related{{Message: markupName}}, Fix: &finding.Fix{Title: markupName},
				},
			},
		}},
	}
	for day := range 12 {
		page.HeatMap.Runs = append(page.HeatMap.Runs, "run "+string(rune('A'+day))+markupName)
		page.Coverage = append(page.Coverage, CoveragePoint{time.Date(2026, 1, 1+day, 0, 0, 0, 0, time.UTC), "<b>abcd", 70 + float64(day*day%13), new(60 + float64(day))})
	}
	var out bytes.Buffer
	if err := Write(&out, page, report.Sources{Overlay: map[string]string{file.Path: code}}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestTextStaysText(t *testing.T) {
	page := string(samplePage(t))
	for _, raw := range []string{`id="injected"`, "<i>door", "<b>abcd", "\u202e", "%!"} {
		if strings.Contains(page, raw) {
			t.Errorf("the page holds %q", raw)
		}
	}
	if !strings.Contains(page, "runs from <code>&lt;/script&gt;") {
		t.Error("the code in the summary is not marked")
	}
	if !strings.Contains(page, "await <mark>sleep(200)</mark>") {
		t.Error("the frame does not mark the finding")
	}
}

// With -artifacts, the screenshots are kept.
func TestPageInChromium(t *testing.T) {
	modules, folder := testenv.NodeModules(t, "runners"), t.ArtifactDir()
	if err := os.WriteFile(filepath.Join(folder, "page.html"), samplePage(t), 0o666); err != nil {
		t.Fatal(err)
	}
	check := exec.CommandContext(t.Context(), testenv.Program(t, "node"), "testdata/check.cjs", testenv.Program(t, "chromium"), folder, markupName)
	check.Env = append(os.Environ(), "NODE_PATH="+modules)
	if output, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, output)
	}
}
