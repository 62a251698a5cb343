// Package modules finds the project's file that an import names.
package modules

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/workspace"
)

// Alias rewrites import specifiers, as a runner's or bundler's configuration asks.
type Alias struct {
	Pattern *regexp.Regexp
	Target  string // a path from the root, with $1 for the pattern's groups
}

// Resolve returns the source file that an import in a folder names, or "" for an installed package.
func Resolve(files *workspace.View, folder, specifier string, aliases []Alias) string {
	if specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") {
		if isInstalled(folder) {
			return probe(files, path.Join(folder, specifier))
		}
		return Probe(files, path.Join(folder, specifier))
	}
	for _, alias := range aliases {
		if match := alias.Pattern.FindStringSubmatchIndex(specifier); match != nil {
			if file := Probe(files, path.Clean(string(alias.Pattern.ExpandString(nil, alias.Target, specifier, match)))); file != "" {
				return file
			}
		}
	}
	return workspace.Share(files, bareKey{scopeOf(files, folder), specifier}, func(files *workspace.View) string {
		return resolveBare(files, scopeOf(files, folder), specifier)
	})
}

type bareKey struct{ scope, specifier string }

// scopeOf returns the nearest folder with settings that bear on imports.
func scopeOf(files *workspace.View, folder string) string {
	for ; folder != "." && folder != path.Dir(folder); folder = path.Dir(folder) {
		for _, name := range []string{"package.json", "tsconfig.json", "jsconfig.json"} {
			if files.IsFile(folder + "/" + name) {
				return folder
			}
		}
	}
	return "."
}

func resolveBare(files *workspace.View, scope, specifier string) string {
	name, subpath := splitPackage(specifier)
	for _, folder := range workspace.Upwards(scope) {
		if file := resolveByTSConfig(files, folder, specifier); file != "" {
			return file
		}
		manifest := files.ManifestIn(folder)
		if manifest.Fault == nil && specifier[0] == '#' {
			return firstTarget(files, folder, mapped(manifest.Fields["imports"], specifier))
		}
		if manifest.Fault == nil && manifest.Fields["name"] == name {
			return resolveInPackage(files, manifest, subpath)
		}
		if member := files.Members(folder)[name]; member != nil && name != "" {
			return resolveInPackage(files, member, subpath)
		}
	}
	return ""
}

func splitPackage(specifier string) (name, subpath string) {
	parts := strings.SplitN(specifier, "/", 3)
	count := 1
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		count = 2
	}
	name = strings.Join(parts[:count], "/")
	return name, "." + specifier[len(name):]
}

func resolveInPackage(files *workspace.View, manifest *workspace.Manifest, subpath string) string {
	return firstTarget(files, manifest.Folder, append(entryTargets(manifest, subpath), path.Join("src", subpath), subpath))
}

// entryTargets returns the files that a package says a path in it stands for.
func entryTargets(manifest *workspace.Manifest, subpath string) []string {
	targets := mapped(manifest.Fields["exports"], subpath)
	if subpath == "." {
		targets = append(targets, conditionTargets(manifest.Fields["exports"])...)
		for _, field := range []string{"source", "module", "main"} {
			targets = append(targets, workspace.Strings(manifest.Fields[field])...)
		}
	}
	return targets
}

// firstTarget tries the source of each target that lies in a build folder, which is not read.
func firstTarget(files *workspace.View, folder string, targets []string) string {
	for _, target := range targets {
		target = path.Clean(target)
		if first, rest, _ := strings.Cut(target, "/"); first == "dist" || first == "build" || first == "out" {
			target = "src/" + rest
		}
		if file := Probe(files, path.Join(folder, target)); file != "" {
			return file
		}
	}
	return ""
}

// mapped looks a key up in an "exports", "imports" or "paths" table, where the longest prefix before * wins.
func mapped(table any, key string) []string {
	entries, _ := table.(map[string]any)
	if exact, ok := entries[key]; ok {
		return conditionTargets(exact)
	}
	var best, star string
	for pattern := range entries {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		if wild && len(key) >= len(prefix)+len(suffix) && strings.HasPrefix(key, prefix) && strings.HasSuffix(key, suffix) &&
			cmp.Or(cmp.Compare(len(prefix), strings.Index(best, "*")), strings.Compare(pattern, best)) > 0 {
			best, star = pattern, key[len(prefix):len(key)-len(suffix)]
		}
	}
	targets := conditionTargets(entries[best])
	for i, target := range targets {
		targets[i] = strings.ReplaceAll(target, "*", star)
	}
	return targets
}

// conditionTargets returns the targets under every condition: any that is source will do.
func conditionTargets(value any) []string {
	conditions, ok := value.(map[string]any)
	if !ok {
		return workspace.Strings(value)
	}
	var targets []string
	for _, condition := range slices.Sorted(maps.Keys(conditions)) {
		if !strings.HasPrefix(condition, ".") {
			targets = append(targets, conditionTargets(conditions[condition])...)
		}
	}
	return targets
}

// Probe returns the source file that a path without or with its extension, or a folder, stands for.
func Probe(files *workspace.View, base string) string {
	if isInstalled(base) {
		return ""
	}
	return probe(files, base)
}

func isInstalled(file string) bool { return strings.Contains("/"+file+"/", "/node_modules/") }

func probe(files *workspace.View, base string) string {
	if strings.HasSuffix(base, ".d.ts") {
		return ""
	}
	stem := base
	if extension := path.Ext(base); slices.Contains(workspace.ScriptExtensions, extension) {
		if files.IsFile(base) {
			return base
		}
		stem = strings.TrimSuffix(base, extension) // TypeScript imports x.ts as x.js
	}
	return cmp.Or(withExtension(files, stem), indexOf(files, base))
}

func indexOf(files *workspace.View, folder string) string {
	if !files.IsFolder(folder) {
		return ""
	}
	if index := withExtension(files, path.Join(folder, "index")); index != "" || files.ManifestIn(folder).Fault != nil {
		return index
	}
	return withExtension(files, path.Join(folder, "src/index"))
}

func withExtension(files *workspace.View, stem string) string {
	entries, name := files.List(path.Dir(stem)), path.Base(stem)+"."
	first, _ := slices.BinarySearchFunc(entries, name, func(e workspace.Entry, name string) int { return strings.Compare(e.Name, name) })
	best := len(workspace.ScriptExtensions)
	for _, entry := range entries[first:] {
		if !strings.HasPrefix(entry.Name, name) {
			break
		}
		if rank := slices.Index(workspace.ScriptExtensions, entry.Name[len(name)-1:]); rank >= 0 && !entry.Folder {
			best = min(best, rank)
		}
	}
	if best == len(workspace.ScriptExtensions) {
		return ""
	}
	return stem + workspace.ScriptExtensions[best]
}
