package suggest

import "testing"

func TestClosest(t *testing.T) {
	known := []string{"rules", "exclude", "flaky/fixed-wait", "flaky/fixed-port", "flaky/*"}
	for typed, want := range map[string]string{
		"rule": "rules", "Ecxludes": "exclude", "flakey/fixed-wait": "flaky/fixed-wait", "fixed-port": "flaky/fixed-port",
		"design/fixed-waits": "flaky/fixed-wait", "flakey/*": "flaky/*", "banana": "", "x": "", "": "",
	} {
		if got := Closest(typed, known); got != want {
			t.Errorf("Closest(%q) = %q, want %q", typed, got, want)
		}
	}
}
