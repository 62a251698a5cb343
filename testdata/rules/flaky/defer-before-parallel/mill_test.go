package mill

import (
	"context"
	"os"
	"testing"
)

func TestReleased(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel() // want "before its parallel subtests use `ctx`.*t.Cleanup"
	silo, _ := os.MkdirTemp("", "silo")
	defer os.RemoveAll(silo) // want "use `silo`"
	wheel, sluice, chute := Open(), Open(), Open()
	defer func() {
		wheel.Stop() // want "use `wheel`"
	}()
	defer sluice.Close()
	defer chute.Lid.Close()
	for _, grain := range []string{"rye", "oats"} {
		t.Run(grain, func(t *testing.T) {
			t.Parallel()
			wheel.Grind(ctx, silo, chute.Width)
		})
	}
}

func TestKept(t *testing.T) {
	wheel, spare := Open(), Open()
	t.Cleanup(func() { wheel.Stop() })
	defer spare.Stop()
	t.Run("at once", func(t *testing.T) { spare.Turn() })
	t.Run("group", func(t *testing.T) {
		t.Run("later", func(t *testing.T) {
			t.Parallel()
			spare.Turn()
		})
	})
	t.Run("later", func(t *testing.T) {
		t.Parallel()
		own := Open()
		defer own.Stop()
		wheel.Turn(own)
	})
}

func TestState(t *testing.T) {
	os.Setenv("GRADE", "fine")
	defer os.Unsetenv("GRADE") // want "note: .*undoes the set-up"
	defer setUp(t)()           // want "note: .*undoes the set-up"
	t.Run("sifts", func(t *testing.T) {
		t.Parallel()
		Sift()
	})
}

func TestAPartIsUsed(t *testing.T) {
	weir := Open()
	defer weir.Close() // want "use `gate`"
	gate := weir.Address + "/gate"
	t.Run("opens", func(t *testing.T) {
		t.Parallel()
		Raise(gate)
	})
}
