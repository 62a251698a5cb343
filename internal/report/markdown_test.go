package report

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func written(t *testing.T, write func(io.Writer, Document) error, body ...Block) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, Document{Title: Line{Plain("title")}, Body: body}); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(strings.TrimPrefix(out.String(), "# title"))
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	for _, c := range []struct {
		block Block
		want  string
	}{
		{Line{Plain("> a * unit_price <b> _c_ `d`")}, "&gt; a * unit_price &lt;b&gt; \\_c\\_ \\`d\\`"},
		{Line{Prose("`a`<b>`c`")}, "`a`&lt;b&gt;`c`"},
		{Line{Prose("a ` stray <i>")}, "a \\` stray &lt;i&gt;"},
		{Line{Code("a`b")}, "`` a`b ``"},
		{Line{Plain("1. first")}, `1\. first`},
		{Line{Plain("- item")}, `\- item`},
		{Line{Plain("---")}, `\---`},
		{Line{Plain("1.5 s")}, "1.5 s"},
		{Line{Plain("signs in @smoke, see #12 at https://example.com")}, "signs in `@smoke,` see `#12` at `https://example.com`"},
		{Line{Plain("mails ann@example.com")}, "mails ann@example.com"},
		{Table{Columns: []string{"x|y"}, Rows: [][]Text{{Plain("[z](u)\n")}, {Code("a|b")}, {Plain("> 0")}}}, "| x\\|y |\n|---|\n| \\[z\\](u)\\\\n |\n| `a\\|b` |\n| > 0 |"},
		{Listing{Text: "```\n\x1b"}, "````text\n```\n\\x1b\n````"},
		{Fields{{Label: "rerun", Lines: []Text{Command("go test -run '^A$'")}}}, "- **rerun**:\n  ```sh\n  go test -run '^A$'\n  ```"},
	} {
		if got := written(t, WriteComment, c.block); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestACommentFitsAndKeepsEverySection(t *testing.T) {
	const githubLimit = 65_536
	for _, size := range []int{1, 70, 900, 200_000} {
		long, count := strings.Repeat("<é", size), min(5_000, 1_000_000/size)
		failures, table := Section{Title: "Failures"}, Table{Columns: []string{"Test"}}
		for i := range count {
			var fields Fields
			fields.Add("rerun", Command, fmt.Sprint("rerun-", i))
			failures.Blocks = append(failures.Blocks, Item{Title: Plain(long), Blocks: []Block{Listing{Text: strings.Repeat(long+"\n", 3)}, fields}})
			table.Add(long)
		}
		body := []Block{failures, Section{Title: "Slow", Folded: true, Blocks: []Block{table}}, Section{Title: "Owners", Blocks: []Block{Paragraph("the last line")}}}
		comment := written(t, WriteComment, body...)
		if len(comment) > githubLimit || strings.Count(comment, "```")%2 == 1 {
			t.Errorf("texts of %d: the comment has %d bytes and %d fences", size, len(comment), strings.Count(comment, "```"))
		}
		for _, want := range []string{"rerun-0\n", "<summary>Slow</summary>", "</details>", "the last line"} {
			if !strings.Contains(comment, want) {
				t.Errorf("texts of %d: the comment lacks %q", size, want)
			}
		}
		if left := count - strings.Count(comment, "### "); left > 0 && !strings.Contains(comment, "… and "+number(left)+" more") {
			t.Errorf("texts of %d: the comment does not say that it lacks %d failures", size, left)
		}
		if file := written(t, WriteMarkdown, body...); !strings.Contains(file, fmt.Sprintln("rerun-"+fmt.Sprint(count-1))) {
			t.Errorf("texts of %d: the file is cut", size)
		}
	}
}
