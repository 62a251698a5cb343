package settings

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/testvet/testvet/internal/base/lazy"
)

// patterns are the globs and regular expressions of one setting.
type patterns struct {
	folder  string
	globs   []string
	regexps []*regexp.Regexp
}

func (p *patterns) empty() bool { return len(p.globs)+len(p.regexps) == 0 }

// set replaces the patterns if the setting has any that can be read.
func (p *patterns) set(suite *Suite, setting any, stringsAreRegexps bool) {
	items, ok := setting.([]any)
	if !ok {
		items = []any{setting}
	}
	read := patterns{folder: suite.Folder}
	for _, item := range items {
		text, isText := item.(string)
		expression, isRegexp := item.(Regexp)
		switch {
		case isRegexp || isText && stringsAreRegexps:
			rootDir := regexp.QuoteMeta(strings.TrimSuffix(path.Join("/", suite.Folder), "/"))
			source := strings.ReplaceAll(text+string(expression), "<rootDir>", rootDir)
			if compiled, err := regexp.Compile(source); err == nil {
				read.regexps = append(read.regexps, compiled)
			}
		case isText && !strings.HasPrefix(text, "!"):
			if suite.Runner == Playwright && !strings.HasPrefix(text, RootMark) {
				text = "**/" + text // Playwright matches at any depth
			}
			read.globs = append(read.globs, suite.pathOf(plainGlob(text)))
		}
	}
	if !read.empty() {
		*p = read
	}
}

func (p *patterns) match(file string) bool {
	if slices.ContainsFunc(p.globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }) {
		return true
	}
	inside := p.folder == "." || strings.HasPrefix(file, p.folder+"/")
	return inside && slices.ContainsFunc(p.regexps, func(r *regexp.Regexp) bool { return r.MatchString("/" + file) })
}

var extendedGroup = lazy.Regexp(`[?*+@]?\([^()]*\)`)

// plainGlob turns the groups of an extended glob, such as ?(*.)+(spec|test), into braces.
func plainGlob(glob string) string {
	return extendedGroup().ReplaceAllStringFunc(glob, func(group string) string {
		choices := strings.ReplaceAll(group[strings.IndexByte(group, '(')+1:len(group)-1], "|", ",")
		if group[0] == '?' || group[0] == '*' {
			choices += ","
		}
		return "{" + choices + "}"
	})
}
