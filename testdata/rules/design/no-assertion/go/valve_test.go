package pump

import (
	"reflect"
	"testing"
)

func TestIsShut(t *testing.T) { // want "note: "
	IsShut()
}

func TestOpen_ReturnsTheFlow(t *testing.T) { // want "warning: "
	Open()
}

func TestFlow(t *testing.T) { // want "warning: "
	reflect.DeepEqual(Open(), 3)
}

func TestPressure(t *testing.T) { // want "warning: "
	Open()
	// require.Equal(t, 3, Pressure())
}
