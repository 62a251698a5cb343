package stack

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"
)

// lockFile gives the version that a package got for a dependency. dir is relative to the lock file.
type lockFile func(dir, name, wanted string) string

type lockFormat struct {
	name, install string
	parse         func(text string) (lockFile, error)
}

var lockFormats = [...]lockFormat{
	{"pnpm-lock.yaml", "pnpm add -D", parsePnpmLock},
	{"yarn.lock", "yarn add -D", parseYarnLock},
	{"package-lock.json", "npm install -D", parseNpmLock},
	{"npm-shrinkwrap.json", "npm install -D", parseNpmLock},
}

// Version returns the version of a dependency in the nearest lock file, or "" if none tells.
func (p *Package) Version(name string) string {
	owner, _ := p.Sees(name)
	owner = cmp.Or(owner, p)
	dir, format := owner.lock()
	if format == nil {
		return ""
	}
	r, file := p.repository, path.Join(dir, format.name)
	lock, tried := r.locks[file]
	if !tried {
		if text, ok := r.Read(file); ok {
			var err error
			if lock, err = format.parse(strings.ReplaceAll(text, "\r\n", "\n")); err != nil {
				r.notice(file, "it is not a valid lock file, so versions are unknown; resolve any merge conflict, or install again")
			}
		}
		r.locks[file] = lock
	}
	if lock == nil {
		return ""
	}
	relative := "."
	if owner.Dir != dir {
		relative = strings.TrimPrefix(owner.Dir, dir+"/")
	}
	return lock(relative, name, owner.dependencies[name])
}

// lockLacks reports whether there is a lock file, and it never mentions a package.
func (p *Package) lockLacks(name string) bool {
	dir, format := p.lock()
	if format == nil {
		return false
	}
	text, ok := p.repository.Read(path.Join(dir, format.name))
	return ok && !strings.Contains(text, name)
}

// Installer returns the command that adds a development dependency to the package.
func (p *Package) Installer() string {
	if _, format := p.lock(); format != nil {
		return format.install
	}
	return "npm install -D"
}

func (p *Package) lock() (dir string, format *lockFormat) {
	for ; p != nil; p = p.Parent {
		for i := range lockFormats {
			if p.repository.Has(path.Join(p.Dir, lockFormats[i].name)) {
				return p.Dir, &lockFormats[i]
			}
		}
	}
	return "", nil
}

func parseNpmLock(text string) (lockFile, error) {
	var lock struct {
		Packages, Dependencies map[string]struct{ Version string }
	}
	if err := json.Unmarshal([]byte(text), &lock); err != nil {
		return nil, err
	}
	return func(dir, name, _ string) string {
		for ; ; dir = path.Dir(dir) {
			if version := lock.Packages[path.Join(dir, "node_modules", name)].Version; version != "" || dir == "." {
				return cmp.Or(version, lock.Dependencies[name].Version)
			}
		}
	}, nil
}

type pnpmImporter struct {
	Dependencies    map[string]any `yaml:"dependencies"`
	DevDependencies map[string]any `yaml:"devDependencies"`
}

func parsePnpmLock(text string) (lockFile, error) {
	if at := strings.LastIndex(text, "\n---\n"); at >= 0 {
		text = text[at+1:] // an earlier document locks pnpm itself
	}
	text, _, _ = strings.Cut(text, "\npackages:") // the bulk of the file
	var lock struct {
		Only      pnpmImporter            `yaml:",inline"`
		Importers map[string]pnpmImporter `yaml:"importers"`
	}
	if err := yaml.Unmarshal([]byte(text), &lock); err != nil {
		return nil, err
	}
	return func(dir, name, _ string) string {
		importer, ok := lock.Importers[dir]
		if !ok {
			importer = lock.Only
		}
		entry := importer.DevDependencies[name]
		if entry == nil {
			entry = importer.Dependencies[name]
		}
		if fields, ok := entry.(map[string]any); ok {
			entry = fields["version"]
		}
		version, _ := entry.(string)
		if peers := strings.IndexAny(version, "(_"); peers >= 0 {
			version = version[:peers]
		}
		return version
	}, nil
}

// parseYarnLock reads both Yarn 1's own format and the YAML of later versions.
func parseYarnLock(text string) (lockFile, error) {
	versions, byName := map[string]string{}, map[string]string{}
	var requests string
	for line := range strings.Lines(text) {
		rest, isVersion := strings.CutPrefix(line, "  version")
		if !strings.HasPrefix(line, " ") {
			requests = strings.TrimRight(line, ":\n")
		} else if isVersion && strings.IndexAny(rest, ": ") == 0 {
			version := strings.Trim(rest, ": \"\n")
			for request := range strings.SplitSeq(requests, ", ") {
				request = strings.Replace(strings.Trim(request, `"`), "@npm:", "@", 1)
				versions[request] = version
				name := request[:max(strings.LastIndex(request, "@"), 0)]
				if earlier, seen := byName[name]; seen && earlier != version {
					byName[name] = "" // only the range can tell which
				} else {
					byName[name] = version
				}
			}
		}
	}
	return func(_, name, wanted string) string { return cmp.Or(versions[name+"@"+wanted], byName[name]) }, nil
}
