package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

const reasonToFill = "TODO: say why"

// ignoreLine writes an ignore comment above the finding's line.
func ignoreLine(file *source.File, found finding.Finding) textEdit {
	line := found.Location.Start.Line
	for line > 1 && strings.HasSuffix(file.Slice(file.Line(line-1)), `\`) {
		line-- // a comment would cut a continued line
	}
	return commentAbove(file, line, "testvet:ignore "+found.Rule+" "+reasonToFill)
}

// amongElements reports whether a line is a child of a JSX element, where // would be shown as text.
func amongElements(file *source.File, line int) bool {
	if !slices.Contains([]string{".tsx", ".jsx", ".js"}, strings.ToLower(filepath.Ext(file.Path))) {
		return false
	}
	span := file.Line(line)
	above, text := strings.TrimSpace(file.Text[:span.Lo]), strings.TrimSpace(file.Slice(span))
	if strings.Contains(above[strings.LastIndexByte(above, '\n')+1:], "// ") {
		return false
	}
	if strings.HasSuffix(above, "}") {
		return strings.HasPrefix(text, "<") || strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "{...")
	}
	return strings.HasSuffix(above, ">") && !strings.HasSuffix(above, "=>")
}

// ignoreFile writes an ignore comment above the first line of code. What comes before must stay
// first: a shebang, PHP's opening tag, or a docblock with a runner's pragma.
func ignoreFile(file *source.File, found finding.Finding) textEdit {
	line, inBlock := 1, false
	for ; line < found.Location.Start.Line; line++ {
		text := strings.TrimSpace(file.Slice(file.Line(line)))
		if inBlock || strings.HasPrefix(text, "/*") {
			inBlock = !strings.Contains(text, "*/")
		} else if !isPreamble(text) {
			break
		}
	}
	return commentAbove(file, line, "testvet:ignore-file "+found.Rule+" "+reasonToFill)
}

func isPreamble(line string) bool {
	return line == "" || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "<?") ||
		strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "#[")
}

// commentAbove keeps the line's indentation and the file's line ends.
func commentAbove(file *source.File, line int, comment string) textEdit {
	text := file.Slice(file.Line(line))
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	switch {
	case strings.EqualFold(filepath.Ext(file.Path), ".gd"):
		comment = "# " + comment
	case amongElements(file, line):
		comment = "{/* " + comment + " */}"
	default:
		comment = "// " + comment
	}
	lineEnd := "\n"
	if strings.Contains(file.Text, "\r\n") {
		lineEnd = "\r\n"
	}
	at := position{Line: line - 1}
	return textEdit{textRange{at, at}, indent + comment + lineEnd}
}
