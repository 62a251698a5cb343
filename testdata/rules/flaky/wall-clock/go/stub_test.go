package ticket

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTears(t *testing.T) {
	tearsQuickly := func() {
		start := time.Now()
		Tear()
		if time.Since(start) > time.Millisecond { // want "warning: .*budget"
			t.Fatal("slow")
		}
	}
	tearsQuickly()
}

func isStampedNow(t *testing.T) {
	if !Stamp().Equal(time.Now()) {
		t.Fatal("wrong stamp")
	}
}

func TestStamps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { isStampedNow(t) })
}

func TestCutsAMargin(t *testing.T) {
	ValidUntil(time.Now().Truncate(time.Millisecond).Add(time.Second)) // want "note: .*margin of 1s on the real clock;"
	ValidUntil(time.Now().Truncate(time.Second).Add(time.Second))      // want "warning: .*whole seconds"
}
