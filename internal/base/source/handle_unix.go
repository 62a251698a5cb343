//go:build unix

package source

import (
	"errors"
	"syscall"
)

// handle is an open file. An os.File costs twice the system calls, and a warm run does little
// else but open files.
type handle int

// open does not wait for the writer of a named pipe.
func open(osPath string) (handle, error) {
	fd, err := uninterrupted(func() (int, error) {
		return syscall.Open(osPath, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY|syscall.O_CLOEXEC, 0)
	})
	return handle(fd), err
}

func (h handle) stat() (size int64, regular bool, err error) {
	var info syscall.Stat_t
	_, err = uninterrupted(func() (int, error) { return 0, syscall.Fstat(int(h), &info) })
	return info.Size, info.Mode&syscall.S_IFMT == syscall.S_IFREG, err
}

// readAt returns 0 and no error at the end of the file.
func (h handle) readAt(into []byte, offset int64) (int, error) {
	read, err := uninterrupted(func() (int, error) { return syscall.Pread(int(h), into, offset) })
	return max(read, 0), err
}

func (h handle) close() { _ = syscall.Close(int(h)) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if result, err := call(); err == nil || !errors.Is(err, syscall.EINTR) {
			return result, err
		}
	}
}
