package workspace

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/testvet/testvet/internal/base/lazy"
)

// Manifest is a package.json. One that is missing or cannot be read is empty, but for its Fault.
type Manifest struct {
	File, Folder  string
	Name, Version string
	Scripts       map[string]string
	// These have the version ranges of what an install brings.
	Dependencies, DevDependencies map[string]string
	Fields                        map[string]any // all of it
	Fault                         error          // fs.ErrNotExist if there is no file

	ranges map[string]string // with peer and optional dependencies
}

type manifestKey string

// Manifest reads a package.json. The caller must not change it.
func (v *View) Manifest(file string) *Manifest {
	return Share(v, manifestKey(file), func(v *View) *Manifest {
		fields, err := v.object(file)
		return manifestOf(file, fields, err)
	})
}

// DecodeManifest reads the text of a package.json that may not be on disk.
func DecodeManifest(file, content string) *Manifest {
	var fields map[string]any
	err := decodeJSON(content, &fields)
	return manifestOf(file, fields, err)
}

func manifestOf(file string, fields map[string]any, fault error) *Manifest {
	m := &Manifest{
		File: file, Folder: path.Dir(file), Name: text(fields["name"]), Version: text(fields["version"]), Scripts: table(fields["scripts"]),
		Dependencies: table(fields["dependencies"]), DevDependencies: table(fields["devDependencies"]), Fields: fields, Fault: fault,
		ranges: table(fields["optionalDependencies"]),
	}
	for _, kind := range []map[string]string{table(fields["peerDependencies"]), m.Dependencies, m.DevDependencies} {
		maps.Copy(m.ranges, kind)
	}
	return m
}

// ManifestIn reads the package.json of a folder.
func (v *View) ManifestIn(folder string) *Manifest {
	return v.Manifest(path.Join(folder, "package.json"))
}

// Needs reports whether installing the package brings another.
func (m *Manifest) Needs(name string) bool { return m.Dependencies[name]+m.DevDependencies[name] != "" }

// Needed returns its dependencies of any kind, sorted.
func (m *Manifest) Needed() []string { return slices.Sorted(maps.Keys(m.ranges)) }

// Declares returns the first of some packages that is a dependency of any kind, or "".
func (m *Manifest) Declares(names ...string) string {
	for _, name := range names {
		if _, ok := m.ranges[name]; ok {
			return name
		}
	}
	return ""
}

// Program returns the file that one of the package's commands runs, or "".
func (m *Manifest) Program(name string) string {
	if file := cmp.Or(text(m.Fields["bin"]), text(Dig(m.Fields, "bin", name))); file != "" {
		return path.Join(m.Folder, file)
	}
	return ""
}

// Dependency returns the version range under which a folder's package, or one around it, depends on an npm package.
func (v *View) Dependency(folder, name string) (versions string, found bool) {
	versions, found = v.dependent(folder, name).ranges[name]
	return versions, found
}

// dependent returns the nearest manifest that lists a dependency, or else the folder's own.
func (v *View) dependent(folder, name string) *Manifest {
	for _, at := range Upwards(folder) {
		if m := v.ManifestIn(at); m.Declares(name) != "" {
			return m
		}
	}
	return v.ManifestIn(folder)
}

// Installed returns the manifest of the copy of an npm package that a folder's code would load.
func (v *View) Installed(folder, name string) *Manifest {
	return v.Manifest(v.Upward(folder, "node_modules/"+name+"/package.json"))
}

// Version returns the version of an npm package that a folder's package depends on: as installed, or else
// as locked, or else the lowest in its range. It is "" if none of these tells.
func (v *View) Version(folder, name string) string {
	versions, found := v.Dependency(folder, name)
	if !found {
		return ""
	}
	if installed := v.Installed(folder, name).Version; installed != "" {
		return installed
	}
	return cmp.Or(v.Locked(folder, name), lowest(versions))
}

var firstVersion = lazy.Regexp(`^[\^~>=v ]*(\d+(?:\.\d+){0,2})`)

// lowest returns the version with which a range starts, in three parts.
func lowest(versions string) string {
	match := firstVersion().FindStringSubmatch(versions)
	if match == nil {
		return ""
	}
	return match[1] + strings.Repeat(".0", 2-strings.Count(match[1], "."))
}

// AtLeast reports whether a version is known and no lower than another, such as "14" or "1.45".
func AtLeast(version, wanted string) bool {
	release, _, _ := strings.Cut(version, "-")
	return semver.Compare("v"+release, "v"+wanted) >= 0
}
