package gate

import "testing"

func TestGate(t *testing.T) {
	t.Run("calls updateLatch when pushed", func(t *testing.T) {}) // want "internals"
	t.Run("opens when pushed", func(t *testing.T) {})
}
