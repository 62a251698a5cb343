package finding

import (
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testid"
)

// fingerprints reports each part of text that stands between two bars.
func fingerprints(test, text string) (all []string) {
	file := &source.File{Path: "a.test.ts", Text: strings.ReplaceAll(text, "|", "")}
	var findings []Finding
	offset := 0
	for i, part := range strings.Split(text, "|") {
		if i%2 == 1 {
			at := Locate(file, source.Span{Lo: uint32(offset), Hi: uint32(offset + len(part))})
			findings = append(findings, Finding{Rule: "flaky/fixed-wait", Message: text, Test: testid.ID{Name: test}, Location: at})
		}
		offset += len(part)
	}
	SetFingerprints(findings, file)
	for _, found := range findings {
		all = append(all, found.Fingerprint)
	}
	return all
}

func TestFingerprintSurvivesMovingAndFormattingOnly(t *testing.T) {
	original := fingerprints("saves", "|wait('a', x => 1)|")[0]
	for _, c := range []struct {
		test, text string
		same       bool
	}{
		{"saves", "\n\n// moved\n  |wait('a', x => 1)|", true},
		{"saves", "|wait(\r\n\t\"a\",\r\n\t(x) => 1,\r\n)|;", true},
		{"saves", "|wait('a', x => 2)|", false},
		{"loads", "|wait('a', x => 1)|", false},
	} {
		if got := fingerprints(c.test, c.text)[0]; (got == original) != c.same {
			t.Errorf("%q in %q: same = %v, want %v", c.text, c.test, !c.same, c.same)
		}
	}
}

// Rules underline one line, so where lines break decides the span.
func TestFingerprintDoesNotDependOnWhereTheSpanWasCut(t *testing.T) {
	for _, pair := range [][2]string{
		{"|wait(a, ')')|\nb()", "|wait(|\n  a,\n  \")\",\n)\nc()"},
		{"await |this.page.pause(1)|", "await this.page\n  .|pause(1)|"},
		{"|$browser->pause(1)|;", "$browser\n  ->|pause(1)|;"},
		{"|expect(a).not.toBe(1)|", "|expect(a)|\n  .not\n  .toBe(1)"},
		{"|env.HOME = 'a'|", "|env.HOME =|\n  'a'"},
		{"|it('a', () => {|\n one()\n})", "|it(|\n'a',\n() => {\n two()\n})"},
	} {
		if fingerprints("", pair[0])[0] != fingerprints("", pair[1])[0] {
			t.Errorf("%q and %q differ", pair[0], pair[1])
		}
	}
}

// Baselines hold these values, so no release may compute others.
func TestFingerprintsArePinnedAndCountOccurrences(t *testing.T) {
	if got, want := strings.Join(fingerprints("cart > saves", "|sleep(5)| |sleep(5)|"), " "), "e94862bf188ce342d1f30105cc8b72a1 ecf3f0d28570d9ea743e7bf678b947aa"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParseLevel(t *testing.T) {
	if level, err := ParseLevel(" Warning"); level != Warning || err != nil {
		t.Errorf("got %v, %v", level, err)
	}
	if _, err := ParseLevel("loud"); err == nil {
		t.Error("an unknown level was accepted")
	}
}
