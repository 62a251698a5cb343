package lamp

import (
	"os"
	"runtime"
	"testing"

	"github.com/spf13/viper"
	"github.com/stretchr/testify/require"
	"github.com/stretchr/testify/suite"
)

func TestWithoutHome(t *testing.T) {
	os.Unsetenv("HOME")      // want "warning: .*t.Setenv"
	viper.Set("amperes", 13) // want "warning: .*viper.Reset"
	require.True(t, Holds())
}

func TestWithoutHomeForAWhile(t *testing.T) {
	t.Setenv("HOME", "")
	os.Unsetenv("HOME")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	require.True(t, Holds())
}

func TestSmallFuse(t *testing.T) {
	viper.Set("amperes", 3) // want "note: "
	require.Positive(t, runtime.GOMAXPROCS(0))
}

type fuseSuite struct{ suite.Suite }

func (s *fuseSuite) SetupTest()    { os.Setenv("FUSE", "slow") }
func (s *fuseSuite) TearDownTest() { os.Unsetenv("FUSE") }
func (s *fuseSuite) TestHolds()    { s.True(Holds()) }
