package kettle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func pour(t *testing.T, cup string, warmFor int) *Cup {
	poured, err := Pour(cup, warmFor)
	require.NoError(t, err)
	return poured
}

func sip(t *testing.T, cup string, want error) {
	require.Equal(t, want, Sip(cup))
}

func TestSipsAsTheWarmthEnds(t *testing.T) {
	Keep("mug", Warm(time.Millisecond))
	time.Sleep(time.Millisecond) // want "note: .*to let time pass"
	_, err := Take("mug")
	require.ErrorIs(t, err, ErrCold)
}

func TestSipsLongAfterwards(t *testing.T) {
	Keep("mug", Briefly())
	time.Sleep(100 * time.Millisecond) // want "note: .*a slow machine"
	_, err := Take("mug")
	require.Error(t, err)
}

func TestSipsOnceItIsThere(t *testing.T) {
	Keep("mug", Briefly())
	time.Sleep(100 * time.Millisecond) // want "warning: "
	tea, err := Take("mug")
	require.NoError(t, err)
	require.Equal(t, "green", tea)
}

func TestSipsThroughHelpers(t *testing.T) {
	pour(t, "mug", 1)
	time.Sleep(3 * time.Second) // want "note: .*to let time pass"
	sip(t, "mug", ErrCold)
}

func TestPoursInOrder(t *testing.T) {
	first := pour(t, "mug", 60)
	time.Sleep(100 * time.Millisecond) // want "note: .*to let time pass"
	second := pour(t, "glass", 60)
	require.True(t, first.IsAhead(second))
}

func TestKeepsTheOtherCup(t *testing.T) {
	Spill("glass")
	time.Sleep(100 * time.Millisecond) // want "note: "
	// The mug should remain full.
	require.Equal(t, "full", Level("mug"))
}

func TestRunsForAWhile(t *testing.T) {
	hob := NewHob()
	hob.Start()
	require.True(t, hob.IsLit())
	time.Sleep(300 * time.Millisecond) // want "note: "
	hob.Stop()
	require.False(t, hob.IsLit())
}

func TestLidKeepsTheLevel(t *testing.T) {
	Tilt("mug")
	time.Sleep(100 * time.Millisecond) // want "note: "
	if Gauge("mug") != 3 {
		t.Fatal("a closed mug should not spill")
	}
}

func TestTapRaisesTheLevel(t *testing.T) {
	Fill("mug")
	time.Sleep(100 * time.Millisecond) // want "warning: "
	if Gauge("mug") != 3 {
		t.Fatal("the mug was not filled")
	}
}

func TestSteepsForAnInstant(t *testing.T) {
	pot := NewPot(time.Millisecond)
	time.Sleep(3 * time.Millisecond) // want "note: .*to let time pass"
	strength := pot.Taste()
	require.Equal(t, "strong", strength)
}

func TestSteepsByTheTable(t *testing.T) {
	for _, row := range Steepings() {
		pot := NewPot(Usual)
		time.Sleep(row.after) // want "note: .*to let time pass"
		require.Equal(t, row.strength, pot.Taste())
	}
}
