package shelf

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

var bins = map[string]int{"nail": 1, "nut": 2}

func TestFillsByPosition(t *testing.T) {
	var got, sorted [2]string
	next := 0
	for name := range bins {
		got[next] = name
		sorted[next] = name
		next++
	}
	slices.Sort(sorted[:])
	assert.Equal(t, "nut", got[1]) // want "order of elements"
	assert.Equal(t, "nut", sorted[1])
}

func TestPrints(t *testing.T) {
	var text strings.Builder
	for name := range bins {
		fmt.Fprint(&text, name)
	}
	assert.Equal(t, "nailnut", text.String()) // want "order of elements"
}

func TestRanges(t *testing.T) {
	var shared sync.Map
	var got []any
	shared.Range(func(key, _ any) bool {
		got = append(got, key)
		return true
	})
	assert.Equal(t, []any{1, 2}, got) // want "order of elements"
}
