package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/workspace"
)

// pathSettings are the options of a tsconfig.json that map imports, with those that it inherits.
type pathSettings struct {
	folder      string // of the config that the others are inherited by
	baseURL     string // from the root; "" if unset
	paths       any
	pathsFolder string
}

// join resolves a path from a folder, or from the inheriting config's if it starts with ${configDir}.
func (s *pathSettings) join(folder, relative string) string {
	if rest, ok := strings.CutPrefix(relative, "${configDir}"); ok {
		return path.Join(s.folder, rest)
	}
	return path.Join(folder, relative)
}

type tsconfigKey string

func resolveByTSConfig(files *workspace.View, folder, specifier string) string {
	all := workspace.Share(files, tsconfigKey(folder), func(files *workspace.View) []pathSettings { return settingsIn(files, folder) })
	for _, settings := range all {
		base := settings.baseURL
		if base == "" {
			base = settings.pathsFolder
		}
		for _, target := range mapped(settings.paths, specifier) {
			if file := Probe(files, settings.join(base, target)); file != "" {
				return file
			}
		}
		if settings.baseURL != "" {
			if file := Probe(files, path.Join(settings.baseURL, specifier)); file != "" {
				return file
			}
		}
	}
	return ""
}

// settingsIn reads every tsconfig of a folder, since tests often have their own beside the main one.
func settingsIn(files *workspace.View, folder string) []pathSettings {
	var all []pathSettings
	for _, entry := range files.List(folder) {
		isConfig := strings.HasPrefix(entry.Name, "tsconfig.") || entry.Name == "jsconfig.json"
		if !isConfig || !strings.HasSuffix(entry.Name, ".json") {
			continue
		}
		settings := pathSettings{folder: folder}
		settings.read(files, path.Join(folder, entry.Name), map[string]bool{})
		if entry.Name == "tsconfig.json" {
			all = slices.Insert(all, 0, settings)
		} else {
			all = append(all, settings)
		}
	}
	return all
}

func (s *pathSettings) read(files *workspace.View, file string, seen map[string]bool) {
	if seen[file] {
		return
	}
	seen[file] = true
	config, folder := files.JSON(file), path.Dir(file)
	for _, parent := range workspace.Strings(config["extends"]) {
		s.read(files, parentConfig(files, folder, parent), seen)
	}
	options, _ := config["compilerOptions"].(map[string]any)
	if baseURL, ok := options["baseUrl"].(string); ok {
		s.baseURL = s.join(folder, baseURL)
	}
	if paths, ok := options["paths"]; ok {
		s.paths, s.pathsFolder = paths, folder
	}
}

func parentConfig(files *workspace.View, folder, specifier string) string {
	file := path.Join(folder, specifier)
	if !strings.HasPrefix(specifier, ".") {
		name, subpath := splitPackage(specifier)
		for _, root := range workspace.Upwards(folder) {
			if member := files.Members(root)[name]; member != nil {
				file = path.Join(member.Folder, subpath)
			}
		}
	}
	switch {
	case files.IsFolder(file):
		return path.Join(file, "tsconfig.json")
	case !strings.HasSuffix(file, ".json"):
		return file + ".json"
	}
	return file
}
