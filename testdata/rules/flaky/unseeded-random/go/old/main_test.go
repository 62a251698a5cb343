package old

import (
	"math/rand"
	"testing"
)

func TestMain(m *testing.M) {
	rand.Seed(3)
	m.Run()
}
