// Package escape keeps users' text (titles, paths, messages) from taking effect where it is shown.
package escape

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Terminal makes text one inert line: control and direction characters are spelled out, and so
// are the markers with which CI systems take commands from a log.
func Terminal(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	line := logCommands.Replace(out.String())
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

var logCommands = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

var markdown = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`,
	"#", `\#`, "$", `\$`, "&", "&amp;", "<", "&lt;", ">", "&gt;",
)

// Markdown makes text inert in a paragraph, heading or table cell.
func Markdown(text string) string { return markdown.Replace(Terminal(text)) }

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Shell joins arguments into a command that can be pasted into a POSIX shell.
func Shell(arguments ...string) string {
	quoted := make([]string, len(arguments))
	for i, argument := range arguments {
		quoted[i] = argument
		if !plainWord.MatchString(argument) {
			quoted[i] = "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
