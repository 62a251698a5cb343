package modules

import (
	"path"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/workspace"
)

// Installed returns what a package in node_modules exports under a name, or nil, and whether the package is there.
func (l *Loader) Installed(from, specifier, name string) (export *model.Value, found bool) {
	packageName, subpath := splitPackage(specifier)
	for _, folder := range workspace.Upwards(path.Dir(from)) {
		root := path.Join(folder, "node_modules", packageName)
		if !l.Files.IsFolder(root) {
			continue
		}
		var targets []string
		if manifest := l.Files.ManifestIn(root); manifest != nil {
			targets = entryTargets(manifest, subpath)
		}
		for _, target := range append(targets, subpath) {
			if file := probe(l.Files, path.Join(root, target)); file != "" {
				export, _ = l.export(file, name)
				return export, true
			}
		}
		return nil, true
	}
	return nil, false
}
