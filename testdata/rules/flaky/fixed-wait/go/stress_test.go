package oven

import (
	"testing"
	"time"
)

func TestDoorUnderStress(t *testing.T) {
	stop := make(chan bool)
	go func() {
		for range stop {
			Open()
		}
	}()
	time.Sleep(time.Second) // want "note: .*waits a fixed 1s"
	close(stop)
}
