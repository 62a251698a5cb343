package raffle

import (
	"math/rand/v2"
	"testing"
)

func TestSent(t *testing.T) {
	loads := make(chan int, 1)
	loads <- rand.IntN(90) // want "warning: "
	if Sacks(<-loads) != 1 {
		t.Fatal("not one sack")
	}
}

func TestApart(t *testing.T) {
	first := rand.IntN(10) // want "warning: .*drawn twice"
	second := rand.IntN(10)
	if first == second {
		t.Fatal("same bin")
	}
}
