//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWriteKeepsTheOwner(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can give a file away")
	}
	path := filepath.Join(t.TempDir(), "a")
	if err := errors.Join(Write(path, nil), os.Chown(path, 1234, 5678), Write(path, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(path)
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 1234 || owner.Gid != 5678 {
		t.Errorf("the owner is %d:%d", owner.Uid, owner.Gid)
	}
}

func TestARedirectedStreamKeepsWhatItHolds(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	fmt.Fprint(log, "earlier ")
	if err := Write(fmt.Sprint("/dev/fd/", log.Fd()), []byte("later")); err != nil || content(t, log.Name()) != "earlier later" {
		t.Errorf("got %q, %v", content(t, log.Name()), err)
	}
}
