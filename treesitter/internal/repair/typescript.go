package repair

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/syntax"
)

// TypeScript parses with the TypeScript or the TSX grammar.
//
// A `using` declaration becomes a lexical_declaration. Type arguments and `!` are left out of the
// tree where the grammar would bind them to the wrong expression, and parentheses of no width
// are added where it would misread an await.
func TypeScript(text string, parse ParseFunc) (*syntax.Tree, error) {
	return converge(text, parse, func(m *masking) error {
		known := len(m.masks)
		m.maskMisreadings()
		if len(m.tree.Errors) == 0 {
			return nil
		}
		m.rewriteCode(typeScriptGaps())
		m.maskImportTypes()
		m.maskBadCharacters()
		if len(m.masks) == known {
			return m.maskAmpersands()
		}
		return nil
	})
}

// maskMisreadings fixes the wrong trees that have no error node.
func (m *masking) maskMisreadings() {
	kinds, known := m.tree.Grammar.Kinds, len(m.masks)
	var awaits []syntax.Node
	for i, entry := range m.tree.Entries {
		n := m.tree.Node(uint32(i))
		switch kinds[entry.Symbol] {
		case "type_arguments": // await f<T>() is read as (await f)<T>()
			if owner := n.Parent(); isOperation(owner.First()) && n.Span().Lo < n.Span().Hi {
				m.overwrite(n, "")
			}
		case "non_null_expression": // a && b!.c is read as (a && b)!.c
			if isOperation(n.First()) {
				m.overwrite(n.Child("!"), "")
			}
		case "await_expression": // await f() < 1 is read as await (f() < 1)
			if n.First().Kind() == "binary_expression" {
				awaits = append(awaits, n)
			}
		case "using": // using x = f() is read as an assignment
			if assignment := n.Parent(); assignment.Kind() == "assignment_expression" && declaresUsing().MatchString(m.text[entry.Lo:]) {
				m.overwrite(n, "const")
				if await := assignment.Parent().Child("await"); await.Exists() {
					m.overwrite(await, "")
				}
			}
		case "import": // f<typeof import('x')>(y) is read as two comparisons
			if entry.Flags&syntax.Named != 0 && isImportType(n.Parent()) {
				m.overwrite(n.Parent(), "T")
			}
		}
	}
	if len(m.masks) == known && len(m.tree.Errors) == 0 { // until then, a comparison may be misread type arguments
		for _, await := range awaits {
			m.wrapAwait(await)
		}
	}
}

func (m *masking) wrapAwait(await syntax.Node) {
	operand := await.First()
	for operand.Kind() == "binary_expression" {
		operand = operand.First()
	}
	m.wrap(int(await.Span().Lo), int(operand.Span().Hi))
}

// isOperation reports whether n binds more loosely than a call.
func isOperation(n syntax.Node) bool {
	switch n.Kind() {
	case "await_expression", "unary_expression", "binary_expression", "ternary_expression", "update_expression",
		"assignment_expression", "augmented_assignment_expression", "yield_expression", "arrow_function",
		"as_expression", "satisfies_expression", "type_assertion":
		return true
	}
	return false
}

// isImportType reports whether a call of import is compared or under typeof, as no promise is.
func isImportType(call syntax.Node) bool {
	user := call.Parent()
	for user.Kind() == "member_expression" {
		user = user.Parent()
	}
	operator := user.Field("operator").Kind()
	return call.Kind() == "call_expression" && (operator == "typeof" || operator == "<" || operator == ">")
}

