package old

import (
	"math/rand"
	"testing"
)

func TestSeededByMain(t *testing.T) {
	if Prize(rand.Intn(9)) != 2 {
		t.Error("wrong prize")
	}
}
