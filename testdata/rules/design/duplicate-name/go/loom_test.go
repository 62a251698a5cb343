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

func TestTables(t *testing.T) {
	threads := []struct {
		count int
		name  string
	}{
		{2, "plain"},
		{3, "twill"},
		{4, "plain"}, // want "already uses this name"
	}
	for _, thread := range threads {
		t.Run(thread.name, func(t *testing.T) {})
	}
	for _, dye := range []dye{{name: "red", base: "wool"}, {name: "blue", base: "wool"}, {name: "twill"}} {
		t.Run(dye.name, func(t *testing.T) {})
	}
}
