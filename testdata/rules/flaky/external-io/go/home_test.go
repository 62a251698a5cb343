package fetch

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSavesAtHome(t *testing.T) {
	home, _ := os.UserHomeDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, ".relay"), nil, 0o600))             // want "warning: .*~/.relay"
	require.NoError(t, exec.Command("git", "clone", "https://git.example.org/a.git").Run()) // want "git.example.org"
	require.NoError(t, exec.Command("git", "remote", "add", "a", "https://git.example.org/a.git").Run())
	require.Error(t, os.WriteFile("/no/such/folder/a", nil, 0o600)) // want "note: "
	_, err := os.ReadFile("/etc/relay.conf") // want "note: "
	require.NoError(t, err)
}

func TestSavesAtAnotherHome(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	require.NoError(t, os.WriteFile(filepath.Join(os.Getenv("HOME"), ".relay"), nil, 0o600))
}
