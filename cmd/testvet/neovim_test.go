package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
)

// Neovim is set up with the very lines that the manual shows.
func TestNeovimAsClient(t *testing.T) {
	nvim := testenv.Program(t, "nvim")
	manual, err := os.ReadFile("../../docs/editors.md")
	if err != nil {
		t.Fatal(err)
	}
	_, setup, _ := strings.Cut(string(manual), "```lua\n")
	setup, _, _ = strings.Cut(setup, "```")
	home := t.TempDir()
	config := filepath.Join(home, "init.lua")
	if err := os.WriteFile(config, []byte(setup), 0o644); err != nil {
		t.Fatal(err)
	}
	script, err := filepath.Abs("../../testdata/hosts/neovim.lua")
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), nvim, "--clean", "--headless", "-n", "-l", script, config)
	command.Dir = t.TempDir()
	command.Env = append(os.Environ(), "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home, "TESTVET_CACHE="+home)
	if output, err := command.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(home, "nvim", "lsp.log"))
		t.Fatalf("Neovim: %v\n%s\n%s", err, output, log)
	}
}
