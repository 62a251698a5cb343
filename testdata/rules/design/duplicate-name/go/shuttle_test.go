package loom

import (
	"testing"
)

func TestShuttle(t *testing.T) {
	for _, row := range []struct {
		thread string
		turns  int
	}{{"wool", 1}, {"wool", 2}} {
		t.Run(row.thread, func(t *testing.T) { Weave(t, row.thread, row.turns) })
	}
}
