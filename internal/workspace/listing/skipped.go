package listing

import (
	"path"
	"strings"
)

// isForeignFolder knows the folders that hold other people's code, caches, or fixtures.
func isForeignFolder(name string) bool {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", "vendor", "third_party", ".yarn", ".pnpm-store", ".venv",
		".hg", ".svn", ".jj", ".cache", ".turbo", ".nx", ".next", ".nuxt", ".output", ".svelte-kit", ".angular",
		".parcel-cache", ".vercel", ".stryker-tmp", ".godot", ".import", ".terraform", ".testvet",
		"testdata":
		return true
	}
	return false
}

// isOutputFolder knows where JavaScript packages put what they build. The same names also hold
// Go packages and build scripts, so only compiled files are dropped there.
func isOutputFolder(name string) bool {
	return name == "dist" || name == "build" || name == "out" || name == "coverage" || name == "storybook-static"
}

func isCompiledFile(name string) bool {
	switch path.Ext(name) {
	case ".js", ".jsx", ".cjs", ".mjs", ".map", ".snap":
		return true
	}
	return strings.HasSuffix(name, ".d.ts")
}
