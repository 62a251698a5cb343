package oven

import (
	"testing"
	"time"
)

type kitchen struct{ t *testing.T }

func newKitchen(t *testing.T) *kitchen { return &kitchen{t} }

func (k *kitchen) restart() {
	Restart()
	time.Sleep(80 * time.Millisecond)
}

const sample = `
func inString() { time.Sleep(1) }
`
