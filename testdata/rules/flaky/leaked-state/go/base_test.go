package lamp

import (
	"os"

	"github.com/stretchr/testify/suite"
)

var sink int

type tidySuite struct{ suite.Suite }

func (*tidySuite) TearDownTest() { os.Unsetenv("LAMP_ROOM") }
