package markdown

import (
	"strings"
	"testing"
)

func TestTextStaysText(t *testing.T) {
	var p Page
	var out strings.Builder
	p.Block(Span("a`b")+" ", "%s", "`a`<b>`c` is `d")
	p.Table([][]string{{"x|y"}, {"[z](u)\n"}})
	p.Code("```\n\x1b")
	want := "`` a`b `` `a`&lt;b&gt;`c` is d\n\n| x\\|y |\n|---|\n| \\[z\\](u)\\\\n |\n\n````\n```\n\\x1b\n````\n"
	if err := p.Write(&out); err != nil || out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestALiteralPageSparesOperatorsAndNames(t *testing.T) {
	p := Page{Literal: true}
	var out strings.Builder
	p.Block("", "%s", "> a * unit_price <b> _c_")
	p.Table([][]string{{"> 0, <= 9"}, {"*a*"}})
	want := "&gt; a * unit_price &lt;b&gt; \\_c\\_\n\n| > 0, <= 9 |\n|---|\n| \\*a\\* |\n"
	if err := p.Write(&out); err != nil || out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
