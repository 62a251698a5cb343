package history

import (
	"strconv"

	"github.com/testvet/testvet/internal/base/testid"
)

// NumberNamesakes tells apart different tests that share a name, by a variant such as "#2".
// Otherwise one that passes and one that fails would look like one flaky test.
func NumberNamesakes(tests []Test) {
	seen := make(map[testid.ID]int, len(tests))
	for i := range tests {
		id := tests[i].ID
		id.Name = testid.Fold(id.Name)
		if seen[id]++; seen[id] > 1 {
			tests[i].ID.Variant += "#" + strconv.Itoa(seen[id])
		}
	}
}
