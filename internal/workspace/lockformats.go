package workspace

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"
)

func parseNpmLock(text string) (lockedVersions, error) {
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

func parsePnpmLock(text string) (lockedVersions, error) {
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
func parseYarnLock(text string) (lockedVersions, error) {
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

func parseBunLock(content string) (lockedVersions, error) {
	var lock struct {
		Workspaces map[string]struct{ Name string }
		Packages   map[string][]any // "name@version" comes first
	}
	if err := decodeJSON(content, &lock); err != nil {
		return nil, err
	}
	return func(dir, name, _ string) string {
		entry := Strings([]any{lock.Packages[lock.Workspaces[dir].Name+"/"+name], lock.Packages[name], ""})[0]
		return entry[strings.LastIndex(entry, "@")+1:]
	}, nil
}
