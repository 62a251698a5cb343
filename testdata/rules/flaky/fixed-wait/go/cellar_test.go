package oven

import (
	"testing"
	"testing/synctest"
	"time"
)

func runInBubble(t *testing.T, name string, body func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, body) })
}

func TestAges(t *testing.T) {
	runInBubble(t, "for a year", func(t *testing.T) {
		time.Sleep(8760 * time.Hour)
		if !Aged() {
			t.Fatal("still young")
		}
	})
}

func TestRestamps(t *testing.T) {
	first := Stamp()
	time.Sleep(2 * time.Millisecond) // want "note: "
	if !Stamp().After(first) {
		t.Fatal("same stamp")
	}
}

func TestChills(t *testing.T) {
	for _, wine := range []string{"red", "white"} {
		Chill(wine)
		time.Sleep(time.Second) // want "warning: "
		if !Cold(wine) {
			t.Error("warm")
			return
		}
	}
}