var declaresUsing = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^using[ \t]+[\pL_$]`) })

var typeScriptGaps = sync.OnceValue(func() []rewrite {
	const name = `[\pL_$][\pL\pN_$]*`
	return []rewrite{
		{regexp.MustCompile(`(?:from|import)\s*['"][^'"\n]*['"][ \t]*((?:assert|with)\s*\{[^{}]*\})`), ""},
		{regexp.MustCompile(`export\s+(type)\s*\*`), ""},
		{regexp.MustCompile(`import\s+(defer)\s*\*`), ""},
		{regexp.MustCompile(`import\s+(source)\s+` + name + `\s+from\b`), ""},
		{regexp.MustCompile(`import(\.(?:defer|source))\s*\(`), ""},
		{regexp.MustCompile(`(?:^|[^\w$.])((?:await[ \t]+)?using)[ \t]+` + name + `\s*(?:[:=]|of\b)`), "const"},
		{regexp.MustCompile(`(?:[<,]|\*/)\s*(?:const\s+)?(in\s+out|in|out)\s+` + name), ""},
		{regexp.MustCompile(`<(<` + name + `[^<>()]*(?:<[^<>]*>[^<>()]*)*>)\(`), ""}, // f<<K>(k: K) => void>
		{regexp.MustCompile(`\?(\.)\d`), "0"},                                        // a?.5:1
		{regexp.MustCompile(`\((a|s|n|b|o|u)(?:ny|tring|umber|oolean|bject|ymbol|nknown|ever)\)\s*=>`), "_"},
		{regexp.MustCompile(`\s(as\s+[\w.<>]+)\s*[\]}]\s*=[^=>]`), ""}, // [a as T] = pair
		{regexp.MustCompile(`typeof\s+(u)ndefined\b`), "_"},
		// Members of a type that only a line break separates.
		{regexp.MustCompile(`[\w\]>]()[ \t]*[\r\n]\s*\[` + name + `:\s*(?:string|number)\]`), ";"},
		{regexp.MustCompile(`[\r\n]\s*(i)n(?:stanceof)?\??:`), "_"},
		// Flow's read-only properties and inexact objects.
		{regexp.MustCompile(`[{|,;]\s*([+-])(?:` + name + `\??|\[[^\[\]]*\]):`), ""},
		{regexp.MustCompile(`(\.\.\.\s*[,;]?)\s*\}`), ""},
		// Words that are keywords only before a name.
		{regexp.MustCompile(`\blet\s+(a)s\b`), "_"},
		{regexp.MustCompile(`\b(u)(?:sing|nique)\s*[-.,;:?!=<>+*/%&|()\[\]}` + "`]"), "_"},
		{regexp.MustCompile(`\b(a)(?:bstract|ccessor)(?:\[|\s*[-.,;:?!=<>+/%&|()\]}` + "`])"), "_"},
	}
})

// A member that is no method of a promise, or a place where only a type can stand.
var importTypes = sync.OnceValue(func() []*regexp.Regexp {
	const call = `(import\(\s*['"][^'"\n]*['"]\s*,?\s*\))`
	return []*regexp.Regexp{regexp.MustCompile(`typeof\s+` + call), regexp.MustCompile(call + `\s*\.\s*[\w$]`)}
})

func (m *masking) maskImportTypes() {
	for _, pattern := range importTypes() {
		for _, call := range m.findInCode(pattern) {
			member := strings.TrimLeft(m.text[call[1]:], ". \t\r\n")
			if !slices.ContainsFunc([]string{"then(", "catch(", "finally("}, func(s string) bool { return strings.HasPrefix(member, s) }) {
				m.add(call[0], call[1], "T")
			}
		}
	}
}

// A tagged template may hold any escape, and a string may hold a NUL, which the lexer takes for the end.
var badCharacter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|([ux])|\\)|(\x00)`)
})

func (m *masking) maskBadCharacters() {
	for _, match := range badCharacter().FindAllStringSubmatchIndex(m.text, -1) {
		if at := max(match[2], match[4]); at >= 0 {
			m.add(at, at+1, "_")
		}
	}
}

var ampersand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&(?:[A-Za-z]{1,30};|#\d{1,5};|#[xX][[:xdigit:]]{1,6};)?`)
})

// maskAmpersands hides each & in JSX that starts no character reference. The broken tree cannot
// tell which are in JSX, so a trial parse with | for every & does.
func (m *masking) maskAmpersands() error {
	var all []mask
	nearError := false
	for _, match := range ampersand().FindAllStringIndex(m.text, -1) {
		if k := (mask{match[0], match[1], "|"}); k.hi == k.lo+1 && !m.seen[k] {
			all = append(all, k)
			nearError = nearError || m.isNearError(k.lo)
		}
	}
	if !nearError {
		return nil
	}
	tree, err := m.parseWith(slices.Concat(m.masks, all))
	if err != nil {
		return err
	}
	trial := masking{text: m.text, tree: tree}
	for _, k := range all {
		if !trial.isCode(k.lo) {
			m.add(k.lo, k.hi, k.with)
		}
	}
	return nil
}

func (m *masking) isNearError(offset int) bool {
	const reach = 200
	errors := m.tree.Errors
	i := sort.Search(len(errors), func(i int) bool { return int(errors[i].Hi)+reach > offset })
	return i < len(errors) && int(errors[i].Lo)-reach < offset
}
