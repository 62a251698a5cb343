package report

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/base/testid"
)

var sampleFile = &source.File{Path: "src/größe, 100%.test.ts", Text: "it('日本', async () => {\r\n" +
	"\tlog('日本🙂'); await sleep(1500)\r\n" +
	"\tscreen.getByTestId('save')\r\n" +
	"\t" + strings.Repeat("a(); ", 60) + "expect(\x1b[2Jx,\r\n" +
	"\t); " + strings.Repeat("z(); ", 60) + "\r\n" +
	"})\r\n"}

func between(first, last string) finding.Location {
	lo, hi := strings.Index(sampleFile.Text, first), strings.Index(sampleFile.Text, last)+len(last)
	return finding.Locate(sampleFile, source.Span{Lo: uint32(lo), Hi: uint32(hi)})
}

func sample() finding.Report {
	wait := between("sleep", "1500)")
	return finding.Report{
		Files: 1200, Tests: 1,
		Rules: []finding.Rule{{ID: "query/priority", Summary: "Query is low on the ladder"}},
		Findings: []finding.Finding{
			{
				Rule: "flaky/fixed-wait", Level: finding.Warning, Message: "`sleep` waits a fixed time", Help: "wait for the condition",
				Location: wait, Test: testid.ID{Name: "日本"}, Wait: 1500 * time.Millisecond, Fingerprint: "f1",
				Related: []finding.Related{{Location: finding.Location{File: "util.ts", Start: source.Position{Line: 2, Column: 3}}, Message: "it sleeps here"}},
				Fix:     &finding.Fix{Title: "Delete the wait", Edits: []finding.Edit{{Location: wait}}},
			},
			{Rule: "query/priority", Level: finding.Note, Message: "a test id", Location: between("getByTestId", "getByTestId"), Fingerprint: "f2"},
			{Rule: "jest/valid-expect", Level: finding.Error, Message: "<b>&\x1b[0m 5%\n::error::planted", Location: between("expect", "\t)"), Fingerprint: "f3"},
			{Rule: "run/feature", Level: finding.Error, Message: "a line only", Location: finding.Location{File: sampleFile.Path, Start: source.Position{Line: 3}}},
		},
		Notices: []finding.Notice{{File: "big.test.ts", Message: "it is too large"}},
	}
}

var formats = map[string]func(io.Writer, finding.Report) error{
	"text.txt":       text(LintOptions{Outcome: Outcome{Ignored: 1, Baselined: 2, Unchanged: 3, Fixed: 4}}),
	"notes.txt":      text(LintOptions{ShowNotes: true}),
	"statistics.txt": text(LintOptions{Statistics: true}),
	"report.json":    func(w io.Writer, r finding.Report) error { return JSON(w, r, Outcome{Ignored: 1}) },
	"github.txt":     GitHub,
	"gitlab.json":    GitLab,
	"checkstyle.xml": Checkstyle,
	"junit.xml":      JUnit,
}

func text(options LintOptions) func(io.Writer, finding.Report) error {
	options.Sources.Overlay = map[string]string{sampleFile.Path: sampleFile.Text}
	return func(w io.Writer, r finding.Report) error { return WriteText(w, Lint(r, options)) }
}

func TestFormats(t *testing.T) {
	for name, write := range formats {
		for folder, report := range map[string]finding.Report{"findings": sample(), "clean": {Files: 1, Tests: 2}} {
			var out strings.Builder
			if err := write(&out, report); err != nil {
				t.Fatal(err)
			}
			if folder == "findings" || !strings.HasSuffix(name, "s.txt") {
				testenv.Golden(t, "testdata/"+folder+"/"+name, out.String())
			}
			if strings.HasSuffix(name, ".json") && !json.Valid([]byte(out.String())) ||
				strings.HasSuffix(name, ".xml") && xml.Unmarshal([]byte(out.String()), new(struct{})) != nil {
				t.Errorf("%s/%s is malformed", folder, name)
			}
			for line := range strings.Lines(out.String()) {
				if strings.Contains(line, "\x1b") || strings.HasPrefix(strings.TrimSpace(line), "::error::planted") {
					t.Errorf("%s lets a message take effect: %q", name, line)
				}
			}
		}
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	reader, closed := io.Pipe()
	reader.Close()
	for name, write := range formats {
		if err := write(closed, sample()); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestWording(t *testing.T) {
	got := strings.Join([]string{Count(1, "fix"), Count(1234567, "fix"), Count(0, "entry"), duration(2 * time.Second), duration(211 * time.Second)}, "; ")
	if want := "1 fix; 1,234,567 fixes; 0 entries; 2 s; 3 min 31 s"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnAnnotationKeepsItsHelp(t *testing.T) {
	const runnerLimit = 4096
	var out strings.Builder
	found := finding.Finding{Rule: "run/feature", Level: finding.Error, Message: strings.Repeat("x", 3*runnerLimit), Help: "rerun it"}
	if err := GitHub(&out, finding.Report{Findings: []finding.Finding{found}}); err != nil || out.Len() > runnerLimit || !strings.HasSuffix(out.String(), "rerun it\n") {
		t.Errorf("got %d bytes, %v", out.Len(), err)
	}
}
