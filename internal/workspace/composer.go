package workspace

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

// Composer is a composer.json. One that is missing or cannot be read is empty. Its paths are from the root.
type Composer struct {
	File, Name string
	Namespaces []Namespace // those of the tests first
	TestFiles  []string    // loaded before any test

	ranges map[string]string
}

// Namespace is a PSR-4 mapping.
type Namespace struct {
	Prefix, Folder string
	ForTests       bool
}

// FileOf returns where a class would be, or "".
func (n Namespace) FileOf(class string) string {
	rest, ok := strings.CutPrefix(class, n.Prefix)
	if !ok {
		return ""
	}
	return path.Join(n.Folder, strings.ReplaceAll(rest, `\`, "/")+".php")
}

// Needs reports whether the package requires another, if only for development.
func (c *Composer) Needs(name string) bool { return c.ranges[name] != "" }

type (
	composerKey     string
	composerLockKey string
)

// Composers returns the packages that hold a folder, the nearest first.
func (v *View) Composers(folder string) (packages []*Composer) {
	for _, at := range Upwards(folder) {
		if file := path.Join(at, "composer.json"); v.IsFile(file) {
			packages = append(packages, v.Composer(file))
		}
	}
	return packages
}

// Composer reads a composer.json. The caller must not change it.
func (v *View) Composer(file string) *Composer {
	return Share(v, composerKey(file), func(v *View) *Composer {
		var fields any
		src, err := v.Read(file)
		if err == nil {
			err = json.Unmarshal([]byte(src.Text), &fields)
		}
		if err != nil && v.IsFile(file) {
			v.Problem(file, "it could not be read ("+err.Error()+"), so test helpers may be missed; check it with `composer validate`")
		}
		c := &Composer{File: file, Name: text(Dig(fields, "name")), ranges: table(Dig(fields, "require"))}
		maps.Copy(c.ranges, table(Dig(fields, "require-dev")))
		for _, section := range []string{"autoload-dev", "autoload"} {
			folders, _ := Dig(fields, section, "psr-4").(map[string]any)
			for _, prefix := range slices.Sorted(maps.Keys(folders)) {
				for _, folder := range Strings(folders[prefix]) {
					c.Namespaces = append(c.Namespaces, Namespace{prefix, path.Join(path.Dir(file), folder), section == "autoload-dev"})
				}
			}
		}
		for _, name := range Strings(Dig(fields, "autoload-dev", "files")) {
			c.TestFiles = append(c.TestFiles, path.Join(path.Dir(file), name))
		}
		return c
	})
}

// ComposerVersion returns the version of a Composer package that a folder's code gets: as locked, which
// includes what other packages bring, or else the lowest in its range. It is "" if neither tells.
func (v *View) ComposerVersion(folder, name string) (version string) {
	for _, c := range v.Composers(folder) {
		file := path.Join(path.Dir(c.File), "composer.lock")
		locked := Share(v, composerLockKey(file), func(v *View) map[string]string {
			var lock struct {
				Packages []struct{ Name, Version string }
				Dev      []struct{ Name, Version string } `json:"packages-dev"`
			}
			_ = json.Unmarshal([]byte(v.Text(file)), &lock) // without it, the range decides
			versions := map[string]string{}
			for _, p := range slices.Concat(lock.Packages, lock.Dev) {
				versions[p.Name] = p.Version
			}
			return versions
		})
		version = cmp.Or(version, lowest(locked[name]), lowest(c.ranges[name]))
	}
	return version
}
