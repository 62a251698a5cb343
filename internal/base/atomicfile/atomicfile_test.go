package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "folder", "a.json")
	if err := Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := Stream(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return errors.New("disk full")
	})
	if err == nil || !strings.Contains(err.Error(), path+": disk full") {
		t.Errorf("got %v, want the path and the cause", err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 || content(t, path) != "old" {
		t.Errorf("left %v, holding %q", entries, content(t, path))
	}
}

func TestWriteKeepsModeAndLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes and links")
	}
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target"), filepath.Join(folder, "link")
	if err := errors.Join(os.WriteFile(target, []byte("a longer text"), 0o700), os.Symlink(target, link), Write(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(target); content(t, target) != "new" || info.Mode().Perm() != 0o700 {
		t.Errorf("got %q with mode %v", content(t, target), info.Mode())
	}
}
