package testenv

import (
	"os"
	"slices"
	"strings"
)

// ambient lists the variables that change what testvet does, and that CI or a developer's shell may set.
var ambient = []string{"CI", "FORCE_COLOR", "NO_COLOR", "GODOT_BIN", "TESTVET_DATABASE_URL"}

// Tests start without them, and without git's, which in a hook would lead to the developer's own
// repository. A test binary that stands in for testvet has another name, and keeps what its test gave it.
func init() {
	if !strings.HasSuffix(strings.TrimSuffix(os.Args[0], ".exe"), ".test") {
		return
	}
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); slices.Contains(ambient, name) || strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" {
			_ = os.Unsetenv(name) // it fails only for a name that Environ cannot give
		}
	}
}
