package classify

import (
	"cmp"
	"slices"
	"strings"
)

var telling = pattern(`(?m)^\s*((?:Syntax|Type|Reference)Error: .+|\[[A-Z_]+\] .+|.+: ERROR: .+)$`)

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
	case e.selector() != "" && !strings.Contains(line, e.selector()):
		line = strings.TrimSuffix(line, ".") + ": " + e.selector() + comparedValues(lines)
	case strings.Contains(line, "expect(") || strings.HasPrefix(line, "Error: Not equal"):
		line = strings.TrimSuffix(strings.TrimSuffix(line, " // Object.is equality"), ":") + comparedValues(lines)
	case strings.HasPrefix(line, "Expecting") && strings.HasSuffix(line, ":"): // gdUnit4 gives each value a line
		line = strings.Join(lines[:min(len(lines), 4)], " ")
	case strings.HasSuffix(line, ":") && len(lines) > 1:
		line += " " + lines[1]
	}
	return shorten(strings.TrimSuffix(strings.TrimPrefix(line, "Error: "), " // Object.is equality"), 240)
}

var comparedValue = pattern(`^(?i:expected|received|actual)(?: \w+)? ?:`)

func comparedValues(lines []string) string {
	values := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !comparedValue().MatchString(line) })
	if len(values) < 2 {
		return ""
	}
	return " (" + values[0] + ", " + values[1] + ")"
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
