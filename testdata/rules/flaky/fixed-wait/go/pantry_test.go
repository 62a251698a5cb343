package oven

import (
	"testing"
	"time"

	"example.org/harness"
	"github.com/stretchr/testify/require"
	"github.com/stretchr/testify/suite"
)

type pantrySuite struct {
	*require.Assertions
	suite.Suite
}

func (s *pantrySuite) TestRestocks() {
	time.Sleep(time.Second) // want "waits a fixed 1s"
	s.True(Stocked())
}

type larderSuite struct{ harness.Base }

func (s *larderSuite) TestCools() {
	time.Sleep(time.Second) // want "waits a fixed 1s"
	s.True(Cool())
}

type slowProbe struct{ time.Timer }

func (slowProbe) TestLink() { time.Sleep(time.Second) }

func TestPantry(t *testing.T) { suite.Run(t, new(pantrySuite)) }
