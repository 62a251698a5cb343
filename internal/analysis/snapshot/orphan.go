package snapshot

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/snapshot/snapfile"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/workspace"
)

// LostOwner returns the test file that a file of snapshots belongs to if that is gone, or "", and the place to point at.
func LostOwner(file *source.File, files *workspace.View) (owner string, span source.Span) {
	owner, layout, ok := snapfile.Owner(file.Path)
	switch {
	case !ok || files.IsFile(owner):
		return "", span
	case layout == snapfile.Jest:
		// A file without entries is one that a test names itself, as with toMatchFileSnapshot.
		entries, _ := snapfile.Parse(file.Text)
		if len(entries) == 0 || placesSnapshotsItself(files, path.Dir(owner)) {
			return "", span
		}
		return owner, entries[0].Span
	case layout == snapfile.Spatie && !slices.ContainsFunc(files.List(path.Dir(owner)), isPHPTest):
		return "", span // one folder for the snapshots of tests elsewhere
	}
	return owner, file.Line(1)
}

func isPHPTest(entry workspace.Entry) bool { return strings.HasSuffix(entry.Name, "Test.php") }

// placesSnapshotsItself reports whether a configuration above a folder maps tests to other paths.
func placesSnapshotsItself(files *workspace.View, folder string) bool {
	for _, above := range workspace.Upwards(folder) {
		for _, entry := range files.List(above) {
			if name := entry.Name; entry.Folder || name != "package.json" && !strings.HasPrefix(name, "jest.") && !strings.HasPrefix(name, "vite") {
				continue
			}
			config, err := files.Read(path.Join(above, entry.Name))
			if err == nil && (strings.Contains(config.Text, "snapshotResolver") || strings.Contains(config.Text, "resolveSnapshotPath")) {
				return true
			}
		}
	}
	return false
}
