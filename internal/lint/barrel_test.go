package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
)

func TestALargeBarrelGivesItsFirstExportAndTheCacheSeesItChange(t *testing.T) {
	const sleeps = "export const settle = () => new Promise((done) => setTimeout(done, 50))\n"
	var barrel, project strings.Builder
	for i := range 40 {
		fmt.Fprintf(&barrel, "export * from './m%d'\n", i)
		fmt.Fprintf(&project, "-- support/m%d.js --\nexport * from './index'\nexport const other%d = 1\n", i, i)
		if i == 30 {
			project.WriteString(sleeps)
		}
	}
	for _, name := range []string{"a", "b"} {
		project.WriteString("-- " + name + ".test.js --\nimport {settle} from './support'\nit('a', async () => { await settle(); expect(a()).toBe(1) })\n")
	}
	options := Options{Root: testenv.Project(t, "-- support/index.js --\n"+barrel.String()+project.String()), Cache: t.TempDir()}
	for _, step := range []struct {
		module, text string
		findings     int
	}{
		{"m35.js", "export const settle = () => {}\n", 2},
		{"m25.js", "export const settle = () => {}\n", 0},
		{"m20.js", sleeps, 2},
	} {
		if err := os.WriteFile(filepath.Join(options.Root, "support", step.module), []byte(step.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := run(t, options).Report.Findings; len(got) != step.findings {
			t.Errorf("after a change of %s: got %v, want %d findings", step.module, got, step.findings)
		}
	}
}
