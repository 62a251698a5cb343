package mill

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestLimits(t *testing.T) {
	ground := make(chan int)
	go func() { ground <- Grind() }()
	select {
	case sacks := <-ground:
		t.Log(sacks)
	case <-time.After(5 * time.Millisecond): // want "warning: .*within 5ms"
		t.Fatal("no flour")
	}
	limit := time.NewTimer(10 * time.Millisecond)
	select {
	case <-Sifted():
	case <-limit.C: // want "note: .*within 10ms"
		t.Error("not sifted")
	}
	select {
	case <-ground:
	case <-time.After(time.Second):
		t.Fatal("no flour")
	}
	select {
	case <-ground:
		t.Fatal("too much flour")
	case <-time.After(5 * time.Millisecond):
	}
}

func TestRivals(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	select {
	case <-ctx.Done():
	case <-time.After(110 * time.Millisecond): // want "warning: .*either can win"
		t.Fatal("still on")
	}
	rested := make(chan bool)
	go func() {
		time.Sleep(200 * time.Millisecond)
		close(rested)
	}()
	select {
	case <-rested:
	case <-time.After(230 * time.Millisecond): // want "due after 200ms"
		t.Fatal("still resting")
	}
	select {
	case <-rested:
	case <-time.After(5 * time.Second):
		t.Fatal("still resting")
	}
}

func TestDefault(t *testing.T) {
	started := make(chan bool, 1)
	go Start(started)
	select {
	case <-started: // want "warning: `default` fails the test"
	default:
		t.Fatal("not started")
	}
	go Start(started)
	Wait()
	select {
	case <-started:
	default:
		t.Fatal("not started")
	}
	go Start(started)
	select {
	case <-started:
		t.Fatal("started without water")
	default:
	}
}

func TestOnFakeClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		select {
		case <-Sifted():
		case <-time.After(time.Millisecond):
			t.Fatal("not sifted")
		}
	})
}

func TestStartedByProduct(t *testing.T) {
	wheel := NewWheel()
	wheel.Brake()
	select {
	case <-wheel.Stopped: // want "note: `default` fails the test"
	default:
		t.Fatal("still turning")
	}
	wheel.Jam()
	select {
	case <-wheel.Stopped:
	default:
		t.Fatal("still turning")
	}
}
