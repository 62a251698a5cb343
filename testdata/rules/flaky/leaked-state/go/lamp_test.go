package lamp

import (
	"flag"
	"os"
	"testing"
	"time"
)

func TestLeaks(t *testing.T) {
	Settings.Dim = true            // want "warning: `Settings.Dim` changes global state.*t.Cleanup"
	flag.Usage = func() {}         // want "flag.Usage"
	os.Setenv("LAMP_ROOM", "hall") // want "t.Setenv"
	os.Chdir("shades")             // want "t.Chdir"
	check(t)
}

func TestNoLeak(t *testing.T) {
	cache = nil
	sink = Watts()
	var local struct{ Dim bool }
	local.Dim = true
	check(t)
}

func TestRestoresTheWhole(t *testing.T) {
	defer func(old struct{ Dim, Warm bool }) { Settings = old }(Settings)
	t.Run("warm", func(t *testing.T) {
		Settings.Warm = true
		check(t)
	})
}

func TestRestoresInLine(t *testing.T) {
	now = func() time.Time { return time.Time{} }
	Switch()
	now = time.Now
	check(t)
}

func TestRestoresByName(t *testing.T) {
	t.Cleanup(ResetSettings)
	Settings.Dim = true
	check(t)
}

func TestTestingRestores(t *testing.T) {
	t.Setenv("LAMP_ROOM", "")
	t.Chdir("shades")
	os.Setenv("LAMP_ROOM", "attic")
	os.Chdir("..")
	check(t)
}

func TestChildProcess(t *testing.T) {
	os.Setenv("LAMP_ROOM", "shed")
	os.Exit(Main())
}

func (s *tidySuite) TestRoom() {
	os.Setenv("LAMP_ROOM", "porch")
	s.Equal("porch", Room())
}

func TestEntries(t *testing.T) {
	cache["porch"] = 40 // want "changes global state"
	check(t)
}

func TestDeletedEntry(t *testing.T) {
	cache["porch"] = 40
	defer delete(cache, "porch")
	check(t)
}
