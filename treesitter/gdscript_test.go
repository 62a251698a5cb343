package treesitter

import (
	"flag"
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the trees in "+corpusPath)

const corpusPath = "testdata/gdscript.txtar"

type corpusCase struct{ name, code, tree string }

// gdscriptCorpus reads the corpus: each file is code, a line of dashes, and the code's outline.
func gdscriptCorpus(tb testing.TB) (cases []corpusCase) {
	tb.Helper()
	archive, err := txtar.ParseFile(corpusPath)
	if err != nil {
		tb.Fatal(err)
	}
	for _, file := range archive.Files {
		code, tree, _ := strings.Cut(string(file.Data), "-----\n")
		cases = append(cases, corpusCase{file.Name, code, tree})
	}
	return cases
}

func outlineFile(t *testing.T, code string) string {
	t.Helper()
	var lines strings.Builder
	for statement := range mustParse(t, "a.gd", code).Root().Children() {
		lines.WriteString(outline(statement) + "\n")
	}
	return lines.String()
}

func TestGDScriptCorpus(t *testing.T) {
	var updated txtar.Archive
	for _, c := range gdscriptCorpus(t) {
		t.Run(c.name, func(t *testing.T) {
			got := outlineFile(t, c.code)
			updated.Files = append(updated.Files, txtar.File{Name: c.name, Data: []byte(c.code + "-----\n" + got)})
			if got != c.tree && !*update {
				t.Errorf("got\n%swant\n%s", got, c.tree)
			}
		})
	}
	if *update {
		if err := os.WriteFile(corpusPath, txtar.Format(&updated), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestGDScriptReadsTheSameHoweverItIsSaved(t *testing.T) {
	for _, c := range gdscriptCorpus(t) {
		for form, code := range map[string]string{
			"CRLF":              strings.ReplaceAll(c.code, "\n", "\r\n"),
			"two spaces":        strings.ReplaceAll(c.code, "\t", "  "),
			"no last line feed": strings.TrimSuffix(c.code, "\n"),
		} {
			if got := strings.ReplaceAll(outlineFile(t, code), "\r", ""); got != c.tree {
				t.Errorf("%s with %s: got\n%swant\n%s", c.name, form, got, c.tree)
			}
		}
	}
}

func TestGDScriptIndentationPastTheScannersLimitIsSafe(t *testing.T) {
	var code strings.Builder
	for depth := range 600 {
		code.WriteString(strings.Repeat(" ", depth) + "if a:\n")
	}
	checkShape(t, mustParse(t, "a.gd", code.String()))
}

// FuzzGDScriptScanner spells its input with the tokens that the scanner looks at.
func FuzzGDScriptScanner(f *testing.F) {
	pieces := []string{"\n", "\t", " ", "\r", "#", "\\", ":", ",", "(", ")", "[", "}", "func()", "if a:", "else:", "elif", "match a:", "var a", "set", "a", ";", `"`, "\xff"}
	f.Add([]byte{13, 0, 1, 19, 8, 12, 6, 0, 1, 1, 19, 7, 19, 9, 0, 14, 19})
	f.Fuzz(func(t *testing.T, choices []byte) {
		var code strings.Builder
		for _, choice := range choices[:min(len(choices), 400)] {
			code.WriteString(pieces[int(choice)%len(pieces)])
		}
		tree, err := Parse("a.gd", code.String())
		if err != nil {
			t.Fatal(err)
		}
		checkShape(t, tree)
	})
}
