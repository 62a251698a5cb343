package lamp

import (
	"io"
	"log"
	"os"
	"testing"
)

func brighten() { beam = fullBeam }

func TestDimsUntilCleanup(t *testing.T) {
	t.Cleanup(brighten)
	beam = 2
	if Glare() {
		t.Fatal("glares")
	}
}

func TestDimsAndGoesBack(t *testing.T) {
	Dim()
	if Glare() {
		t.Fatal("glares")
	}
	beam = fullBeam
}

func TestDimsQuietly(t *testing.T) {
	os.Setenv("DIMMER", "")
	log.SetOutput(io.Discard) // want "log.SetOutput"
	if Glare() {
		t.Fatal("glares")
	}
}

func TestDimsUnheard(t *testing.T) {
	listeners = listeners[:0]
	if Glare() {
		t.Fatal("glares")
	}
}
