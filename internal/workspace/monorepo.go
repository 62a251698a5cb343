package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"
)

type (
	membersKey  string
	patternsKey string
)

// Members returns the packages of the monorepo whose root is a folder, by name. One without a name of its own is under ./FOLDER.
func (v *View) Members(root string) map[string]*Manifest {
	return Share(v, membersKey(root), func(v *View) map[string]*Manifest {
		packages := map[string]*Manifest{}
		for _, pattern := range v.MemberPatterns(root) {
			for _, folder := range v.expand(root, strings.Split(path.Clean(pattern), "/"), 0) {
				switch m := v.ManifestIn(folder); {
				case m.Fault != nil:
				case m.Name != "" && (packages[m.Name] == nil || packages[m.Name].File == m.File):
					packages[m.Name] = m
				default:
					packages["./"+folder] = m
				}
			}
		}
		return packages
	})
}

// MemberPatterns returns the globs by which a folder lists its packages for npm, Yarn, pnpm or Lerna.
func (v *View) MemberPatterns(root string) []string {
	return Share(v, patternsKey(root), func(v *View) []string {
		var pnpm struct{ Packages []string }
		if file, err := v.Read(path.Join(root, "pnpm-workspace.yaml")); err == nil && yaml.Unmarshal([]byte(file.Text), &pnpm) != nil {
			v.Problem(file.Path, "it is not valid YAML, so imports of its packages were not followed; fix it")
		}
		listed := v.ManifestIn(root).Fields["workspaces"]
		return slices.Concat(Strings(listed), Strings(Dig(listed, "packages")), pnpm.Packages, Strings(v.JSON(path.Join(root, "lerna.json"))["packages"]))
	})
}

// expand returns the folders that the segments of a glob match.
func (v *View) expand(folder string, segments []string, depth int) []string {
	const maxDepth = 6
	if len(segments) == 0 {
		return []string{folder}
	}
	var found []string
	if segments[0] == "**" {
		found = v.expand(folder, segments[1:], depth)
		if depth > maxDepth || depth > 0 && v.IsFile(path.Join(folder, "package.json")) {
			return found
		}
	}
	for _, entry := range v.List(folder) {
		if !entry.Folder || entry.Name == "node_modules" || entry.Name[0] == '.' {
			continue
		}
		if child := path.Join(folder, entry.Name); segments[0] == "**" {
			found = append(found, v.expand(child, segments, depth+1)...)
		} else if doublestar.MatchUnvalidated(segments[0], entry.Name) {
			found = append(found, v.expand(child, segments[1:], depth)...)
		}
	}
	return found
}
