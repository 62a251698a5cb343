package formula

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// slotPrefix starts the identifier that stands for a known name, so that names with spaces,
// hyphens or the spelling of a keyword get through the parser.
const slotPrefix = "$slot"

var closingQuotes = map[rune]rune{'"': '"', '\'': '\'', '“': '”', '‘': '’', '「': '」', '”': '”', '＂': '＂'}

// spellings are the other ways in which people write operators; a longer one comes first.
var spellings = [...][2]string{
	{"===", "=="}, {"!==", "!="}, {"==", "=="}, {"!=", "!="}, {"<=", "<="}, {">=", ">="}, {"<>", "!="}, {"=", "=="},
	{"≥", ">="}, {"≧", ">="}, {"≤", "<="}, {"≦", "<="}, {"≠", "!="}, {"×", "*"}, {"÷", "/"}, {"−", "-"}, {"、", ","},
	{"かつ", " and "}, {"または", " or "},
	{"//", " % " + floorMark + " ** "},
	{"/*", " | "}, // the parser would drop the rest as a comment; this makes it refuse
}

var keywords = [...][2]string{
	{"starts with", "startsWith"}, {"ends with", "endsWith"}, {"mod", "%"}, {"blank", "nil"}, {"else", "else"},
	{"is not empty", `!= ""`}, {"is empty", `== ""`}, {"is present", `!= ""`}, {"is given", `!= ""`}, {"is missing", `== ""`},
	{"is at least", ">="}, {"is at most", "<="}, {"is greater than", ">"}, {"is less than", "<"}, {"is after", ">"}, {"is before", "<"},
	{"is one of", "in"}, {"is not one of", "not in"}, {"is in", "in"}, {"is not in", "not in"}, {"is between", "between"},
	{"is not", "!="}, {"is", "=="},
	{"and", "and"}, {"or", "or"}, {"not", "not"}, {"in", "in"}, {"between", "between"}, {"true", "true"}, {"false", "false"},
	{"null", "nil"}, {"none", "nil"}, {"empty", "nil"},
}

// Narrow maps full-width ASCII and the wide and no-break spaces to their plain forms.
func Narrow(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r == '\u3000' || r == '\u00A0' || r == '\u202F':
		return ' '
	}
	return r
}

// normalize rewrites an expression as people type it into the parser's syntax.
func normalize(text string, scope Scope) string {
	var out strings.Builder
	text = Ungroup(text)
	between := false // its `and` is still to come
	for text != "" {
		start := strings.IndexFunc(text, func(r rune) bool { return closingQuotes[r] != 0 })
		if start < 0 {
			start = len(text)
		}
		for code := strings.Map(Narrow, text[:start]); code != ""; {
			token, size := nextToken(code, scope)
			if strings.HasSuffix(out.String(), "].") { // a column, whatever else has its name
				size = wordSize(code)
				token = code[:size]
			} else if isInfix(token) && strings.HasPrefix(code[size:], "(") && !endsOperand(out.String()) {
				token = "_" + token // called as a function, which the parser would not allow
			} else if token == "%" && isPercentage(out.String(), code[size:]) {
				token = " * 0.01"
			} else if (token == "days" || token == "day") && endsOperand(out.String()) {
				token = "" // in `due + 30 days`; dates count in them anyway
			}
			if code = code[size:]; token == "between" {
				token, between = "in", true
			} else if token == "and" && between {
				token, between = "..", false
			}
			out.WriteString(token)
		}
		var literal string
		literal, text = cutLiteral(text[start:])
		out.WriteString(literal)
	}
	return pythonChoices(bracketLists(out.String()))
}

func cutLiteral(text string) (literal, rest string) {
	if text == "" {
		return "", ""
	}
	open, size := utf8.DecodeRuneInString(text)
	var content strings.Builder
	for rest = text[size:]; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
		switch {
		case r == closingQuotes[open]:
			return strconv.Quote(content.String()), rest
		case r == '\\' && rest != "" && strings.ContainsRune(`"'\`, rune(rest[0])):
			content.WriteByte(rest[0])
			rest = rest[1:]
		default:
			content.WriteRune(r)
		}
	}
	return `"`, "" // left open, for the parser to refuse
}

func nextToken(code string, scope Scope) (token string, size int) {
	if slot, size := longestName(code, scope); size > 0 {
		return slotPrefix + strconv.Itoa(slot), size
	}
	if token, size := japaneseComparison(code, scope); size > 0 {
		return token, size
	}
	if size := len("2006-01-02"); len(code) >= size {
		if _, ok := ParseDate(code[:size]); ok {
			return strconv.Quote(code[:size]), size
		}
	}
	for _, spelling := range spellings {
		if strings.HasPrefix(code, spelling[0]) {
			return spelling[1], len(spelling[0])
		}
	}
	for _, keyword := range keywords {
		if startsWithWord(code, keyword[0]) {
			return keyword[1], len(keyword[0])
		}
	}
	size = wordSize(code)
	return code[:size], size
}

func wordSize(code string) int {
	first, size := utf8.DecodeRuneInString(code)
	for isWordRune(first) && !endsWord(code[size:]) {
		_, next := utf8.DecodeRuneInString(code[size:])
		size += next
	}
	return size
}

func longestName(code string, scope Scope) (slot, size int) {
	exact := false
	for _, name := range scope.Names {
		text := strings.Map(Narrow, name.Text)
		if !startsWithWord(code, text) || strings.HasPrefix(code[len(text):], "(") {
			continue
		}
		if same := strings.HasPrefix(code, text); len(text) > size || len(text) == size && same && !exact {
			slot, size, exact = name.Slot, len(text), same
		}
	}
	return slot, size
}

func startsWithWord(code, word string) bool {
	return word != "" && len(code) >= len(word) && strings.EqualFold(code[:len(word)], word) && endsWord(code[len(word):])
}

// endsWord reports whether rest can follow a whole word. Japanese has no spaces around its operators.
func endsWord(rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	return !isWordRune(next) || strings.HasPrefix(rest, "かつ") || strings.HasPrefix(rest, "または") || predicate().MatchString(rest)
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// bracketLists turns the list of `in (a, b)`, as SQL and Python write it, into `in [a, b]`.
func bracketLists(code string) string {
	out := []byte(code)
	var lists []bool
	for i, quoted := 0, false; i < len(out); i++ {
		switch c := out[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && c == '(':
			list := strings.HasSuffix(strings.TrimRight(code[:i], " "), " in")
			if lists = append(lists, list); list {
				out[i] = '['
			}
		case !quoted && c == ')' && len(lists) > 0:
			if lists[len(lists)-1] {
				out[i] = ']'
			}
			lists = lists[:len(lists)-1]
		}
	}
	return string(out)
}
