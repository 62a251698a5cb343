package modules

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/workspace/outside"
)

// Manifest is a package.json.
type Manifest struct {
	Folder string
	Fields map[string]any
}

type manifestKey string

// ManifestIn returns the package.json of a folder, or nil.
func ManifestIn(files *outside.View, folder string) *Manifest {
	return outside.Share(files, manifestKey(folder), func(files *outside.View) *Manifest {
		if fields := ReadJSON(files, path.Join(folder, "package.json")); fields != nil {
			return &Manifest{folder, fields}
		}
		return nil
	})
}

// ReadJSON reads an object, with the comments and trailing commas that tsconfig.json allows.
// It returns nil for a missing file, and notes a problem for a bad one.
func ReadJSON(files *outside.View, file string) map[string]any {
	src, err := files.Read(file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(src.Text) == "" {
		return nil
	}
	if err == nil && strings.HasPrefix(strings.TrimSpace(src.Text), "[") {
		return nil // a list, as in vitest.workspace.json
	}
	var object map[string]any
	if err == nil && json.Unmarshal([]byte(src.Text), &object) != nil {
		var standard []byte
		if standard, err = hujson.Standardize([]byte(src.Text + "\n")); err == nil {
			err = json.Unmarshal(standard, &object)
		}
	}
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "hujson: ")
		files.Problem(file, "it is not a JSON object ("+cause+"), so its settings were not used; fix it")
		return nil
	}
	return object
}

// Dependency returns the version range under which a folder's package, or one around it, depends on another.
func Dependency(files *outside.View, folder, name string) (versions string, found bool) {
	for _, at := range outside.Upwards(folder) {
		if versions, found = ManifestIn(files, at).Dependency(name); found {
			break
		}
	}
	return versions, found
}

// Dependency returns the version range of a dependency of any kind. m may be nil.
func (m *Manifest) Dependency(name string) (versions string, found bool) {
	if m == nil {
		return "", false
	}
	for _, kind := range []string{"devDependencies", "dependencies", "peerDependencies", "optionalDependencies"} {
		all, _ := m.Fields[kind].(map[string]any)
		if versions, found = all[name].(string); found {
			break
		}
	}
	return versions, found
}

// Strings returns the strings in a JSON value that is one string or a list.
func Strings(value any) []string {
	var all []string
	switch value := value.(type) {
	case string:
		all = append(all, value)
	case []any:
		for _, item := range value {
			all = append(all, Strings(item)...)
		}
	}
	return all
}

type workspaceKey string

// workspace returns the packages of the monorepo whose root is a folder, by name.
func workspace(files *outside.View, root string) map[string]*Manifest {
	return outside.Share(files, workspaceKey(root), func(files *outside.View) map[string]*Manifest {
		packages := map[string]*Manifest{}
		for _, pattern := range workspacePatterns(files, root) {
			for _, folder := range expand(files, root, strings.Split(path.Clean(pattern), "/"), 0) {
				if manifest := ManifestIn(files, folder); manifest != nil {
					if name, _ := manifest.Fields["name"].(string); packages[name] == nil {
						packages[name] = manifest
					}
				}
			}
		}
		return packages
	})
}

func workspacePatterns(files *outside.View, root string) []string {
	var patterns []string
	if manifest := ManifestIn(files, root); manifest != nil {
		listed := manifest.Fields["workspaces"]
		if yarn, ok := listed.(map[string]any); ok {
			listed = yarn["packages"]
		}
		patterns = Strings(listed)
	}
	if pnpm, err := files.Read(path.Join(root, "pnpm-workspace.yaml")); err == nil {
		var settings struct{ Packages []string }
		if yaml.Unmarshal([]byte(pnpm.Text), &settings) != nil {
			files.Problem(pnpm.Path, "it is not valid YAML, so imports of its packages were not followed; fix it")
		}
		patterns = append(patterns, settings.Packages...)
	}
	return append(patterns, Strings(ReadJSON(files, path.Join(root, "lerna.json"))["packages"])...)
}

// expand returns the folders that the segments of a glob match.
func expand(files *outside.View, folder string, segments []string, depth int) []string {
	const maxDepth = 6
	if len(segments) == 0 {
		return []string{folder}
	}
	var found []string
	if segments[0] == "**" {
		found = expand(files, folder, segments[1:], depth)
		if depth > maxDepth || depth > 0 && files.IsFile(path.Join(folder, "package.json")) {
			return found
		}
	}
	for _, entry := range files.List(folder) {
		if !entry.Folder || entry.Name == "node_modules" || entry.Name[0] == '.' {
			continue
		}
		if child := path.Join(folder, entry.Name); segments[0] == "**" {
			found = append(found, expand(files, child, segments, depth+1)...)
		} else if doublestar.MatchUnvalidated(segments[0], entry.Name) {
			found = append(found, expand(files, child, segments[1:], depth)...)
		}
	}
	return found
}
