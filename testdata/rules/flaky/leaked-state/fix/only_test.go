package fix

import (
	"os"
	"testing"
)

func TestRegion(t *testing.T) {
	os.Setenv("REGION", "north") // want "t.Setenv"
	t.Run("zone", func(tt *testing.T) {
		_ = os.Setenv("ZONE", "a") // want "t.Setenv"
	})
}
