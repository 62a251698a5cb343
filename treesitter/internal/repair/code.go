package repair

import (
	"iter"
	"sort"
	"strings"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// isLiteral reports whether a node holds text and no code, in either language.
func isLiteral(n syntax.Node) bool {
	switch n.Kind() {
	case "comment", "string", "string_fragment", "regex", "jsx_text",
		"encapsed_string", "heredoc", "nowdoc", "shell_command_expression", "text":
		return n.Is(syntax.Named)
	}
	return false
}

// literalsFrom returns the strings and comments that end after an offset.
func (m *masking) literalsFrom(offset int) []source.Span {
	if m.literals == nil {
		m.literals = []source.Span{}
		for i := uint32(0); int(i) < len(m.tree.Entries); i++ {
			if n := m.tree.Node(i); isLiteral(n) {
				m.literals = append(m.literals, n.Span())
				i = m.tree.Entries[i].End - 1
			}
		}
	}
	return m.literals[sort.Search(len(m.literals), func(i int) bool { return int(m.literals[i].Hi) > offset }):]
}

func (m *masking) isCode(offset int) bool {
	literals := m.literalsFrom(offset)
	return len(literals) == 0 || offset < int(literals[0].Lo)
}

// maxConstruct bounds a search for the end of a construct, so that unclosed ones stay cheap.
const maxConstruct = 64 << 10

// code yields the bytes from an offset on that are outside strings and comments.
func (m *masking) code(from int) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		literals := m.literalsFrom(from)
		for i := from; i < min(len(m.text), from+maxConstruct); i++ {
			if len(literals) > 0 && i >= int(literals[0].Lo) {
				i, literals = int(literals[0].Hi)-1, literals[1:]
			} else if !yield(i, m.text[i]) {
				return
			}
		}
	}
}

// find returns the offset of the first of some bytes that is in no bracket opened after from.
// It gives up at a bracket that closes one opened earlier.
func (m *masking) find(from int, stops string) (offset int, ok bool) {
	depth := 0
	for i, c := range m.code(from) {
		switch {
		case depth == 0 && strings.IndexByte(stops, c) >= 0:
			return i, true
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			if depth--; depth < 0 {
				return 0, false
			}
		}
	}
	return 0, false
}

// after returns the offset that follows the partner of the bracket at open.
func (m *masking) after(open int) (offset int, ok bool) {
	offset, ok = m.find(open+1, ")]}")
	return offset + 1, ok
}

// continuesWith reports whether the next code from an offset on starts with one of some tokens.
func (m *masking) continuesWith(from int, tokens ...string) bool {
	for i, c := range m.code(from) {
		if c <= ' ' {
			continue
		}
		for _, token := range tokens {
			if strings.HasPrefix(m.text[i:], token) {
				return true
			}
		}
		break
	}
	return false
}
