package lock

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLatch(t *testing.T) {
	err := Latch()
	// Some doors have no latch.
	if err != nil {
		require.ErrorContains(t, err, "no latch") // want "warning: "
	}
}
