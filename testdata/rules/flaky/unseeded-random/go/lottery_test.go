package raffle

import (
	"crypto/rand"
	"math/big"
	random "math/rand/v2"
	"testing"
)

func TestSecureTicketWins(t *testing.T) {
	ticket, _ := rand.Int(rand.Reader, big.NewInt(50)) // want "warning: "
	if !Wins(ticket) {
		t.Fatal("lost")
	}
}

func TestDrumSeededByChance(t *testing.T) {
	drum := random.New(random.NewPCG(random.Uint64(), 1))
	if Prize(drum.IntN(50)) != 0 { // want "warning: `drum.IntN`"
		t.Fatal("won")
	}
}

func TestNoPrizeIsNegative(t *testing.T) {
	for range 1000 {
		if Prize(random.IntN(50)) < 0 { // want "note: "
			t.Fatal("negative")
		}
	}
}
