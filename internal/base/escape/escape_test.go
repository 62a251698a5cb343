package escape

import "testing"

func TestTerminal(t *testing.T) {
	for text, want := range map[string]string{
		"größe 日本 a::b":      "größe 日本 a::b",
		"\x1b[2Jred":         `\x1b[2Jred`,
		"one\n::error::two":  `one\n::error::two`,
		"  ::set-env x":      `  \::set-env x`,
		"a ##[error]b":       `a ##\[error]b`,
		"##vso[task.x]":      `##vso\[task.x]`,
		"left\u202eright":    `left\u202eright`,
		"csi\u009b and \x9b": "csi\\u009b and \uFFFD",
	} {
		if got := Terminal(text); got != want {
			t.Errorf("Terminal(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestMarkdown(t *testing.T) {
	if got, want := Markdown("<b>a|b</b> [x](y) *z*"), `&lt;b&gt;a\|b&lt;/b&gt; \[x\](y) \*z\*`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShell(t *testing.T) {
	if got, want := Shell("go", "-run=a/b", "it's $HOME", "", "a\n"), `go -run=a/b 'it'\''s $HOME' '' 'a`+"\n'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
