package snapshot

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/snapshot"
	"github.com/testvet/testvet/internal/analysis/snapshot/snapfile"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/workspace"
)

//go:embed obsolete.md
var obsoletePage string

var obsolete = &rule.Rule{
	ID:         "snapshot/obsolete",
	Summary:    "Stored snapshot belongs to no test",
	Page:       obsoletePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.JS, model.PHP, model.Snapshots},
	Check:      checkObsolete,
}

func checkObsolete(pass *rule.Pass) {
	if pass.File.Lang == model.Snapshots {
		checkOrphan(pass)
		return
	}
	for _, stored := range rule.Shared(pass, snapshot.Of).Stored {
		if !stored.Obsolete {
			continue
		}
		cause := "no test in `" + path.Base(pass.File.Path()) + "` has that name"
		if stored.Test != nil {
			cause = "its test no longer takes it"
		}
		found := pass.ReportIn(stored.File, stored.Span, "snapshot %q is never compared: %s", stored.Name, cause)
		found.Help = "delete it, or run the tests with the runner's flag for updating snapshots"
	}
}

func checkOrphan(pass *rule.Pass) {
	file, files := pass.File.Source, pass.File.Outside
	owner, layout, ok := snapfile.Owner(file.Path)
	if !ok || files.IsFile(owner) {
		return
	}
	span := file.Line(1)
	if layout == snapfile.Jest {
		// A file without entries is one that a test names itself, as with toMatchFileSnapshot.
		entries, _ := snapfile.Parse(file.Text)
		if len(entries) == 0 || placesSnapshotsItself(files, path.Dir(owner)) {
			return
		}
		span = entries[0].Span
	} else if layout == snapfile.Spatie && !slices.ContainsFunc(files.List(path.Dir(owner)), isPHPTest) {
		return // one folder for the snapshots of tests elsewhere
	}
	found := pass.Reportf(span, "this file of snapshots is never compared: its test file, `%s`, is gone", path.Base(owner))
	found.Help = "delete the file, or move it along with its test"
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
