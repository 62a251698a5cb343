package listing

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/testvet/testvet/internal/base/source"
)

// ignoreFile is one .gitignore, chained to those of the folders above it. Nil ignores nothing.
type ignoreFile struct {
	outer    *ignoreFile
	prefix   string // its folder, with a slash; empty at the root
	patterns []pattern
}

type pattern struct {
	glob       string
	head, tail string // the glob's literal ends, which rule most paths out cheaply
	negated    bool
	folderOnly bool
	anchored   bool // matched against the whole path, not the last name
}

// ignoresAbove reads the patterns that reach a folder from outside it.
func (l *Listing) ignoresAbove(folder string) *ignoreFile {
	chain := l.readIgnores(nil, ".", ".git/info/exclude")
	if folder == "." {
		return chain
	}
	at := "."
	for name := range strings.SplitSeq(folder, "/") {
		chain, at = l.readIgnores(chain, at, ".gitignore"), join(at, name)
	}
	return chain
}

func (l *Listing) readIgnores(outer *ignoreFile, folder, name string) *ignoreFile {
	text, err := source.Read(l.osPath(join(folder, name)), name, source.MaxCodeSize)
	if err != nil {
		return outer // as git does; more is linted, not less
	}
	file := &ignoreFile{outer: outer, prefix: join(folder, "")}
	for line := range strings.Lines(text.Text) {
		if parsed, ok := parsePattern(line); ok {
			file.patterns = append(file.patterns, parsed)
		}
	}
	return file
}

func parsePattern(line string) (parsed pattern, ok bool) {
	line = strings.TrimRight(line, "\r\n")
	glob := strings.TrimRight(line, " ")
	if strings.HasSuffix(glob, `\`) && glob != line {
		glob += " "
	}
	if glob == "" || glob[0] == '#' {
		return parsed, false
	}
	glob, parsed.negated = strings.CutPrefix(glob, "!")
	glob, parsed.folderOnly = strings.CutSuffix(glob, "/")
	parsed.anchored = strings.Contains(glob, "/")
	glob = strings.TrimPrefix(glob, "/")
	if strings.HasSuffix(glob, "/**") {
		glob += "/*" // what is inside the folder, not the folder
	}
	if !strings.Contains(glob, `\`) {
		glob = strings.ReplaceAll(strings.ReplaceAll(glob, "{", `\{`), "}", `\}`)
	}
	parsed.glob, parsed.head = glob, glob
	if first := strings.IndexAny(glob, `*?[\`); first >= 0 {
		parsed.head = glob[:first]
		parsed.tail = strings.TrimPrefix(glob[strings.LastIndexAny(glob, `*?]\`)+1:], "/")
	}
	return parsed, glob != "" && doublestar.ValidatePattern(glob)
}

// ignores lets the last matching pattern of the nearest file decide.
func (f *ignoreFile) ignores(file string, isFolder bool) bool {
	name := file[strings.LastIndexByte(file, '/')+1:]
	for ; f != nil; f = f.outer {
		for i := range slices.Backward(f.patterns) {
			p, subject := &f.patterns[i], name
			if p.anchored {
				subject = file[len(f.prefix):]
			}
			if (isFolder || !p.folderOnly) && strings.HasPrefix(subject, p.head) && strings.HasSuffix(subject, p.tail) &&
				doublestar.MatchUnvalidated(p.glob, subject) {
				return !p.negated
			}
		}
	}
	return false
}
