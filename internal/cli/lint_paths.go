package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/gitrepo"
)

// located is what a command's PATH arguments mean.
type located struct {
	root      string   // absolute
	configDir string   // where the search for the config starts
	paths     []string // slash-separated, relative to root
}

// locatePaths takes the project from the working folder, unless the paths lie outside that one.
func locatePaths(command *cobra.Command, arguments []string, mustExist bool) (place located, err error) {
	if place.root, place.configDir, err = projectRoot(); err != nil {
		return place, err
	}
	if slices.Contains([]string{"run", "flaky", "fix", "add"}, command.Name()) { // lint's baselines name files from where it started
		place.root = moduleAround(place.root)
	}
	if len(arguments) == 0 {
		arguments = []string{"."}
	}
	if runtime.GOOS == "windows" {
		arguments = expandWildcards(arguments)
	}
	absolute := make([]string, len(arguments))
	for i, argument := range arguments {
		if absolute[i], err = resolveArgument(command, argument, mustExist); err != nil {
			return place, err
		}
	}
	if slices.ContainsFunc(absolute, func(path string) bool { return !contains(place.root, path) }) {
		place.configDir = commonFolder(absolute)
		place.root = rootAround(place.configDir)
	}
	for _, path := range absolute {
		relative, err := filepath.Rel(place.root, path)
		if err != nil {
			return place, fmt.Errorf("%s and %s are in different projects; lint them one at a time", absolute[0], path)
		}
		place.paths = append(place.paths, filepath.ToSlash(relative))
	}
	return place, nil
}

// expandWildcards does what Windows' shells leave to the program. A pattern that matches nothing stays.
func expandWildcards(arguments []string) (expanded []string) {
	for _, argument := range arguments {
		matches := []string{argument}
		if strings.ContainsAny(argument, "*?") {
			// Brackets are part of a name there, as in app/[id].
			if found, _ := filepath.Glob(strings.ReplaceAll(argument, "[", "[[]")); len(found) > 0 {
				matches = found
			}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

func resolveArgument(command *cobra.Command, argument string, mustExist bool) (string, error) {
	if argument == "..." || strings.HasSuffix(filepath.ToSlash(argument), "/...") { // as Go's tools spell a tree
		argument = strings.TrimSuffix(argument, "...") + "."
	}
	path, err := realPath(argument)
	if err != nil {
		return "", err
	}
	info, err := os.Lstat(path)
	if mustExist && errors.Is(err, fs.ErrNotExist) {
		return "", missingPath(command, argument)
	}
	if isFolder(path) || err == nil && info.Mode().IsRegular() {
		return filepath.EvalSymlinks(path) // on Windows it also gives the name's own letter case
	}
	return path, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func contains(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && (relative == "." || filepath.IsLocal(relative))
}

// checkInside refuses a file that the project's config or links place outside the project.
func checkInside(root, file string) error {
	target, err := filepath.EvalSymlinks(file)
	if err != nil {
		target = file
	}
	if target, err = realPath(target); err == nil && !contains(root, target) {
		return fmt.Errorf("%s is outside the project", target)
	}
	return err
}

func commonFolder(paths []string) string {
	folder := paths[0]
	for folder != filepath.Dir(folder) && (!isFolder(folder) || slices.ContainsFunc(paths, func(path string) bool { return !contains(folder, path) })) {
		folder = filepath.Dir(folder)
	}
	return folder
}

// moduleAround returns the Go module that a folder outside git is a part of, or else the folder.
func moduleAround(folder string) string {
	if around := rootAround(folder); exists(filepath.Join(around, "go.mod")) {
		return around
	}
	return folder
}

// rootAround returns the top of the work tree, or outside git the nearest folder with a manifest,
// since imports are followed only below the root.
func rootAround(folder string) string {
	if root, inGit := gitrepo.Root(folder); inGit {
		return root
	}
	for at := folder; at != filepath.Dir(at); at = filepath.Dir(at) {
		for _, manifest := range []string{"package.json", "go.mod", "composer.json", "project.godot"} {
			if exists(filepath.Join(at, manifest)) {
				return at
			}
		}
	}
	return folder
}

func describePaths(root string, paths []string) string {
	if len(paths) > 3 {
		return fmt.Sprintf("the %d paths", len(paths))
	}
	if len(paths) == 1 && paths[0] == "." {
		return root
	}
	return strings.Join(paths, ", ")
}

// fromFolder spells a path for someone who works in a folder.
func fromFolder(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		return relative
	}
	return path
}
