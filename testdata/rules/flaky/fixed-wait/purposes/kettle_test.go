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

func TestLetsAPourBlock(t *testing.T) {
	lid, poured := make(chan bool), make(chan int)
	go func() { poured <- PourWhenOpen(lid) }()
	time.Sleep(time.Second) // want "note: .*to time or pace other work"
	close(lid)
	if <-poured != 1 {
		t.Error("nothing was poured")
	}
}

func TestSetsTwoFillingsApart(t *testing.T) {
	if err := Fill("a"); err != nil {
		t.Fatal(err)
	}
	time.Sleep(time.Second) // want "note: .*to let time pass"
	if err := Fill("b"); err != nil {
		t.Fatal(err)
	}
	if Fillings() != 2 {
		t.Error("one replaced the other")
	}
}

func TestSaysWhyItWaits(t *testing.T) {
	Boil()
	// Let the warmth expire.
	time.Sleep(3 * time.Second) // want "note: .*slow machine"
	if Degrees() != 20 {
		t.Error("still warm")
	}
}
