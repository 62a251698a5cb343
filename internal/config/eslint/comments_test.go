package eslint

import (
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/source"
)

var rewrites = []struct{ name, before, after string }{
	{"next line", "a()\n  // eslint-disable-next-line testing-library/no-container -- no role\nb()\n",
		"a()\n  // testvet:ignore-next-line testing-library/no-container -- no role\nb()\n"},
	{"own line, another name", "a() // eslint-disable-line jest/expect-expect,@vitest/expect-expect\n", "a() // testvet:ignore-line design/no-assertion\n"},
	{"shared with ESLint", "// eslint-disable-next-line no-console, jest/no-focused-tests, jest/valid-title -- why\na()\n",
		"/* testvet:ignore-next-line design/focused-test */ // eslint-disable-next-line no-console -- why\na()\n"},
	{"no counterpart", "a()\n  // eslint-disable-next-line jest/valid-title\n  b() // eslint-disable-line jest/valid-title\nnew/* eslint-disable-line jest/x */C()\n",
		"a()\n  b()\nnew C()\n"},
	{"file", "#!/usr/bin/env node\n/* eslint-disable\n  jest/expect-expect,\n  'jest/valid-title' */\na()\n",
		"#!/usr/bin/env node\n/* testvet:ignore-file design/no-assertion */\na()\n"},
	{"rest of the file", "a()\n/* eslint-disable jest/expect-expect */\n", "a()\n/* testvet:ignore-start design/no-assertion */\n"},
	{"range", "/* eslint-disable jest/expect-expect */\na()\n/* eslint-enable jest/expect-expect */\n/* eslint-enable */\n",
		"/* testvet:ignore-start design/no-assertion */\na()\n/* testvet:ignore-end design/no-assertion */\n/* eslint-enable */\n"},
	{"range that ends for all rules", "/* eslint-disable jest/expect-expect, eqeqeq */\na()\n/* eslint-enable */\n",
		"/* testvet:ignore-start design/no-assertion */ /* eslint-disable eqeqeq */\na()\n/* testvet:ignore-end design/no-assertion */ /* eslint-enable */\n"},
	{"settings", `/* eslint quotes: [2, "single", {avoidEscape: true}], "jest/expect-expect": ["off"] jest/valid-title: 0, curly: 2 */`,
		`/* testvet:ignore-file design/no-assertion */ /* eslint quotes: [2, "single", {avoidEscape: true}], curly: 2 */`},
	{"JSX", "<p>\n  {/* eslint-disable-next-line jest/x */}\n  a\n  {/* eslint-disable-next-line jest/x */}\n  b\n</p>\n", "<p>\n  a\n  {}\n  b\n</p>\n"},
	{"not comments", "a('// eslint-disable-line jest/x', `\n/* eslint-disable jest/x */`)\n// eslint jest/x: 0\n// eslint-disabled jest/x\n", ""},
	{"other plugins", "// eslint-disable-next-line jest-formatting/x, my-jest/x -- like jest/x\na() // eslint-disable-line\n", ""},
}

func TestRewriteComments(t *testing.T) {
	for _, test := range rewrites {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			before, want := strings.ReplaceAll(test.before, "\n", lineEnd), strings.ReplaceAll(test.after, "\n", lineEnd)
			if want == "" {
				want = before
			}
			got, err := RewriteComments(&source.File{Path: "a.tsx", Text: before}, Plugins())
			if err != nil || got.Text != want {
				t.Errorf("%s: got %q, %v\nwant %q", test.name, got.Text, err, want)
			}
		}
	}
}

func FuzzRewriteComments(f *testing.F) {
	for _, test := range rewrites {
		f.Add(test.before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := RewriteComments(&source.File{Path: "a.tsx", Text: text}, Plugins())
		if err == nil && got.Comments == 0 && got.Text != text {
			t.Errorf("it changed no comment, yet gave %q", got.Text)
		}
	})
}
