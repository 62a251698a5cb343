package scale

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/suite"
)

func TestWeight(t *testing.T) {
	parcel := Weigh()
	assert.Equalf(t, parcel.Grams, parcel.Grams, "weight") // want "compares a value with itself"
	assert.New(t).False(false)                             // want "constant"
	assert.Equal(t, Weigh(), Weigh())
	assert.Equal(t, parcel.Tare, parcel.Grams)
	if parcel.Grams != parcel.Grams { // want "note: .*with itself"
		t.Error("not a number")
	}
}

type scaleSuite struct {
	suite.Suite
	zero int
}

func (s *scaleSuite) TestZero() {
	s.Equal(s.zero, s.zero) // want "error: "
}
