package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// MaxCodeSize is the limit for a file that is parsed as code: memory grows to 80 times its size.
const MaxCodeSize = 2 << 20

// MaxDataSize is the limit for a file that is only scanned, as stored snapshots are.
const MaxDataSize = 64 << 20

// Read loads and decodes the file at osPath, and names it path. Like ReadBytes and Decode,
// it leaves it to the caller to name the file in an error.
func Read(osPath, path string, limit int64) (*File, error) {
	saved, err := ReadBytes(osPath, limit)
	if err != nil {
		return nil, err
	}
	return Decode(path, saved)
}

// ReadBytes loads a regular file of at most limit bytes. A missing file gives fs.ErrNotExist.
func ReadBytes(osPath string, limit int64) ([]byte, error) {
	info, err := os.Stat(osPath) // before opening, which blocks on a named pipe
	switch {
	case err != nil:
		return nil, unreadable(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file; name a file instead")
	case info.Size() > limit:
		return nil, CheckSize(info.Size(), limit)
	}
	file, err := os.Open(osPath)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	saved := make([]byte, info.Size())
	read, err := io.ReadFull(file, saved)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return nil, unreadable(err)
	}
	return saved[:read], nil
}

// CheckSize returns an error for a size over the limit.
func CheckSize(size, limit int64) error {
	if size <= limit {
		return nil
	}
	return fmt.Errorf("it is too large (%.1f MB, the limit is %.0f MB); split it or exclude it", float64(size)/(1<<20), float64(limit)/(1<<20))
}

// ReadHead returns the text of a file's first bytes, or "" if they cannot be read or are not text.
func ReadHead(osPath string, size int) string {
	file, err := os.OpenFile(osPath, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or a named pipe would block
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, size)
	read, _ := file.ReadAt(head, 0)
	text, err := Decode("", head[:read])
	if errors.Is(err, errBadUTF16) && read == size {
		text, err = Decode("", head[:read-2]) // cut inside a surrogate pair
	}
	if err != nil {
		return ""
	}
	return text.Text
}

func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("it cannot be read (%w); check the path and its permissions", err)
}
