package node

import (
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
)

func TestPlaceFollowsASourceMapThatOtherCommentsFollow(t *testing.T) {
	node := testenv.Program(t, "node")
	core, err := filepath.Abs("preload/core.cjs")
	if err != nil {
		t.Fatal(err)
	}
	// The map puts the first line of the code on the eighth of the source.
	sourceMap := base64.StdEncoding.EncodeToString([]byte(`{"version":3,"sources":["till.ts"],"names":[],"mappings":"AAOA"}`))
	code := "(place) => place()\n//# sourceMappingURL=data:application/json;base64," + sourceMap + "\n//# cache=a/b"
	command := exec.CommandContext(t.Context(), node, "-e", `const {place} = require(process.env.CORE)
const filename = require('node:path').resolve('till.ts')
process.stdout.write(require('node:vm').runInThisContext(process.env.CODE, {filename})(place))`)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "CORE="+core, "CODE="+code)
	if place, err := command.CombinedOutput(); err != nil || string(place) != "till.ts:8" {
		t.Errorf("the place is %q, with the error %v", place, err)
	}
}
