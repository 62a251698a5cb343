package classify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
)

var telling = lazy.Regexp(`(?m)^\s*((?:Syntax|Type|Reference)Error: .+|\[[A-Z_]+\] .+|.+: ERROR: .+)$`)

// headline returns the one line of the message that says most.
func (e *evidence) headline() string {
	var lines []string
	for line := range strings.Lines(e.message) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && !strings.HasPrefix(line, "Error Trace:") {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return "the runner gave no reason"
	}
	line := lines[0]
	switch {
	case strings.HasPrefix(line, "Jest could not parse") || strings.Contains(line, "Transform failed"):
		line = cmp.Or(submatch(telling().FindStringSubmatch(e.message)), line)
	case e.Failure.TimedOut && strings.Contains(line, `thrown: "`):
		_, line, _ = strings.Cut(line, `thrown: "`)
	case len(lines) > 1 && (strings.HasPrefix(lines[1], "Matcher error:") || strings.HasPrefix(line, "Exception in ")):
		line += ": " + lines[1]
	case e.selector() != "" && !strings.Contains(line, e.selector()):
		line = strings.TrimSuffix(line, ".") + ": " + e.selector() + comparedValues(lines)
	case strings.Contains(line, "expect(") || strings.HasSuffix(strings.ToLower(line), "not equal:") || strings.HasPrefix(line, "Failed asserting that two "):
		line, _, _ = strings.Cut(line, " // ")
		line = strings.TrimRight(line, ":.") + comparedValues(lines)
	case strings.HasPrefix(line, "Expecting") && strings.HasSuffix(line, ":"), line == "got:": // gdUnit4 and Go's examples give each value a line
		line = strings.Join(lines[:min(len(lines), 4)], " ")
	case strings.HasSuffix(line, ":") && len(lines) > 1:
		line += " " + lines[1]
	}
	return shorten(strings.TrimSuffix(strings.TrimPrefix(line, "Error: "), " // Object.is equality"), 240)
}

var (
	expectedSide = lazy.Regexp(`^(?:-|(?i:expected)(?: \w+)* ?: .)`)
	receivedSide = lazy.Regexp(`^(?:\+|(?i:received|actual)(?: \w+)* ?: .)`)
	diffHeading  = lazy.Regexp(`^(?:-+ (?:Expected|Snapshot)|\++ (?:Received|Actual))\b`)
)

// comparedValues returns the values of a failed comparison, or the first lines in which they differ.
func comparedValues(lines []string) string {
	var values []string
	isDiff := slices.ContainsFunc(lines, diffHeading().MatchString)
	for _, shows := range []func() *regexp.Regexp{expectedSide, receivedSide} {
		at := slices.IndexFunc(lines, func(line string) bool {
			return shows().MatchString(line) && !diffHeading().MatchString(line) && isDiff == strings.ContainsAny(line[:1], "-+")
		})
		if at >= 0 {
			values = append(values, strings.TrimSuffix(lines[at], ","))
		}
	}
	if values == nil {
		return ""
	}
	return " (" + strings.Join(values, ", ") + ")"
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
