package condition

import (
	"reflect"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Condition{
		"timezone=UTC": {How: Zone, Amount: "UTC"},
		"timing=timer 250ms at a at b.js:4|c.js:9": {How: Timer, Amount: "250ms", Places: []string{"a at b.js:4", "c.js:9"}},
		"random=low at dice.go:3":                  {How: Low, Places: []string{"dice.go:3"}},
		"order=with a.test.js::looks at a=b|c":     {How: With, Amount: "a.test.js::looks at a=b|c"},
		"parallel=during kiosk at 8080":            {How: During, Amount: "kiosk", Places: []string{"8080"}},
		"clock=date 2028-02-29T12:00:00-05:00":     {How: Date, Amount: "2028-02-29T12:00:00-05:00"},
	} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) || got.String() != text {
			t.Errorf("%s gives %#v, spelled %s (%v)", text, got, got, err)
		}
	}
}

func TestParseSaysWhatIsWanted(t *testing.T) {
	for text, want := range map[string]string{
		"late": "KIND=VALUE", "timing=slow": "timer, sleep", "timing=timer": "a duration", "timing=timer -1s": "a duration", "timezone=Mars": "a zone",
		"clock=date tomorrow": "a time", "random=seed x": "a whole number", "order=with b": "FILE::NAME", "parallel=during b": "a port or path",
		"locale=de'\nauto_prepend_file=x": "one line", "locale=de'DE": "a locale",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want a word of %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("timing=timer 250ms at a.js:4|b.js:9")
	f.Add("order=with a::b")
	f.Fuzz(func(t *testing.T, text string) {
		first, err := Parse(text)
		if again, unread := Parse(first.String()); err == nil && (unread != nil || again.String() != first.String()) {
			t.Errorf("%q is spelled %q, which gives %q (%v)", text, first, again, unread)
		}
	})
}
