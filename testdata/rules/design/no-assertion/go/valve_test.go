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

func TestModel(t *testing.T) { // want "note: "
	t.Log(Model())
}

func TestSeal(t *testing.T) { // want "warning: "
	if Open() != 3 {
		t.Log("the seal is broken")
	}
}

func TestWear(t *testing.T) { // want "note: "
	// There is no gauge for it yet.
}

func TestValve_FitsAPipe(t *testing.T) { // want "note: "
	var fitting Fitting = &Valve{}
	_ = fitting.Bore()
}

func TestShutWithNoHandle(t *testing.T) { // want "note: "
	Shut(nil)
}

func TestShutStopsTheFlow(t *testing.T) { // want "warning: "
	Shut(nil)
}

func TestShutsDownUnplugged(t *testing.T) { // want "note: "
	valve := NewValve()
	valve.ShutsDown()
}
