package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/source"
)

const (
	jsonVersion = "1"
	maxDepth    = 8
)

// node is a JSON value with its line, and with an object's members in their order.
type node struct {
	line     int
	key      string
	kind     json.Delim // '{', '[', or zero for a scalar
	text     string
	children []node
}

// JSON reads the JSON form: each member is a section, holding an object of settings, an array of
// rows, or prose.
func JSON(file *source.File) (*Document, error) {
	decoder := json.NewDecoder(strings.NewReader(file.Text))
	decoder.UseNumber()
	root, err := readNode(decoder, file, 0)
	if err == nil {
		if _, end := decoder.Token(); !errors.Is(end, io.EOF) || root.kind != '{' {
			err = errors.New("the file must hold one object")
		}
	}
	if err != nil {
		line := file.LineOf(uint32(decoder.InputOffset()))
		return nil, &Error{line, fmt.Sprintf("this is not valid JSON (%v); correct it here or just after", err)}
	}
	title := &Section{Depth: 1, Line: 1}
	document := &Document{Sections: []*Section{title}}
	for _, member := range root.children {
		switch strings.ToLower(member.key) {
		case "$schema", "$comment":
		case "version":
			if member.text != jsonVersion {
				return nil, &Error{member.line, fmt.Sprintf("version %s is not known; write 1, or upgrade testvet", member.text)}
			}
		case "title":
			title.Heading = member.text
		case "description":
			title.add(member)
		default:
			section := &Section{Heading: member.key, Depth: 2, Line: member.line}
			section.add(member)
			document.Sections = append(document.Sections, section)
		}
	}
	return document, nil
}

func readNode(decoder *json.Decoder, file *source.File, depth int) (node, error) {
	token, err := decoder.Token()
	if err != nil {
		return node{}, err
	}
	result := node{line: file.LineOf(uint32(decoder.InputOffset()) - 1)}
	kind, nested := token.(json.Delim)
	switch {
	case depth > maxDepth:
		return result, fmt.Errorf("nested deeper than %d levels", maxDepth)
	case token == nil:
		return result, nil
	case !nested:
		if number, ok := token.(json.Number); ok {
			token = strings.TrimSuffix(string(number), ".0") // as writers with only floats spell a whole number
		}
		result.text = strings.TrimSpace(fmt.Sprint(token))
		return result, nil
	}
	for result.kind = kind; decoder.More(); {
		var key json.Token = ""
		if kind == '{' {
			if key, err = decoder.Token(); err != nil {
				return result, err
			}
		}
		child, err := readNode(decoder, file, depth+1)
		if err != nil {
			return result, err
		}
		if child.key = fmt.Sprint(key); child.key != "$comment" {
			result.children = append(result.children, child)
		}
	}
	_, err = decoder.Token()
	return result, err
}

func (s *Section) add(value node) {
	if value.kind == 0 && value.text != "" {
		s.Prose = append(s.Prose, Paragraph{value.line, value.text})
	}
	for _, child := range value.children {
		switch {
		case value.kind == '{':
			s.Rows = append(s.Rows, Row{Line: child.line, Cells: []Cell{{"setting", child.key}, {"value", child.flat()}}})
		case child.kind == '{':
			row := Row{Line: child.line}
			for _, member := range child.children {
				row.Cells = append(row.Cells, Cell{member.key, member.flat()})
			}
			s.Rows = append(s.Rows, row)
		default:
			s.add(child)
		}
	}
}

// flat writes a list or an object as the Markdown form would.
func (n node) flat() string {
	if n.kind == 0 {
		return n.text
	}
	parts := make([]string, len(n.children))
	for i, child := range n.children {
		parts[i] = strings.TrimSpace(child.key + " " + child.flat())
	}
	return strings.Join(parts, ", ")
}
