package dough

import "testing"

func TestRests(t *testing.T) {
	RestFor(5000) // want "flaky/fixed-wait: `RestFor` waits a fixed 5µs.*; wait for the condition"
}

func TestKneads(t *testing.T) {
	t.Skip("no flour") // want "design/skipped-test"
}
