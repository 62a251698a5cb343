// Package atomicfile replaces files so that a crash or a full disk leaves the old content whole.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const temporaryPrefix, temporarySuffix = ".testvet-", ".tmp"

// isTemporary recognises the name of a file that is being written, or that a killed process left.
func isTemporary(name string) bool {
	return strings.HasPrefix(name, temporaryPrefix) && strings.HasSuffix(name, temporarySuffix)
}

// RemoveLeftovers removes a folder's unfinished files of processes that were killed long before now.
func RemoveLeftovers(folder string, now time.Time) {
	entries, _ := os.ReadDir(folder) // what cannot be listed stays
	for _, entry := range entries {
		if !isTemporary(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // another process may be ahead of us
		}
	}
}

// Write replaces the file at path with data.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream replaces the file at path with what produce writes. It creates missing folders, keeps
// the file's mode and owner, and follows a symbolic link instead of replacing it.
func Stream(path string, produce func(io.Writer) error) error {
	if err := replace(path, produce); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // its path is the temporary file's
		}
		return fmt.Errorf("cannot write %s: %w; check the folder, its permissions and its free space", path, err)
	}
	return nil
}

func replace(path string, produce func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() || isStream(path) {
		return writeInPlace(path, produce)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), temporaryPrefix+rand.Text()[:10]+temporarySuffix)
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	defer file.Close()
	if exists {
		keepOwner(file, old)
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := writeBuffered(file, produce); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// isStream knows the names of open streams, which look like the log file that they were redirected to.
func isStream(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/")
}

// writeInPlace serves streams, devices and pipes, which a rename would destroy.
func writeInPlace(path string, produce func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return writeBuffered(file, produce)
}

func writeBuffered(file *os.File, produce func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err := produce(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
