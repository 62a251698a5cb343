// Package owners reads CODEOWNERS, in GitHub's form and with GitLab's sections.
package owners

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/workspace"
)

// Rules are those of one file. Without any, nobody owns anything.
type Rules []rule

type rule struct {
	section string
	globs   []string
	owners  []string
	exempts bool // GitLab's "!pattern"
}

// Load reads the first of the files that GitHub or GitLab would.
func Load(tree *workspace.Tree) Rules {
	return Parse(tree.Text(tree.First(".", ".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")))
}

var (
	heading = lazy.Regexp(`^\^?\[([^\]]+)\](?:\[\d+\])?(\s.*)?$`)
	entry   = lazy.Regexp(`^((?:\\.|\S)+)(.*)$`)
)

// Parse passes over what it cannot read, as the hosts do.
func Parse(text string) (rules Rules) {
	var section string
	var defaults []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if match := heading().FindStringSubmatch(line); match != nil {
			section, defaults = strings.ToLower(match[1]), namesIn(match[2])
		} else if match := entry().FindStringSubmatch(line); match != nil && line[0] != '#' {
			pattern, exempts := strings.CutPrefix(match[1], "!")
			next := rule{section, globsOf(pattern), namesIn(match[2]), exempts}
			if next.owners == nil {
				next.owners = defaults
			}
			rules = append(rules, next)
		}
	}
	return rules
}

func namesIn(text string) (names []string) {
	text, _, _ = strings.Cut(text, "#")
	for word := range strings.FieldsSeq(text) {
		if strings.Contains(word, "@") {
			names = append(names, word)
		}
	}
	return names
}

// globsOf follows .gitignore, except that "docs/*" stops at the folder's own files and brackets are text.
func globsOf(pattern string) []string {
	glob, isFolder := strings.CutSuffix(strings.NewReplacer("[", `\[`, "{", `\{`, `\[`, `\[`).Replace(pattern), "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	switch glob = strings.Trim(glob, "/"); {
	case isFolder:
		return []string{glob + "/**/*"}
	case strings.HasSuffix(glob, "/*"):
		return []string{glob}
	}
	return []string{glob, glob + "/**/*"}
}

// Of returns a file's owners: those of the last rule that fits, in each section.
func (r Rules) Of(file string) []string {
	bySection, exempt := map[string][]string{}, map[string]bool{}
	for _, next := range r {
		if slices.ContainsFunc(next.globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }) {
			bySection[next.section], exempt[next.section] = next.owners, exempt[next.section] || next.exempts
		}
	}
	var all []string
	for section, names := range bySection {
		if !exempt[section] {
			all = append(all, names...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
