package eslint

import (
	"testing"

	"github.com/testvet/testvet/internal/config"
)

func TestHelperPattern(t *testing.T) {
	for pattern, want := range map[string]string{"verify*": "verify*", "request.**.check": "check", "td.*": "", "a-b": ""} {
		if got := helperPattern(pattern, false); got != want {
			t.Errorf("the name %q gave %q, want %q", pattern, got, want)
		}
	}
	for pattern, want := range map[string]string{"^verify.*": "verify*", "^check$": "check", "Holds$": "*Holds", "^(a|b)": "", ".*": ""} {
		if got := helperPattern(pattern, true); got != want {
			t.Errorf("the expression %q gave %q, want %q", pattern, got, want)
		}
	}
}

// Whatever is accepted gives a config that testvet reads.
func FuzzSettings(f *testing.F) {
	f.Add(`{"rules": {"jest/no-large-snapshots": [2, {"maxSize": -1}], "testing-library/no-dom-import": ["warn", "react"]}}`)
	f.Add(`{"rules": {"jest/valid-expect": [1, {"asyncMatchers": ["a: #b\n"], "level": "off"}]}, "settings": {"testing-library/custom-renders": ["*"]}}`)
	f.Fuzz(func(t *testing.T, printed string) {
		var settings Settings
		if settings.Add(printed) != nil {
			return
		}
		if err := config.Check(settings.Config()); err != nil {
			t.Errorf("%v\n%s", err, settings.Config())
		}
	})
}
