//go:build !unix

package source

import (
	"errors"
	"io"
	"os"
)

// handle is an open file.
type handle struct{ file *os.File }

func open(osPath string) (handle, error) {
	file, err := os.Open(osPath)
	return handle{file}, err
}

func (h handle) stat() (size int64, regular bool, err error) {
	info, err := h.file.Stat()
	if err != nil {
		return 0, false, err
	}
	return info.Size(), info.Mode().IsRegular(), nil
}

// readAt returns 0 and no error at the end of the file.
func (h handle) readAt(into []byte, offset int64) (int, error) {
	read, err := h.file.ReadAt(into, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return read, err
}

func (h handle) close() { _ = h.file.Close() }
