package fares

import (
	"math/rand"
	"testing"
)

func TestLongRidesCost(t *testing.T) {
	minutes := 31 + rand.Intn(600)
	if got := Cents(minutes); got <= 0 {
		t.Errorf("Cents(%d) = %d, want a price", minutes, got)
	}
}
