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
// `??` and `clone($a, [])` is a function call. Property hooks, the adaptations of traits, and the
// constants and case values of enums are left out of the tree.
func PHP(text string, parse ParseFunc) (*syntax.Tree, error) {
	return converge(text, parse, func(m *masking) error {
		if len(m.tree.Errors) > 0 {
			m.rewriteCode(phpGaps())
			m.maskModifiers()
			m.maskAdaptations()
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
	return []rewrite{
		{regexp.MustCompile(`(?i)\b(readonly)\s+class\b`), ""},
		{regexp.MustCompile(`(\|>)`), "??"},
		{regexp.MustCompile(`(?i)(\(\s*void\s*\))`), ""},
		{regexp.MustCompile(`(?i)\b(clone)\s+\$\w+\s*(?:\?\?)?=[^=]`), ""},
		{regexp.MustCompile(`[(,]\s*(?:\w+:\s*)?(\?)\s*[,)]`), "0"}, // partial application
		{regexp.MustCompile(`,\s*(\.\.\.)\s*\)`), "0"},
		{regexp.MustCompile(`(?i)\bdefault\s*(,)\s*=>`), ""},
		{regexp.MustCompile(`\\\{[^{};]*(,)\s*\}`), ""}, // ends a group of imports
		{regexp.MustCompile(`(?i)\b(b)<<<`), ""},
		{regexp.MustCompile(`(?i)\bswitch\s*\([^{};]*\)\s*[{:]\s*(;)`), ""},
		{regexp.MustCompile(`(?i)\b(declare\s*\(\s*\w+\s*=[^()]*\)\s*:?|enddeclare\b)`), ""},
		{regexp.MustCompile(`(?is)\b__halt_compiler\s*\(\s*\)\s*(?:;|\?>)(.+)`), ""},

		// A keyword that serves as a name loses its first letter.
		{regexp.MustCompile(`(?i)(?:^|[^\w$])(c)lone\s*\(`), "_"},
		{regexp.MustCompile(`(?i)(?:^|[^\w$])(e)(?:xit|num)\s*\(`), "_"},
		{regexp.MustCompile(`(?i)\b(r)eadonly\s*\(\s*(?:[^\w\\\s]|[\w\\]+\s*[^\w\\\s&])`), "_"},
		{regexp.MustCompile(`(?i)\b(?:class|interface|trait|function)\s+(e)num\b`), "_"},
		{regexp.MustCompile(`(?i)const\s+(n)amespace\s*=`), "_"},
		{regexp.MustCompile(`(?i)[(,]\s*([a-z])[a-z_]*\s*:[^:]`), "_"}, // of an argument
		{regexp.MustCompile(`(?:^|[^\w$])([a-z])[a-z_]*\\\w`), "_"},    // of a namespace
	}
})

var phpPatterns = sync.OnceValue(func() (p struct{ modifiers, adaptations, creation, hooks, enum, enumMember, attribute *regexp.Regexp }) {
	const modifier = `(?:(?:public|protected|private)(?:\(set\)|\b)|(?:final|readonly|static|abstract)\b)`
	p.modifiers = regexp.MustCompile(`(?i)[^\w$>:\\](` + modifier + `(?:\s*` + modifier + `)*)\s*(?:[?\w\\|]|\([\w\\\s]+&[\w\\&\s]+\))*\s*&?\s*\$`)
	p.adaptations = regexp.MustCompile(`(?i)\buse\s[\w\\,\s]*[\w\s](\{)`)
	p.creation = regexp.MustCompile(`(?i)[^\w$>:\\](new)[\s(]`)
	p.hooks = regexp.MustCompile(`(?i)(\{)(?:\s|//.*|#.*|/\*(?s:.*?)\*/)*(?:final\s+)?&?(?:get|set)\s*(?:[;{]|=>|\([^;{}]*\)\s*(?:\{|=>))`)
	p.enum = regexp.MustCompile(`enum\s+[^\s{};$=(]+[^{};$=(]*(\{)`)
	p.enumMember = regexp.MustCompile(`\b(?:((?:(?:final|public|protected|private)\s+)*const)\s|case\s+[^\s;=:]+\s*=)`)
	p.attribute = regexp.MustCompile(`#(\[)`)
	return p
})

// maskModifiers spells the modifiers of properties and promoted parameters, which may come in any
// order and number, as the grammar wants them. Only `static` matters to the model.
func (m *masking) maskModifiers() {
	for _, run := range m.findInCode(phpPatterns().modifiers) {
		switch written := strings.ToLower(m.text[run[0]:run[1]]); {
		case !strings.Contains(written, "(set)") && !strings.Contains(written, "final") && !strings.Contains(written, "readonly"):
		case strings.Contains(written, "static"):
			m.add(run[0], run[1], "static")
		case written == "final": // one letter short
			m.add(run[0], run[1], "publi")
			m.add(run[1], run[1], "c")
		default:
			m.add(run[0], run[1], "public")
		}
	}
}

// maskAdaptations blanks the { a as b; } after the traits that a class uses.
func (m *masking) maskAdaptations() {
	for _, open := range m.findInCode(phpPatterns().adaptations) {
		if end, ok := m.after(open[0]); ok {
			m.add(open[0], end, ";")
		}
	}
}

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
		if ok && (m.continuesWith(end, "const ", "const\t", "const\n", "const\r") || hidden >= end && strings.TrimSpace(m.text[end:hidden]) == "") {
			hidden = open - 1
			m.add(hidden, end, "")
		}
	}
}

// wrapCreations puts parentheses around each `new A()` that is dereferenced.
func (m *masking) wrapCreations() {
	wrap := func(lo, hi int) {
		if end, ok := m.creationEnd(hi); ok && m.continuesWith(end, "->", "?->", "::", "[", "(") {
			m.wrap(lo, end)
		}
	}
	if len(m.tree.Errors) > 0 { // the tree may hold the keyword as a name
		for _, keyword := range m.findInCode(phpPatterns().creation) {
			wrap(keyword[0], keyword[1])
		}
		return
	}
	for i, entry := range m.tree.Entries {
		if m.tree.Grammar.Kinds[entry.Symbol] != "new" || entry.Lo == entry.Hi {
			continue
		}
		if class := m.tree.Node(uint32(i)).Parent().First(); class.Kind() != "name" && class.Kind() != "qualified_name" {
			wrap(int(entry.Lo), int(entry.Hi))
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
