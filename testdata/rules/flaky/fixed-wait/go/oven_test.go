package oven

import (
	"testing"
	"testing/synctest"
	clock "time"

	"example.com/oven/internal/rest"
	"example.com/oven/internal/testkit"
	"github.com/stretchr/testify/require"
	"github.com/stretchr/testify/suite"
)

func TestDirect(t *testing.T) {
	clock.Sleep(2 * Preheat)             // want "warning: `clock.Sleep` waits a fixed 6s.*synctest"
	<-clock.After(clock.Second)          // want "a fixed 1s"
	<-clock.NewTimer(clock.Second / 4).C // want "a fixed 250ms"
	clock.Sleep(0)
	Cool()
	inString()
}

func TestHelpers(t *testing.T) {
	testkit.Pause(30) // want "`testkit.Pause` waits a fixed 30ms"
	testkit.Until(Hot)
	k := newKitchen(t)
	k.restart() // want "warning: `k.restart` waits .* among its other steps"
	k.restart() // want "note: "
}

func TestSelects(t *testing.T) {
	select {
	case <-Done():
	case <-clock.After(clock.Second):
		t.Fatal("never done")
	}
	select {
	case <-clock.After(clock.Second): // want "a fixed 1s"
	}
}

func TestPolls(t *testing.T) {
	for range 50 {
		if Hot() {
			break
		}
		clock.Sleep(clock.Millisecond)
	}
	for range 2 {
		switch {
		case Hot():
			break
		}
		clock.Sleep(clock.Millisecond) // want "warning"
		require.True(t, Hot())
	}
	require.Eventually(t, func() bool {
		clock.Sleep(clock.Millisecond)
		return Hot()
	}, clock.Second, clock.Millisecond)
}

func TestShadowedPackage(t *testing.T) {
	clock := NewFakeClock()
	clock.Sleep(5)
}

func TestBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clock.Sleep(clock.Hour)
		testkit.Pause(10)
	})
}

func TestLatency(t *testing.T) {
	Serve(func() { clock.Sleep(clock.Second) })
}

func named(t *testing.T) { clock.Sleep(clock.Second) }

func TestNamedSubtest(t *testing.T) {
	t.Run("named", named) // want "`named` waits"
}

func BenchmarkBake(b *testing.B) { clock.Sleep(clock.Second) }

type s struct{}

func (s) TestMethod(t *testing.T) {
	clock.Sleep(clock.Second) // want "waits"
}

type ovenSuite struct{ suite.Suite }

func (o *ovenSuite) SetupTest() {
	clock.Sleep(clock.Second) // want "waits"
}

func (o *ovenSuite) TestBakes() {
	o.Run("bread", func() {
		clock.Sleep(clock.Second) // want "waits"
	})
}

type fakeProbe struct{}

func (fakeProbe) TestConnection() { clock.Sleep(clock.Second) }

func TestTimers(t *testing.T) {
	timer := clock.NewTimer(clock.Second)
	defer timer.Stop()
	<-timer.C // want "`<-timer.C` waits a fixed 1s"
	stopped := clock.NewTimer(clock.Second)
	if !stopped.Stop() {
		<-stopped.C
	}
	done := Done()
	<-done
	rest.Briefly() // want "a fixed 40ms"
	rest.Retry()
}
