package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

// Project writes the files of a txtar archive to a new folder, and returns its real path.
func Project(t testing.TB, archive string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		WriteFile(t, root, file.Name, string(file.Data))
	}
	return root
}

// WriteFile writes one file under root, and the folders that it needs.
func WriteFile(t testing.TB, root, name, text string) {
	t.Helper()
	path := filepath.Join(root, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Git runs git in dir, apart from the user's configuration. Without git, the test skips.
func Git(t testing.TB, dir string, arguments ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		Program(t, "git")
	}
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"}
	command := exec.Command("git", append(identity, arguments...)...)
	command.Dir = dir
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", arguments, err, output)
	}
	return string(output)
}

// Golden compares text with a file that is kept in the repository. TESTVET_UPDATE=1 rewrites the file.
func Golden(t testing.TB, path, text string) {
	t.Helper()
	if os.Getenv("TESTVET_UPDATE") == "1" {
		WriteFile(t, "", path, text)
	}
	want, err := os.ReadFile(path)
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), text); err != nil || diff != "" {
		t.Errorf("%s is not current; if the change is meant, run the test with TESTVET_UPDATE=1 (%v)\n%s", path, err, diff)
	}
}
