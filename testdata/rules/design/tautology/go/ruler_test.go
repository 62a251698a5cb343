package scale

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMarks(t *testing.T) {
	marks := Marks()
	assert.GreaterOrEqual(t, len(marks), 0) // want "below zero"
	assert.Greater(t, len(marks), 0)
	assert.ElementsMatch(t, marks, marks) // want "with itself"
	if len(marks) < 0 {                   // want "below zero"
		t.Error("no marks")
	}
	if len(marks) <= 0 {
		t.Error("no marks")
	}
	if !marks.Equal(marks) {
		t.Error("differs from itself")
	}
}

func TestEqualRulers(t *testing.T) {
	short, long := Ruler(1), Ruler(2)
	assert.Equal(t, short, short) // want "note: "
	assert.NotEqual(t, short, long)
}
