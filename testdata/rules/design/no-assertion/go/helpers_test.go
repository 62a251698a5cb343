package pump

import "testing"

type gauge struct{ tb testing.TB }

func (g gauge) reads(want int) {
	if Pressure() != want {
		g.tb.Fatal("wrong pressure")
	}
}

func trace(t *testing.T) { t.Log(Pressure()) }
