package pump

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/suite"
	"gotest.tools/v3/assert"
)

func TestOnlyLogs(t *testing.T) { // want "warning: this test checks nothing.*t.Errorf"
	if Pressure() != 3 {
		t.Logf("pressure is %d", Pressure())
	}
}

func TestHelperOnlyLogs(t *testing.T) { // want "checks nothing"
	Prime()
	trace(t)
}

func TestStoredT(t *testing.T) {
	gauge{t}.reads(3)
}

func TestUnknownLibrary(t *testing.T) {
	Prime()
	assert.Equal(t, Pressure(), 3)
}

func TestMethodValue(t *testing.T) {
	Watch(Options{OnLeak: t.Errorf})
}

func TestPanicsOnFault(t *testing.T) {
	if Pressure() != 3 {
		panic("wrong pressure")
	}
}

func TestMust(t *testing.T) { MustPrime() }

// Priming twice used to crash.
func TestPrimedTwice(t *testing.T) { // want "note: "
	Prime()
	Prime()
}

func TestFromManyGoroutines(t *testing.T) {
	var group sync.WaitGroup
	group.Go(Prime)
	group.Wait()
}

func TestSignals(t *testing.T) { <-Primed() }

func ExamplePrime() { Prime() }

func FuzzPrime(f *testing.F) {
	f.Fuzz(func(t *testing.T, n int) { Pump(n) })
}

type pumpSuite struct{ suite.Suite }

func TestPumpSuite(t *testing.T) { suite.Run(t, new(pumpSuite)) }

func (s *pumpSuite) TestRequires() { s.Require().NoError(Start()) }

func (s *pumpSuite) TestStarts() { // want "checks nothing"
	s.T().Log(Start())
}

func drain() { <-Primed() }

func TestDrains(t *testing.T) {
	Prime()
	drain()
}
