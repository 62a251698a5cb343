package testkit

import "time"

func Pause(ms int) { time.Sleep(time.Duration(ms) * time.Millisecond) }

func Until(done func() bool) {
	for !done() {
		Pause(5)
	}
}
