package reportfile

import (
	"errors"
	"strings"
	"testing"
)

func TestParseXMLAcceptsWhatRunnersWrite(t *testing.T) {
	for name, c := range map[string]struct{ xml, attribute, text string }{
		"references":         {`<a n="&lt;&#65;&#x42;&amp;gt;">x &amp; y</a>`, "<AB&gt;", "x & y"},
		"bare ampersand":     {`<a n="q?a=1&copy=2">&nope; &</a>`, "q?a=1&copy=2", "&nope; &"},
		"unescaped quotes":   {`<a n="says "hi" twice" m="1"/>`, `says "hi" twice`, ""},
		"unescaped brackets": {`<a n="a > b < c">1 < 2</a>`, "a > b < c", "1 < 2"},
		"control characters": {"<a n='x'>\x1b[31mred</a>", "x", "\x1b[31mred"},
		"CDATA and comments": {`<!-- <a n="no"/> --><a n = "x"><![CDATA[<b>&amp;]]></a>`, "x", "<b>&amp;"},
		"namespace":          {`<j:a n="x">t</j:a>`, "x", "t"},
		"stray markup":       {`<a n="x">got <br> twice</a>`, "x", "got "},
		"defined entity":     {`<!DOCTYPE a [<!ENTITY e "big">]><a n="&e;"/>`, "&e;", ""},
	} {
		document, err := ParseXML(c.xml)
		if a := document.Child("a"); err != nil || a.Attr("n") != c.attribute || a.Text() != c.text {
			t.Errorf("%s: got attribute %q, text %q, error %v", name, a.Attr("n"), a.Text(), err)
		}
	}
}

func TestParseXMLKeepsWhatPrecedesACut(t *testing.T) {
	document, err := ParseXML(`<a><b/><b>text</b><b n="cu`)
	if !errors.Is(err, ErrCutShort) || len(document.All("b")) != 2 {
		t.Errorf("got %d elements, error %v", len(document.All("b")), err)
	}
}

func TestParseXMLRefusesDeepNesting(t *testing.T) {
	if _, err := ParseXML(strings.Repeat("<a>", 1000)); err == nil || !strings.Contains(err.Error(), "nesting") {
		t.Errorf("got %v", err)
	}
}

func TestDecodeReadsLatin1(t *testing.T) {
	if got, err := Decode([]byte("<a n='caf\xe9'/>")); got != "<a n='café'/>" {
		t.Errorf("got %q, %v", got, err)
	}
}
