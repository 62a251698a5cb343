package config

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"
)

// Globs is a list of path patterns that work as in .gitignore, with {a,b} besides: one without
// a slash matches at any depth, a folder stands for all that it holds, and ! takes paths out again.
type Globs []glob

type glob struct {
	folder  string // the config file's, with a slash; empty at the root
	pattern string
	negated bool
}

// Match reports whether the last pattern that matches a path, relative to the root, lets it in.
func (globs Globs) Match(file string) bool {
	for _, g := range slices.Backward(globs) {
		if rest, inside := strings.CutPrefix(file, g.folder); inside && g.match(rest) {
			return !g.negated
		}
	}
	return false
}

func (g glob) match(file string) bool {
	// Routes such as app/[id] are written as they are, and are no character classes then.
	return strings.HasPrefix(file+"/", g.pattern+"/") ||
		doublestar.MatchUnvalidated(g.pattern, file) || doublestar.MatchUnvalidated(g.pattern+"/**", file)
}

func (globs *Globs) decode(d *decoder, node *yaml.Node, name string) {
	*globs = nil
	for _, item := range items(node) {
		if item = d.enter(item); item == nil {
			continue
		}
		text := strings.ReplaceAll(strings.TrimSpace(item.Value), `\`, "/")
		pattern, negated := strings.CutPrefix(text, "!")
		if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
			pattern = "**/" + pattern
		}
		switch pattern = strings.TrimPrefix(path.Clean(pattern), "/"); {
		case item.Kind != yaml.ScalarNode || text == "":
			d.problem(item, "%s must be a list of patterns; put quotes around one that starts with *, ! or {", name)
		case strings.HasPrefix(pattern+"/", "../"):
			d.problem(item, "pattern %q leaves the folder of the config file; move the file up", text)
		case !doublestar.ValidatePattern(pattern):
			d.problem(item, "pattern %q has a [ or { that is not closed; close it", text)
		default:
			*globs = append(*globs, glob{strings.TrimPrefix(d.folder+"/", "./"), pattern, negated})
		}
	}
}

func (*Globs) schema() schema { return listOf(schema{"type": "string"}) }
