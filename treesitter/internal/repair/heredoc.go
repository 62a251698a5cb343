package repair

import "strings"

// endHeredocs breaks the line after a closing tag that more code follows, as in `TEXT]`. The grammar
// sees a tag only before `;`, `,` or `)`, and would read on to the next heredoc's, without an error.
func (m *masking) endHeredocs() {
	for rest := m.text; ; {
		_, opener, found := strings.Cut(rest, "<<<")
		if !found {
			return
		}
		tag, body := cutName(strings.TrimLeft(opener, " \t'\""))
		if rest = strings.TrimLeft(body, `'"`); tag == "" || rest == "" || rest[0] != '\n' && rest[0] != '\r' {
			continue
		}
		rest = afterClosingTag(rest, tag)
		if next := strings.TrimLeft(rest, " \t"); next != "" && !strings.ContainsRune(";,)\r\n", rune(next[0])) {
			end := len(m.text) - len(rest)
			m.add(end, end, "\n")
		}
	}
}

// afterClosingTag returns what follows a tag at the start of a line, or "" if no line starts with it.
func afterClosingTag(body, tag string) string {
	for {
		end := strings.IndexAny(body, "\r\n")
		if end < 0 {
			return ""
		}
		var name string
		if name, body = cutName(strings.TrimLeft(body[end:], " \t\r\n")); name == tag {
			return body
		}
	}
}

func cutName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || r >= 0x80 || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z'
	})
	return text[:len(text)-len(rest)], rest
}
