package suppress

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/treesitter"
)

func parse(t testing.TB, path, text string) *Comments {
	t.Helper()
	tree, err := treesitter.Parse(path, text)
	if err != nil && !strings.HasSuffix(path, ".go") {
		t.Fatal(err)
	}
	return Parse(&source.File{Path: path, Text: text}, tree)
}

func waitAt(file *source.File, lo, hi int) *finding.Finding {
	return &finding.Finding{Rule: "flaky/fixed-wait", Location: finding.Locate(file, source.Span{Lo: uint32(lo), Hi: uint32(hi)})}
}

// In the fixtures, each call of hidden or shown stands for a finding that must be so.
func TestScopes(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/scopes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	calls := regexp.MustCompile(`(hidden|shown)\([^)]*\)`)
	for _, file := range archive.Files {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(string(file.Data), "\n", lineEnd)
			comments := parse(t, file.Name, text)
			for _, at := range calls.FindAllStringIndex(text, -1) {
				found := waitAt(comments.file, at[0], at[1])
				if got := comments.Hides(found, []string{"playwright/no-wait-for-timeout", "vitest/no-wait"}); got != (text[at[0]] == 'h') {
					t.Errorf("%s:%d with %q: hidden = %v", file.Name, found.Location.Start.Line, lineEnd, got)
				}
			}
		}
	}
}

func TestUnusedNamesOnlyOurOwn(t *testing.T) {
	comments := parse(t, "a.ts", `// testvet:ignore flaky/fixed-wait, flaky/wall-clock see https://example.com/a
wait()
// eslint-disable-next-line jest/expect-expect
a() // testvet:ignore
b() /* testvet:ignore fixed-wait I/O is slow */`)
	comments.Hides(waitAt(comments.file, 79, 83), nil)
	var got []string
	for _, unused := range comments.Unused() {
		got = append(got, unused.Name+"|"+comments.file.Slice(unused.Span))
	}
	if diff := cmp.Diff([]string{"flaky/wall-clock|flaky/wall-clock", "|// testvet:ignore", "fixed-wait|fixed-wait"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyAWholeFileDirectiveReachesAStoredSnapshot(t *testing.T) {
	stored := &finding.Finding{Rule: "snapshot/obsolete", Location: finding.Location{File: "a.snap", Start: source.Position{Line: 2}}}
	for verb, want := range map[string]bool{"ignore": false, "ignore-file": true} {
		if got := parse(t, "a.ts", "// testvet:"+verb+" snapshot/obsolete\nit()").Hides(stored, nil); got != want {
			t.Errorf("%s: hidden = %v", verb, got)
		}
	}
}

func FuzzUnusedSpansLieInTheFile(f *testing.F) {
	f.Add("package a\n/* testvet:ignore a/b,c\n * testvet:ignore-file */ //nolint:x\n/* eslint a: 0 */ // eslint-disable-next-line b")
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"a.ts", "a.go"} {
			tree, _ := treesitter.Parse(path, text)
			for _, unused := range Parse(&source.File{Path: path, Text: text}, tree).Unused() {
				if unused.Span.Lo > unused.Span.Hi || int(unused.Span.Hi) > len(text) {
					t.Errorf("%s: %+v", path, unused)
				}
			}
		}
	})
}
