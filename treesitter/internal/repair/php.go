package repair

import (
	"regexp"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/syntax"
)

// PHP parses PHP up to 8.5 with a grammar that knows 8.3 in part.
//
// `new A()->b()` is read as `(new A())->b()`, with parentheses of no width. A pipe has the operator
// `??` and `clone($a, [])` is a function call. Property hooks, and the constants and case values of
// enums, are left out of the tree.
func PHP(text string, parse ParseFunc) (*syntax.Tree, error) {
	return converge(text, parse, func(m *masking) error {
		if len(m.tree.Errors) > 0 {
			m.rewriteCode(phpGaps())
			m.maskHooks()
			m.maskEnums()
			m.maskConstantAttributes()
		}
		m.endHeredocs()
		m.wrapCreations()
		return nil
	})
}

var phpGaps = sync.OnceValue(func() []rewrite {
	const visibility = `(?:public|protected|private)`
	return []rewrite{
		{regexp.MustCompile(`new\s+(readonly)\s+class\b`), ""},
		{regexp.MustCompile(visibility + `\s+(?:readonly\s+)?(` + visibility + `\(set\))`), ""},
		{regexp.MustCompile(`(` + visibility + `\(set\))\s+` + visibility), ""},
		{regexp.MustCompile(visibility + `(\(set\))`), ""},
		{regexp.MustCompile(`(readonly)\s+` + visibility), ""},
		{regexp.MustCompile(`(final)\s+(?:` + visibility + `(?:\(set\))?|readonly)\s[^;(){}]*\$`), ""},
		{regexp.MustCompile(`(\|>)`), "??"},
		{regexp.MustCompile(`(\(\s*void\s*\))\s*[\w$\\(]`), ""},
		{regexp.MustCompile(`\bclon(e)\(`), "_"},
		{regexp.MustCompile(`\b(clone)\s+\$\w+\s*(?:\?\?)?=[^=]`), ""},
		{regexp.MustCompile(`const\s+(N)AMESPACE\s*=`), "_"},
		{regexp.MustCompile(`[(,]\s*(?:\w+:\s*)?(\?)\s*[,)]`), "0"}, // partial application
		{regexp.MustCompile(`,\s*(\.\.\.)\s*\)`), "0"},
	}
})

var phpPatterns = sync.OnceValue(func() (p struct{ hooks, enum, enumMember, attribute *regexp.Regexp }) {
	p.hooks = regexp.MustCompile(`(\{)(?:\s|//.*|#.*|/\*(?s:.*?)\*/)*(?:final\s+)?&?(?:get|set)\s*(?:[;{]|=>|\([^;{}]*\)\s*(?:\{|=>))`)
	p.enum = regexp.MustCompile(`enum\s+[^\s{};$=(]+[^{};$=(]*(\{)`)
	p.enumMember = regexp.MustCompile(`\b(?:((?:(?:final|public|protected|private)\s+)*const)\s|case\s+[^\s;=:]+\s*=)`)
	p.attribute = regexp.MustCompile(`#(\[)`)
	return p
})

// maskHooks blanks the { get; set; } of properties and promoted parameters.
func (m *masking) maskHooks() {
	for _, open := range m.findInCode(phpPatterns().hooks) {
		end, ok := m.after(open[0])
		switch {
		case !ok:
		case m.continuesWith(end, ",", ")"):
			m.add(open[0], end, "")
		default:
			m.add(open[0], end, ";")
		}
	}
}

// maskEnums hides constants, and case values, of which the grammar knows only plain literals.
func (m *masking) maskEnums() {
	for _, open := range m.findInCode(phpPatterns().enum) {
		body := open[0]
		bodyEnd, ok := m.after(body)
		if !ok {
			continue
		}
		for _, member := range phpPatterns().enumMember.FindAllStringSubmatchIndex(m.text[body:bodyEnd], -1) {
			lo, hi := body+member[0], body+member[1]
			end, ok := m.find(hi, ";")
			switch isConstant := member[2] >= 0; {
			case !ok || !m.isCode(lo):
			case isConstant:
				m.add(lo, end+1, "")
			case m.text[hi] != '=':
				m.add(hi-1, end, "")
			}
		}
	}
}

// maskConstantAttributes hides attributes before `const`, which the grammar allows only in classes.
func (m *masking) maskConstantAttributes() {
	attributes := m.findInCode(phpPatterns().attribute)
	hidden := -1
	for i := len(attributes) - 1; i >= 0; i-- {
		open := attributes[i][0]
		end, ok := m.after(open)
		if ok && (m.continuesWith(end, "const ") || hidden >= end && strings.TrimSpace(m.text[end:hidden]) == "") {
			hidden = open - 1
			m.add(hidden, end, "")
		}
	}
}

// wrapCreations puts parentheses around each `new A()` that is dereferenced.
func (m *masking) wrapCreations() {
	for i, entry := range m.tree.Entries {
		if m.tree.Grammar.Kinds[entry.Symbol] != "new" || entry.Lo == entry.Hi {
			continue
		}
		creation := m.tree.Node(uint32(i)).Parent()
		if class := creation.First(); len(m.tree.Errors) == 0 && (class.Kind() == "name" || class.Kind() == "qualified_name") {
			continue
		}
		if end, ok := m.creationEnd(int(entry.Hi)); ok && m.continuesWith(end, "->", "?->", "::", "[", "(") {
			m.wrap(int(entry.Lo), end)
		}
	}
}

// creationEnd returns the end of the arguments, or of the anonymous class, that follow a `new`.
func (m *masking) creationEnd(from int) (end int, ok bool) {
	opener := "("
	switch {
	case m.continuesWith(from, "class ", "class(", "class{", "class\n", "class\r", "readonly "):
		opener = "{"
	case m.continuesWith(from, "("): // new ($name)()
		open, _ := m.find(from, "(")
		if from, ok = m.after(open); !ok {
			return 0, false
		}
	}
	stops := opener + ";"
	if opener == "(" {
		stops += ",?="
	}
	open, ok := m.find(from, stops)
	if !ok || m.text[open] != opener[0] {
		return 0, false
	}
	return m.after(open)
}
