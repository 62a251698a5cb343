package suppress

import (
	"slices"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/base/source"
)

const ownMarker = "testvet:"

// commentMarks may stand before a directive on a comment's line.
const commentMarks = "/*# \t"

// readOwn reads `testvet:ignore ID[,ID] reason` and its kin, on any line of a comment.
func (c *Comments) readOwn(at comment) {
	offset := at.span.Lo
	for line := range strings.Lines(c.file.Slice(at.span)) {
		offset += uint32(len(line))
		rest, isOurs := strings.CutPrefix(strings.TrimLeft(line, commentMarks), ownMarker)
		rest = strings.TrimLeft(rest, " ")
		verb := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || r == '-' }))]
		if !isOurs {
			continue
		}
		names := ruleNames(rest[len(verb):], offset)
		var scope directive
		switch strings.ToLower(verb) {
		case "ignore":
			scope = c.statementScope(at)
		case "ignore-line":
			scope = c.lineScope(at)
		case "ignore-next-line":
			scope = c.nextLineScope(at, true)
		case "ignore-file":
			scope = directive{last: lastLine}
		case "ignore-start":
			scope = directive{first: c.file.LineOf(at.span.Lo), last: lastLine}
		case "ignore-end":
			c.endRanges(names, c.file.LineOf(at.span.Lo))
			continue
		default:
			continue
		}
		scope.ours = true
		if len(names) == 0 {
			scope.at = at.span
			c.add(scope, "")
		}
		for _, name := range names {
			scope.at = name
			c.add(scope, c.file.Slice(name))
		}
	}
}

// ruleNames finds the ids that start a text, which ends at the offset end. The first word counts
// whatever it is, so that a slip in it is reported; after it, the reason starts with the first
// word that does not look like an id.
func ruleNames(text string, end uint32) (names []source.Span) {
	for {
		rest := strings.TrimLeft(text, " \t,:=")
		length := strings.IndexFunc(rest+" ", func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",:;(", r) })
		word := strings.TrimSuffix(rest[:length], "*/")
		if word == "" || word[0] == '-' || len(names) > 0 && !looksLikeID(word) {
			return names
		}
		start := end - uint32(len(rest))
		names, text = append(names, source.Span{Lo: start, Hi: start + uint32(len(word))}), rest[length:]
	}
}

// looksLikeID tells "flaky/wall-clock" from a reason that starts with a link or "I/O".
func looksLikeID(word string) bool {
	family, name, _ := strings.Cut(word, "/")
	return len(family) > 3 && name != "" && !strings.ContainsAny(name, "/.#")
}

// readNolint follows golangci-lint: above the package clause it covers the file.
func (c *Comments) readNolint(at comment) {
	text := strings.TrimLeft(c.file.Slice(at.span), "/ ")
	rest, isNolint := strings.CutPrefix(text, "nolint")
	if linters, named := strings.CutPrefix(rest, ":"); named {
		linters, _, _ = strings.Cut(strings.ToLower(linters), "//")
		isNolint = isNolint && slices.ContainsFunc(splitList(linters), func(name string) bool { return name == "testvet" || name == "all" })
	} else if rest != "" && rest[0] != ' ' && rest[0] != '\r' {
		isNolint = false
	}
	if isNolint && at.header {
		c.add(directive{last: lastLine}, "")
	} else if isNolint {
		c.add(c.statementScope(at), "")
	}
}

// readESLint reads ESLint's and oxlint's disable, enable and configuration comments.
func (c *Comments) readESLint(at comment) {
	text := strings.TrimSpace(strings.TrimSuffix(strings.TrimLeft(c.file.Slice(at.span), commentMarks), "*/"))
	text, _, _ = strings.Cut(strings.Join(strings.Fields(text), " ")+" ", " --")
	verb, list, _ := strings.Cut(text, " ")
	names, line := splitList(list), c.file.LineOf(at.span.Lo)
	var scope directive
	switch strings.Replace(verb, "oxlint", "eslint", 1) {
	case "eslint-disable-line":
		scope = c.lineScope(at)
	case "eslint-disable-next-line":
		scope = c.nextLineScope(at, len(names) > 0)
	case "eslint-disable":
		if scope = (directive{first: line, last: lastLine}); at.header {
			scope.first = 0
		}
	case "eslint-enable":
		c.enable(names, line)
		return
	case "eslint":
		if scope, names = (directive{last: lastLine}), switchedOff(list); len(names) == 0 {
			return
		}
	default:
		return
	}
	if len(names) == 0 {
		c.add(scope, "")
	}
	for _, name := range names {
		c.add(scope, name)
	}
}

func (c *Comments) enable(names []string, line int) {
	for _, d := range c.directives {
		switch {
		case d.ours || d.last != lastLine:
		case len(names) == 0 || slices.Contains(names, d.name):
			d.last = line
		case d.name == "":
			for _, name := range names {
				d.except = append(d.except, reenabled{name, line})
			}
		}
	}
}

// endRanges ends what `testvet:ignore-start` began for these rules, or for all if none is named.
func (c *Comments) endRanges(names []source.Span, line int) {
	for _, d := range c.directives {
		named := slices.ContainsFunc(names, func(name source.Span) bool { return strings.EqualFold(c.file.Slice(name), d.name) })
		if d.ours && d.first > 0 && d.last == lastLine && (named || len(names) == 0) {
			d.last = line
		}
	}
}

// switchedOff reads `a/b: "off", c/d: ["error", ...]`.
func switchedOff(settings string) (names []string) {
	for setting := range strings.SplitSeq(settings, ",") {
		name, level, _ := strings.Cut(setting, ":")
		if level = strings.Trim(level, ` "'[]`); level == "off" || level == "0" {
			names = append(names, strings.Trim(name, ` "'`))
		}
	}
	return names
}

func (c *Comments) lineScope(at comment) directive {
	line := c.file.LineOf(at.span.Lo)
	return directive{first: line, last: line, overlap: true}
}

// nextLineScope may take in a whole chain of calls, which ESLint reports at its start and testvet at the call.
func (c *Comments) nextLineScope(at comment, wholeChain bool) directive {
	next := c.file.LineOf(at.span.Hi-1) + 1
	scope := directive{first: next, last: next, overlap: true}
	if wholeChain && c.file.LineOf(at.statement.Lo) == next {
		scope.last = max(next, c.file.LineOf(at.headEnd))
	}
	return scope
}

// statementScope is a trailing comment's own line, or else the statement below.
func (c *Comments) statementScope(at comment) directive {
	line := c.file.LineOf(at.span.Lo)
	if at.trailing {
		return c.lineScope(at)
	}
	after := c.file.Text[at.span.Hi:max(c.file.Line(c.file.LineOf(at.span.Hi)).Hi, at.span.Hi)]
	if after = strings.TrimSpace(after); after != "" && after != "}" || at.statement.Hi == 0 {
		return directive{first: line, last: c.file.LineOf(at.span.Hi)} // `/* testvet:ignore ID */ code`
	}
	return directive{first: c.file.LineOf(at.statement.Lo), last: c.file.LineOf(at.statement.Hi - 1), overlap: true}
}

func (c *Comments) add(scope directive, name string) {
	scope.name = name
	c.directives = append(c.directives, &scope)
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '"' || r == '\'' || unicode.IsSpace(r) })
}
