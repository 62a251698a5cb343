package fix

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/source"
)

var (
	errOutside  = errors.New("it lies outside the project; run testvet in the project that holds it")
	errChanged  = errors.New("it changed while it was being analysed; run again")
	errReadOnly = errors.New("it is read-only; make it writable and run again")
)

// ErrWrite marks a failure of the disk, where Save's other errors are refusals.
var ErrWrite = errors.New("it is unchanged")

// Save replaces the file under the project's root folder, keeping its encoding and mode.
func (r Result) Save(root string) error {
	if !r.Changed() {
		return nil
	}
	path, err := resolveInside(root, r.Before.Path)
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o222 == 0 {
		return errReadOnly
	}
	fixed, analysed := r.Before.Encoding.Encode(r.After.Text), r.Before.Encoding.Encode(r.Before.Text)
	saved, err := source.ReadBytes(path, int64(max(len(analysed), len(fixed))))
	switch {
	case err == nil && bytes.Equal(saved, fixed):
		return nil // another run, or a link to the same file, got there first
	case err != nil || !bytes.Equal(saved, analysed):
		return errChanged
	}
	if err := atomicfile.Write(path, fixed); err != nil {
		return fmt.Errorf("%w: %w", ErrWrite, err)
	}
	return nil
}

// resolveInside follows symbolic links, in the folders too, and refuses a path that they lead out of root.
func resolveInside(root, relative string) (string, error) {
	root, err := filepath.Abs(root)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return "", fmt.Errorf("the project's folder cannot be read (%w); check its permissions", err)
	}
	path, err := filepath.EvalSymlinks(filepath.Join(root, filepath.FromSlash(relative)))
	if err != nil {
		return "", errChanged
	}
	if inside, err := filepath.Rel(root, path); err != nil || !filepath.IsLocal(inside) {
		return "", errOutside
	}
	return path, nil
}
