package html

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/report"
)

// everyBlock returns a document with each kind of block, whose texts all come from word.
func everyBlock(word func() string) report.Document {
	code := "const café = '🚪'; await sleep(200) // " + word() + "\n"
	file := &source.File{Path: word(), Text: code}
	sleep := uint32(strings.Index(code, "sleep"))
	found := finding.Finding{
		Rule: "flaky/fixed-wait", Level: finding.Warning, Message: word() + "\n" + word(), Help: word(),
		Location: finding.Locate(file, source.Span{Lo: sleep, Hi: sleep + 10}),
		Related:  []finding.Related{{Message: word()}}, Fix: &finding.Fix{Title: word()},
	}
	table := report.Table{Columns: []string{word(), word(), word()}}
	table.Add(word(), report.Code(word()).To(report.Link{File: file.Path}), report.Bar(word(), 0.5))
	var fields report.Fields
	fields.Add(word(), report.Plain, word(), word())
	fields.Add(word(), report.Command, word())
	heat := report.HeatMap{Runs: []string{"1", "2"}, Tests: []report.HeatRow{{File: word(), Name: word(), Verdict: report.Plain(word()), Rate: word(), Outcomes: ".F"}}}
	return report.Document{
		Command: "run", Title: report.Line{report.Plain(word()).In(report.Trouble)}, Summary: []report.Block{report.Paragraph("see `%s`", word())},
		Sources: report.Sources{Overlay: map[string]string{file.Path: code}},
		Body: []report.Block{
			report.Section{Title: word(), Note: word(), Blocks: report.Findings(report.Plain, found)},
			report.Item{Rank: 1, Badge: report.Plain(word()), Title: report.Plain(word()), Place: finding.Location{File: word()}, Blocks: []report.Block{fields}},
			report.Section{Title: word(), Folded: true, Blocks: []report.Block{table, heat, report.Trend{{Run: word(), Lines: 50}}}},
			report.List{Lines: report.Texts(report.Prose, word(), word())}, report.Listing{Text: word() + "\n" + word()},
			report.Notices{{File: word(), Message: word()}},
			report.Section{Title: "nothing to show", Blocks: []report.Block{report.Table{Columns: []string{"nothing to show"}}, report.Fields{}}},
		},
	}
}

func rendered(t *testing.T, write func(io.Writer, report.Document) error, d report.Document) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out, d); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAllFormatsSayTheSame(t *testing.T) {
	var words []string
	d := everyBlock(func() string {
		words = append(words, fmt.Sprintf("word%dx", len(words)))
		return words[len(words)-1]
	})
	readable := func(w io.Writer, d report.Document) error {
		_, body, _ := strings.Cut(rendered(t, Write, d), "<body>")
		_, err := io.WriteString(w, html.UnescapeString(regexp.MustCompile(`(?s)<script>.*|<[^>]*>`).ReplaceAllString(body, " ")))
		return err
	}
	for name, write := range map[string]func(io.Writer, report.Document) error{
		"text": report.WriteText, "Markdown": report.WriteMarkdown, "a comment": report.WriteComment, "HTML": readable,
	} {
		text := rendered(t, write, d)
		for _, word := range words {
			if !strings.Contains(text, word) {
				t.Errorf("%s lacks %s:\n%s", name, word, text)
			}
		}
		if strings.Contains(text, "nothing to show") {
			t.Errorf("%s shows an empty section", name)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const markupName = "</script>\"'><b id=\"injected\">bold</b> &amp; \u202e \x1b[2J ##[error]"
	d := everyBlock(func() string { return markupName })
	d.Origin = report.Origin{Project: markupName}
	d.Body = append(d.Body, report.Findings(report.Prose, finding.Finding{Rule: markupName, Level: finding.Note, Test: testid.ID{Name: markupName}})...)
	d.Rules = []finding.Rule{{ID: markupName, Summary: markupName, Page: markupName}}
	page := rendered(t, Write, d)
	for _, raw := range []string{`id="injected"`, "\u202e", "\x1b", "%!"} {
		if strings.Contains(page, raw) {
			t.Errorf("the page holds %q", raw)
		}
	}
	for _, want := range []string{"see <code>&lt;/script&gt;", "await <mark>sleep(200)</mark>"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, text := range []string{rendered(t, report.WriteText, d), rendered(t, report.WriteMarkdown, d)} {
		if strings.ContainsAny(text, "\u202e\x1b") || strings.Contains(text, "##[error]") {
			t.Errorf("this would take effect in a terminal or a log:\n%q", text)
		}
	}
}
