package lamp

import (
	"os"
	"testing"
)

func TestPutsBackOnlyOnFailure(t *testing.T) {
	os.Setenv("LAMP_SHADE", "red") // want "warning: .*never put back"
	if Glare() {
		os.Unsetenv("LAMP_SHADE")
		t.Fatal("glares")
	}
}

func TestReturnsBeforeItDefers(t *testing.T) {
	os.Setenv("LAMP_CORD", "long") // want "warning: .*only on some paths"
	if !Plugged() {
		return
	}
	defer os.Unsetenv("LAMP_CORD")
	check(t)
}

func TestPutsBackOnTheSameCondition(t *testing.T) {
	dark := Night()
	if dark {
		os.Setenv("LAMP_BULB", "bright")
	}
	check(t)
	if dark {
		os.Unsetenv("LAMP_BULB")
	}
}
