package mill

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLists(t *testing.T) {
	assert.Equal(t, []string{"oats", "rye"}, NewStore().Grains()) // want "warning: "
	assert.Equal(t, []string{"oats"}, NewStore().Grains())
	assert.ElementsMatch(t, []string{"oats", "rye"}, NewStore().Grains())
	assert.Equal(t, []string{"oats", "rye"}, Ranked(bins))
	assert.Equal(t, []string{"oats", "rye"}, Copied(all))
	assert.Equal(t, "oats&rye&", Query(bins)) // want "warning: "
	assert.Equal(t, "oats&", Query(bins))
	assert.Equal(t, "rye", Keys(bins)[1]) // want "warning: "
	assert.Equal(t, 3, Total(bins))
	for _, row := range []struct{ many, few []string }{{many: []string{"oats", "rye"}, few: []string{"rye"}}} {
		assert.Equal(t, row.many, Keys(bins)) // want "warning: "
		assert.Equal(t, row.few, Keys(bins))
	}
}

func Example_ordered() {
	for grain := range map[string]int{"oats": 1, "rye": 2} {
		fmt.Println(grain) // want "warning: .*Unordered output"
	}
	// Output:
	// oats
	// rye
}

func Example_unordered() {
	for grain := range map[string]int{"oats": 1, "rye": 2} {
		fmt.Println(grain)
	}
	// Unordered output:
	// oats
	// rye
}

func Example_neverRun() {
	for grain := range map[string]int{"oats": 1, "rye": 2} {
		fmt.Println(grain)
	}
}
