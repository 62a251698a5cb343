package loom

import "testing"

func TestWeaves(t *testing.T) {
	t.Run("wool", func(t *testing.T) {})
	t.Run("silk", func(t *testing.T) {
		t.Run("wool", func(t *testing.T) {})
	})
	t.Run("wool", func(t *testing.T) {}) // want "line 6 already uses this name"
	for _, yarn := range yarns {
		t.Run(yarn, func(t *testing.T) {})
		t.Run(yarn, func(t *testing.T) {})
	}
}

type (
	hand  struct{}
	power struct{}
)

func (hand) TestStarts(t *testing.T)  {}
func (power) TestStarts(t *testing.T) {}
