package mill

import (
	"os"
	"testing"
)

func needsWind(t *testing.T) {
	if os.Getenv("WIND") == "" {
		t.Skip("no wind")
	}
}

func shelved(t testing.TB) { t.SkipNow() }

func TestGrinds(t *testing.T) {
	t.Skip("the stone is cracked") // want "never runs"
}

func TestSifts(t *testing.T) {
	shelved(t) // want "never runs"
}

func TestTurns(t *testing.T) {
	needsWind(t)
}

func TestFindsASack(t *testing.T) {
	if Sack() != nil {
		return
	}
	t.Skip("no sack")
}
