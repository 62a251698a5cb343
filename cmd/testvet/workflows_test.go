package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/base/testenv"
)

// pipeline is what a host keeps while it runs a workflow of the manual, and from one run to the next.
type pipeline struct {
	*testing.T
	repository string
	base       string      // the commit that a pull request starts from; "" for a push
	caches     [][2]string // key and folder, the oldest first
	artifacts  map[string]string
	env        []string

	red      map[string]bool // jobs
	log      string
	summary  string
	attempts int
}

func workflowAfter(t *testing.T, heading string, into any) string {
	_, section, _ := strings.Cut(readText(t, "../../docs/ci.md"), heading)
	text := fencedBlock.FindStringSubmatch(section)[2]
	if err := yaml.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
	return text
}

const portProject = `
-- go.mod --
module example.com/port

go 1.24
-- CODEOWNERS --
/tide/ @port/pilots
-- tide/tide.go --
package tide

func Height() int { return 4 }
-- tide/tide_test.go --
package tide

import (
	"os"
	"testing"
)

func TestTurns(t *testing.T) {
	if os.Mkdir("../.git/tried", 0o700) == nil { // once in each checkout
		t.Error("slack water")
	}
}

func TestRises(t *testing.T) {
	if Height() != 4 {
		t.Error("too low")
	}
}
-- dock/dock_test.go --
package dock

import "testing"

func TestMoors(t *testing.T) {}
-- gate/gate_test.go --
package gate

import "testing"

func TestOpens(t *testing.T) {}
-- lamp/lamp_test.go --
package lamp

import "testing"

func TestShines(t *testing.T) {}
`

// playThrough pushes a suite with a flaky test, and then opens a pull request with a regression and a new test.
func playThrough(t *testing.T, play func(*pipeline)) {
	testenv.Program(t, "bash")
	t.Parallel()
	programs := testenv.Project(t, "")
	for name, text := range map[string]string{"npm": "", "npx": `shift; exec "$@"`} {
		if err := os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\n"+text+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	p := &pipeline{T: t, repository: testenv.Project(t, portProject)}
	p.env = append(os.Environ(), "CI=true", "PATH="+programs+":"+os.Getenv("PATH"), "TESTVET_CACHE="+t.TempDir())
	build := func(red string, says ...string) {
		t.Helper()
		testenv.Git(t, p.repository, "add", "-A")
		testenv.Git(t, p.repository, "commit", "-qm", "Change the port")
		p.artifacts, p.red, p.log, p.summary = map[string]string{}, map[string]bool{}, "", ""
		p.attempts++
		play(p)
		if got, _ := json.Marshal(p.red); string(got) != red {
			t.Fatalf("the red jobs are %s, want %s:\n%s", got, red, p.log)
		}
		for _, text := range says {
			if !strings.Contains(p.summary+p.log, text) {
				t.Errorf("nothing says %q:\n%s\n%s", text, p.summary, p.log)
			}
		}
	}
	testenv.Git(t, p.repository, "init", "-q")
	build("{}", "# PASS: 5 passed (1 on a retry)", "no timings yet", "`@port/pilots`")

	p.base = strings.TrimSpace(testenv.Git(t, p.repository, "rev-parse", "HEAD"))
	testenv.Git(t, p.repository, "checkout", "-qb", "change")
	testenv.WriteFile(t, p.repository, "tide/tide.go", "package tide\n\nfunc Height() int { return 3 }\n")
	testenv.WriteFile(t, p.repository, "dock/new_test.go", "package dock\n\nimport \"testing\"\n\nfunc TestLeaves(t *testing.T) {}\n")
	build(`{"merge":true,"shard":true}`, "# FAIL: 3 passed (1 on a retry), 1 failed", "known to be flaky", "can reach 2 of 4", "NO FLAKINESS")
	if strings.Contains(p.log, "no timings yet") {
		t.Errorf("the timings were not carried over:\n%s", p.log)
	}
}

func (p *pipeline) checkOut(folder string) { testenv.Git(p, folder, "clone", "-q", p.repository, ".") }

func (p *pipeline) shell(folder, script string, env ...string) bool {
	command := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	command.Dir, command.Env = folder, append(append([]string{}, p.env...), env...)
	output, err := command.CombinedOutput()
	p.log += string(output)
	return err == nil
}

// pack copies paths of a folder, as far as they exist, to a new one.
func (p *pipeline) pack(folder string, paths ...string) string {
	packed := p.TempDir()
	p.shell(folder, `for path in $PATHS; do [ ! -e "$path" ] || tar c "$path" | tar x -C "$TO"; done`, "PATHS="+strings.Join(paths, " "), "TO="+packed)
	return packed
}

func (p *pipeline) unpack(packed, folder string) {
	p.shell(packed, `mkdir -p "$TO"; cp -R . "$TO"`, "TO="+folder)
}
