package garden_test

import (
	"testing"

	garden "example.com/parity"
)

func TestFromOutside(t *testing.T) {
	garden.Watering = 4 // want flaky/leaked-state
	if garden.Grown(1) != 1 {
		t.Error("not grown")
	}
}
