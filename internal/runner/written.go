package runner

import (
	"os"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// Before is the files that were there before a run: an old report must not pass for a new one.
type Before map[string]time.Time

// Note looks at the files that some globs match now.
func Note(globs ...string) Before {
	times := Before{}
	for _, glob := range globs {
		for _, file := range expand(glob) {
			if info, err := os.Stat(file); err == nil {
				times[file] = info.ModTime()
			}
		}
	}
	return times
}

// Written returns the files of a glob that have got new content since.
func (b Before) Written(glob string) []string {
	return slices.DeleteFunc(expand(glob), func(file string) bool {
		info, err := os.Stat(file)
		return err != nil || info.Size() == 0 || info.ModTime().Equal(b[file])
	})
}

// expand returns the file of that name, or else those that fit it as a glob.
func expand(glob string) []string {
	if _, err := os.Stat(glob); err == nil {
		return []string{glob}
	}
	files, _ := doublestar.FilepathGlob(glob, doublestar.WithFilesOnly())
	return files
}
