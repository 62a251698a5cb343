package till

import (
	"github.com/stretchr/testify/suite"
)

type drawerSuite struct {
	suite.Suite
	receipt int
	coins   int
}

func (s *drawerSuite) SetupTest() { s.coins = 0 }

func (s *drawerSuite) TestSells() {
	s.receipt = Sell() // want "warning: .*s.receipt"
	s.coins = Count()
	s.NotZero(s.receipt)
}

func (s *drawerSuite) TestRefunds() {
	s.True(Refund(s.receipt, s.coins))
}
