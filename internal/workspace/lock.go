package workspace

import (
	"cmp"
	"path"
	"strings"
)

// lockedVersions gives the version that a package got for a dependency. dir is relative to the lock file.
type lockedVersions func(dir, name, wanted string) string

type lockFormat struct {
	name, manager string
	parse         func(text string) (lockedVersions, error) // nil for a binary file
}

var lockFormats = [...]lockFormat{
	{"pnpm-lock.yaml", "pnpm", parsePnpmLock},
	{"yarn.lock", "yarn", parseYarnLock},
	{"package-lock.json", "npm", parseNpmLock},
	{"npm-shrinkwrap.json", "npm", parseNpmLock},
	{"bun.lock", "bun", parseBunLock},
	{"bun.lockb", "bun", nil},
}

func (v *View) lock(folder string) (string, lockFormat) {
	for _, at := range Upwards(folder) {
		for _, format := range lockFormats {
			if file := path.Join(at, format.name); v.IsFile(file) {
				return file, format
			}
		}
	}
	return "", lockFormat{}
}

// LockFile returns the nearest lock file of npm packages, or "".
func (v *View) LockFile(folder string) string {
	file, _ := v.lock(folder)
	return file
}

// PackageManager names what installs a folder's npm packages: npm, pnpm, yarn or bun.
func (v *View) PackageManager(folder string) string {
	_, format := v.lock(folder)
	manager := format.manager
	for _, at := range Upwards(folder) {
		named, _, _ := strings.Cut(text(v.ManifestIn(at).Fields["packageManager"]), "@")
		if manager == "" && (named == "npm" || named == "pnpm" || named == "yarn" || named == "bun") {
			manager = named
		}
	}
	return cmp.Or(manager, "npm")
}

// Installer returns the command that adds a development dependency to a folder's package.
func (v *View) Installer(folder string) string {
	if manager := v.PackageManager(folder); manager != "npm" {
		return manager + " add -D"
	}
	return "npm install -D"
}

type lockKey string

// Locked returns the version of an npm package in the nearest lock file, or "" if none tells.
func (v *View) Locked(folder, name string) string {
	owner := v.dependent(folder, name)
	file, format := v.lock(owner.Folder)
	if format.parse == nil {
		return ""
	}
	versions := Share(v, lockKey(file), func(v *View) lockedVersions {
		versions, err := format.parse(strings.ReplaceAll(v.Text(file), "\r\n", "\n"))
		if err != nil {
			v.Problem(file, "it is not a valid lock file, so versions are unknown; resolve any merge conflict, or install again")
		}
		return versions
	})
	if versions == nil {
		return ""
	}
	return versions(path.Clean(strings.TrimPrefix(owner.Folder+"/", path.Dir(file)+"/")), name, owner.ranges[name])
}
