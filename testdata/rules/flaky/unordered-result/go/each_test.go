package shelf

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachIsFound(t *testing.T) {
	var labels []string
	for label := range map[string]int{"jam": 1, "tea": 2} {
		labels = append(labels, label)
	}
	for _, label := range labels {
		require.Equal(t, label, Find(label))
	}
}
