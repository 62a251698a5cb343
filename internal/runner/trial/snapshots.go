package trial

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// snapshotGuard knows the snapshots that there were before a run.
type snapshotGuard struct {
	folder string
	known  map[string]bool
}

func guardSnapshots(folder string) snapshotGuard {
	guard := snapshotGuard{folder, map[string]bool{}}
	for _, entry := range guard.entries() {
		guard.known[entry] = true
	}
	return guard
}

func (g snapshotGuard) entries() (found []string) {
	_ = filepath.WalkDir(g.folder, func(file string, entry fs.DirEntry, err error) error { // a folder that is not there has none
		if err == nil && (entry.IsDir() || filepath.Ext(file) == ".snap") {
			found = append(found, file)
		}
		return nil
	})
	return found
}

// undo removes the snapshots that the run made, and returns their names.
func (g snapshotGuard) undo() (written []string) {
	for _, entry := range slices.Backward(g.entries()) {
		if !g.known[entry] && os.Remove(entry) == nil && filepath.Ext(entry) == ".snap" {
			written = append(written, filepath.Base(entry))
		}
	}
	return written
}
