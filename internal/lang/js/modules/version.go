package modules

import (
	"path"
	"regexp"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/testvet/testvet/internal/workspace/outside"
)

var firstVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\^~>=v ]*(\d+(?:\.\d+){0,2})`) })

// Provides reports whether a folder's package depends on another, in a version such as "6.7" or a later one.
// The installed version decides, or else the lowest that the range allows. A range that names none takes the newest.
func Provides(files *outside.View, folder, name, since string) bool {
	versions, found := Dependency(files, folder, name)
	if !found || since == "" {
		return found
	}
	for _, at := range outside.Upwards(folder) {
		if installed := ManifestIn(files, path.Join(at, "node_modules", name)); installed != nil {
			versions, _ = installed.Fields["version"].(string)
			break
		}
	}
	lowest := firstVersion().FindStringSubmatch(versions)
	return lowest == nil || semver.Compare("v"+lowest[1], "v"+since) >= 0
}
