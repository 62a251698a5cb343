package till

import (
	"os"
	"testing"
)

var receipt string

func TestSells(t *testing.T) {
	receipt = Sell("tea") // want "changes `receipt` and another reads it"
}

func TestRefunds(t *testing.T) {
	if !Refund(receipt) {
		t.Error("no refund")
	}
}

func TestReducedRate(t *testing.T) {
	t.Parallel()
	Rate = 5     // want "`Rate` changes global state while this test runs in parallel"
	Rounding = 0 // want "note: "
}

func TestCurrency(t *testing.T) {
	t.Run("crowns", func(t *testing.T) {
		t.Parallel()
		os.Setenv("TILL_CURRENCY", "SEK") // want "in parallel"
	})
}

func TestOwnRate(t *testing.T) {
	t.Parallel()
	Rate := 5
	Rate = Rate * 2
}
