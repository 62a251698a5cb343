package cache

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/finding"
)

const (
	extension     = ".testvet-cache"
	maxFolderSize = 256 << 20
	maxAge        = 30 * 24 * time.Hour
)

// Folder returns $TESTVET_CACHE, or else a folder in the user's cache, or "" if there is none.
func Folder() string {
	if folder := os.Getenv("TESTVET_CACHE"); folder != "" {
		return folder
	}
	if folder, err := os.UserCacheDir(); err == nil {
		return filepath.Join(folder, "testvet")
	}
	return ""
}

func fileFor(folder string, key []string) string {
	return filepath.Join(folder, finding.Fingerprint(append([]string{binaryID()}, key...)...)+extension)
}

// binaryID differs between any two builds, and is equal for copies of one. Hashing the whole
// binary would cost more than a warm run; its head holds the linker's hash of the whole.
func binaryID() string {
	hash := sha256.New()
	if info, ok := debug.ReadBuildInfo(); ok {
		fmt.Fprintln(hash, info.Main.Version, info.GoVersion)
	}
	path, _ := os.Executable()
	file, err := os.Open(path)
	if err != nil {
		return time.Now().String() // an unknown binary shares results with none
	}
	defer file.Close()
	_, _ = io.CopyN(hash, file, 64<<10)
	size, _ := file.Seek(0, io.SeekEnd)
	return fmt.Sprintf("%x %d", hash.Sum(nil), size)
}

func store(file string, produce func(io.Writer) error) error {
	err := atomicfile.Stream(file, produce)
	trim(filepath.Dir(file), maxFolderSize, time.Now())
	return err
}

// markUsed keeps a file that is only read from being trimmed.
func markUsed(file string) {
	now := time.Now()
	_ = os.Chtimes(file, now, now)
}

// trim deletes the least recently used caches past a size, old ones, and what killed runs left.
// It touches no other file, since users choose the folder.
func trim(folder string, maxSize int64, now time.Time) {
	atomicfile.RemoveLeftovers(folder, now)
	entries, _ := os.ReadDir(folder)
	var caches []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), extension) {
			caches = append(caches, info)
		}
	}
	slices.SortFunc(caches, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, info := range caches {
		if size+info.Size() > maxSize || now.Sub(info.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(folder, info.Name()))
		} else {
			size += info.Size()
		}
	}
}
