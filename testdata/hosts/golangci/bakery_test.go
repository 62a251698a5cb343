package bakery

import (
	"testing"
	"time"
)

// golangci-lint's default would show only three of these.
func TestRises(t *testing.T) {
	time.Sleep(time.Second) // want flaky/fixed-wait
	time.Sleep(time.Second) // want flaky/fixed-wait
	time.Sleep(time.Second) // want flaky/fixed-wait
	time.Sleep(time.Second) // want flaky/fixed-wait
	time.Sleep(time.Second) //nolint:testvet // yeast takes its time
	time.Sleep(time.Second) // testvet:ignore flaky/fixed-wait so does the oven
	if !Risen() {
		t.Error("flat")
	}
}

func TestSettings(t *testing.T) {
	t.Run("calls updateTimer first", func(t *testing.T) { // want design/implementation-name
		WaitFor(time.Second) // want flaky/fixed-wait
		VetDough()
	})
	t.Run("twice", func(t *testing.T) { VetDough() })
	t.Run("twice", func(t *testing.T) { VetDough() })
}

func TestAssertHelper(t *testing.T) { VetDough() }

func TestNothing(t *testing.T) { // want design/no-assertion
	Risen()
}
