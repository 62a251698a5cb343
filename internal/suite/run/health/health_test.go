package health

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/cypress"
	"github.com/testvet/testvet/internal/workspace"
)

func open(t *testing.T, stack, archive string) project {
	tree, _ := workspace.ReadTree(t.Context(), testenv.Project(t, archive))
	return project{tree, ".", stack}
}

func TestImportsMoveOnlyToTheOneTargetThatFits(t *testing.T) {
	const before = "import a from './cart.js'\r\nvi.mock(\"./cart.js\")\r\nimport b from './util'\r\nimport c from './here'\r\nlog('./cart.js')\r\n"
	p := open(t, "node", "-- src/cart.ts --\n-- a/util.ts --\n-- b/util/index.ts --\n-- test/here.ts --\n-- test/x.test.ts --\n"+before)
	if _, err := p.movedScriptFix("test/x.test.ts").Apply(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	if got, want := p.Text("test/x.test.ts"), strings.Replace(before, "./cart.js", "../src/cart.js", 2); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEnvFileTakesAnswersAndIsNeverReplaced(t *testing.T) {
	p := open(t, "php", "-- .env.example --\n# keys\nAPP_KEY=\nHOST=localhost\nTOKEN=<yours> # ask\n")
	fix := p.envFix()
	remark, err := fix.Apply(t.Context(), func(question string) (string, error) {
		if strings.Contains(question, "APP_KEY") {
			return "a b", nil
		}
		return "", nil
	})
	const want = "# keys\nAPP_KEY='a b'\nHOST=localhost\nTOKEN=<yours> # ask\n"
	if err != nil || remark != "fill in TOKEN in .env.testing" {
		t.Errorf("got %q, %v", remark, err)
	}
	if _, err := fix.Apply(t.Context(), nil); err == nil || p.Text(".env.testing") != want {
		t.Errorf("the second time gave %v and %q", err, p.Text(".env.testing"))
	}
}

func TestLaravelMigratesOnlyATestingDatabase(t *testing.T) {
	const laravel = "-- artisan --\n-- database/migrations/a.php --\n-- .env --\nDB_DATABASE=shop\n"
	for more, allowed := range map[string]bool{
		"":                                       false,
		"-- .env.testing --\nDB_DATABASE=shop\n": false,
		"-- .env.testing --\nAPP_ENV=testing\n":  false,
		"-- .env.testing --\nDB_DATABASE=laravel\n-- .env.example --\nDB_DATABASE=laravel\n": false,
		"-- .env.testing --\nDB_DATABASE=shop_test\n-- bootstrap/cache/config.php --\n":      false,
		"-- .env.testing --\nDB_DATABASE=shop_test\n":                                        true,
	} {
		if got := open(t, "php", laravel+more).migrationFix() != nil; got != allowed {
			t.Errorf("with %q, the fix is offered: %v", more, got)
		}
	}
}

func TestServerCheck(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	jobs := []*runner.Job{{Tier: runner.E2E, Tool: &runner.Tool{Adapter: cypress.Adapter{}, Server: "http://" + listener.Addr().String()}}}
	up := project{}.servers(t.Context(), jobs)
	listener.Close()
	if down := (project{}).servers(t.Context(), jobs); up[0].Status != OK || down[0].Status != Problem {
		t.Errorf("got %+v, then %+v", up, down)
	}
}

func TestOnlyThisProjectsElectronIsListed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("a copy of cat stands in for Electron")
	}
	program, err := os.ReadFile("/bin/cat")
	if err != nil {
		t.Fatal(err)
	}
	const installed = "-- node_modules/electron/dist/version --\n"
	ours, other := open(t, "node", installed), open(t, "node", installed)
	electron := filepath.Join(ours.Root, "node_modules/electron/dist/cat")
	if err := os.WriteFile(electron, program, 0o700); err != nil {
		t.Fatal(err)
	}
	leftover := exec.CommandContext(t.Context(), electron)
	if _, err := leftover.StdinPipe(); err != nil || leftover.Start() != nil {
		t.Fatal("cannot start the stand-in")
	}
	check := ours.leftovers(t.Context())[0]
	if !strings.HasSuffix(check.Detail, " "+strconv.Itoa(leftover.Process.Pid)) || !check.Fix.NeedsYes || other.leftovers(t.Context())[0].Status != OK {
		t.Fatalf("got %+v", check)
	}
	if _, err := check.Fix.Apply(t.Context(), nil); err != nil || leftover.Wait() == nil {
		t.Errorf("the process was not ended: %v", err)
	}
}
