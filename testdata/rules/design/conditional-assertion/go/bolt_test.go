package lock

import (
	"errors"
	"testing"
)

func TestGivesUpOnAnError(t *testing.T) {
	bolt, err := Forge()
	if err != nil {
		t.Log(err)
		return
	}
	if bolt.Length != 4 { // want "warning: .*returns early"
		t.Error("wrong length")
	}
}

func TestAllowsOneError(t *testing.T) {
	_, err := Forge()
	if err == nil {
		return
	}
	if !errors.Is(err, ErrCold) {
		t.Error(err)
	}
}
