package raffle

import (
	"math/rand"
	"testing"
)

func anyString() string { return string(rune('a' + rand.Intn(26))) }

func anyFloor() int { return rand.Intn(26) }

func TestUnknownPrize(t *testing.T) {
	if Prize(anyString()) != 0 {
		t.Error("a prize")
	}
	if Floor(anyFloor()) != 0 { // want "is not seeded"
		t.Error("a floor")
	}
}
