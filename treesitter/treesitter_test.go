package treesitter

import (
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/conc/iter"

	"github.com/testvet/testvet/internal/analysis/syntax"
)

func TestParseChoosesTheGrammarByExtension(t *testing.T) {
	for _, c := range []struct{ path, text, kind string }{
		{"a.mts", "<number>x", "type_assertion"},
		{"a.JS", "<p/>", "jsx_self_closing_element"},
		{"a.php", "<?php f();", "function_call_expression"},
		{"a.gd", "$Door", "node_path"},
	} {
		if found := textsOf(mustParse(t, c.path, c.text), c.kind); len(found) != 1 {
			t.Errorf("%s: %d nodes of kind %s", c.path, len(found), c.kind)
		}
	}
	if _, err := Parse("a.py", ""); err == nil || !strings.Contains(err.Error(), `".py"`) {
		t.Errorf("got %v, want an error that names the extension", err)
	}
}

func TestEmptyFilesHaveARoot(t *testing.T) {
	for _, path := range []string{"a.ts", "a.tsx", "a.php", "a.gd"} {
		if root := mustParse(t, path, "").Root(); root.Kind() == "" || root.First().Exists() {
			t.Errorf("%s: got %s", path, outline(root))
		}
	}
}

func TestErrorsAreListedAndTheRestIsParsed(t *testing.T) {
	for path, text := range map[string]string{
		"a.ts":  "before()\nlet = = 1;\nafter()",
		"a.php": "<?php before();\n$a = = 1;\nafter();",
		"a.gd":  "func a():\n\tbefore()\n\tvar = = 1\nfunc b():\n\tafter()",
	} {
		tree, err := Parse(path, text)
		if err != nil {
			t.Fatal(err)
		}
		if len(tree.Errors) == 0 || len(textsOf(tree, "ERROR")) == 0 {
			t.Errorf("%s: no error in %s", path, outline(tree.Root()))
		}
		if calls := textsOf(tree, "arguments"); len(calls) != 2 {
			t.Errorf("%s: lost a call in %s", path, outline(tree.Root()))
		}
	}
}

func TestALoneCarriageReturnEndsALine(t *testing.T) {
	for path, text := range map[string]string{"a.ts": "a() // one\rb()\rc()", "a.php": "<?php a(); // one\rb();\r\nc();", "a.gd": "a() # one\rb()\rc()"} {
		if tree := mustParse(t, path, text); len(textsOf(tree, "arguments")) != 3 || tree.Text != text {
			t.Errorf("%s: got %s", path, outline(tree.Root()))
		}
	}
}

func TestCommentsAreExtra(t *testing.T) {
	arguments := mustParse(t, "a.ts", "f(/* why */ 1)").Root().First().First().Field("arguments")
	if !arguments.Child("comment").Is(syntax.Extra) || arguments.First().Text() != "1" {
		t.Errorf("got %s", outline(arguments))
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth) }
	mustParse(t, "a.ts", nested(1900))
	for _, text := range []string{nested(100_000), nested(3000) + "; let = = 1", "a" + strings.Repeat(".b()", 50_000)} {
		if _, err := Parse("a.ts", text); err == nil || !strings.Contains(err.Error(), "2000 levels") {
			t.Errorf("got %v, want the limit", err)
		}
	}
}

func TestConcurrentParsesAgree(t *testing.T) {
	text := strings.Repeat("it('a', async () => { await f<T>(<p>a & b</p>) })\n", 20)
	want := mustParse(t, "a.tsx", text).Entries
	for _, got := range iter.Map(make([]int, 32), func(*int) *syntax.Tree { return mustParse(t, "a.tsx", text) }) {
		if !slices.Equal(got.Entries, want) {
			t.Fatal("the trees differ")
		}
	}
}

func FuzzParse(f *testing.F) {
	paths := []string{"a.ts", "a.tsx", "a.php", "a.gd"}
	for _, c := range typeScriptRepairs {
		f.Add(uint8(0), c.code)
		f.Add(uint8(1), c.code)
	}
	for _, c := range phpRepairs {
		f.Add(uint8(2), "<?php "+c.code)
	}
	for _, c := range gdscriptCorpus(f) {
		f.Add(uint8(3), c.code)
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		tree, err := Parse(paths[int(language)%len(paths)], text)
		if err != nil && !strings.Contains(err.Error(), "levels deep") {
			t.Fatal(err)
		}
		if err == nil {
			checkShape(t, tree)
		}
	})
}
