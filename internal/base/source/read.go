package source

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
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
	return decodeOwned(path, saved)
}

// ReadBytes loads a regular file of at most limit bytes. A missing file gives fs.ErrNotExist.
func ReadBytes(osPath string, limit int64) ([]byte, error) {
	file, err := open(osPath)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.close()
	size, regular, err := file.stat()
	switch {
	case err != nil:
		return nil, unreadable(err)
	case !regular:
		return nil, errors.New("it is not a regular file; name a file instead")
	case size > limit:
		return nil, CheckSize(size, limit)
	}
	saved := make([]byte, size)
	for filled := 0; filled < len(saved); {
		read, err := file.readAt(saved[filled:], int64(filled))
		if err != nil {
			return nil, unreadable(err)
		}
		if filled += read; read == 0 {
			saved = saved[:filled] // it shrank meanwhile
		}
	}
	return saved, nil
}

// CheckSize returns an error for a size over the limit.
func CheckSize(size, limit int64) error {
	if size <= limit {
		return nil
	}
	return fmt.Errorf("it is too large (%.1f MB, the limit is %.0f MB); split it or exclude it", float64(size)/(1<<20), float64(limit)/(1<<20))
}

// HeadSize is how much of a file HeadMatches reads.
const HeadSize = 4096

var headBuffers = sync.Pool{New: func() any { return new([HeadSize]byte) }}

// HeadMatches tests the text of a file's first bytes, which matches must not keep. It is false
// if they cannot be read or are not text.
func HeadMatches(osPath string, matches func(head string) bool) bool {
	file, err := open(osPath)
	if err != nil {
		return false
	}
	defer file.close()
	head := headBuffers.Get().(*[HeadSize]byte)
	defer headBuffers.Put(head)
	read, _ := file.readAt(head[:], 0)
	text, err := decodeOwned("", head[:read])
	if errors.Is(err, errBadUTF16) && read == HeadSize {
		text, err = decodeOwned("", head[:read-2]) // cut inside a surrogate pair
	}
	return err == nil && matches(text.Text)
}

func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("it cannot be read (%w); check the path and its permissions", err)
}
