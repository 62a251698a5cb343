package kettle

import (
	"sync/atomic"
	"testing"
	"time"

	"example.com/kettle/rig"
)

func TestUnderLoad(t *testing.T) {
	var stopped atomic.Bool
	pour := func() {
		for !stopped.Load() {
			Pour()
		}
	}
	go pour()
	time.Sleep(time.Second) // want "note: .*to time or pace other work"
	stopped.Store(true)
	if Level() != 3 {
		t.Error("wrong level")
	}
}

func TestStaysQuiet(t *testing.T) {
	whistles := Listen()
	time.Sleep(time.Second) // want "note: .*absent or unchanged|note: .*only gives a failure time"
	select {
	case <-whistles:
		t.Fatal("it whistled")
	default:
	}
}

func TestBoilsWhereThereIsWater(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	Boil()
	time.Sleep(time.Second) // want "warning: .*a channel or a polling loop with a deadline$"
	if !Hot() {
		t.Error("cold")
	}
}

func TestThroughAHarness(t *testing.T) {
	stove := rig.NewStove(t)
	stove.Relight() // want "warning: .*among its other steps"
	if !Hot() {
		t.Error("cold")
	}
}
