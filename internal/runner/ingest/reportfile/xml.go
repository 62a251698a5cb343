package reportfile

import (
	"errors"
	"fmt"
	"html"
	"strconv"
	"strings"
)

const (
	maxDepth    = 200
	maxElements = 4_000_000
)

// ErrCutShort comes with the elements that precede the cut.
var ErrCutShort = errors.New("it ends in the middle, so the tool was stopped while writing it; run the tool again")

// Element is an XML element. Its methods accept nil.
type Element struct {
	Name       string // without a namespace prefix
	Children   []*Element
	Closed     bool // false if the text ended inside it
	attributes []attribute
	text       []string
}

type attribute struct{ name, value string }

// Attr returns an attribute's value, or "".
func (e *Element) Attr(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Lookup returns an attribute's value, and whether it is there.
func (e *Element) Lookup(name string) (string, bool) {
	if e != nil {
		for _, a := range e.attributes {
			if a.name == name {
				return a.value, true
			}
		}
	}
	return "", false
}

// Int returns an attribute as a whole number, or 0.
func (e *Element) Int(name string) int {
	value, found := e.Lookup(name)
	if !found {
		return 0
	}
	number, _ := strconv.Atoi(strings.TrimSpace(value))
	return number
}

// Text returns the text directly inside the element.
func (e *Element) Text() string {
	if e == nil {
		return ""
	}
	return strings.Join(e.text, "")
}

// All returns the elements of a name below e, without looking inside them.
func (e *Element) All(name string) []*Element {
	if e == nil {
		return nil
	}
	var found []*Element
	for _, child := range e.Children {
		if child.Name == name {
			found = append(found, child)
		} else {
			found = append(found, child.All(name)...)
		}
	}
	return found
}

// Child returns the first child of a name, or nil.
func (e *Element) Child(name string) *Element {
	if e != nil {
		for _, child := range e.Children {
			if child.Name == name {
				return child
			}
		}
	}
	return nil
}

// ParseXML returns a nameless element that holds the document's roots. Unlike encoding/xml, it
// accepts what runners really write: control characters, unescaped attribute values, and several
// documents in one file. It expands no entity that a document defines.
func ParseXML(text string) (*Element, error) {
	document := &Element{}
	p := xmlParser{rest: text, open: []*Element{document}}
	for p.rest != "" {
		if err := p.step(); err != nil {
			return document, err
		}
	}
	if len(p.open) > 1 {
		return document, ErrCutShort
	}
	return document, nil
}

type xmlParser struct {
	rest       string
	open       []*Element
	count      int
	elements   []Element   // allocated in blocks
	attributes []attribute // likewise
}

func (p *xmlParser) step() error {
	var err error
	switch {
	case p.rest[0] != '<' || len(p.rest) == 1:
		p.characters()
	case isNameStart(p.rest[1]):
		err = p.startTag()
	case p.rest[1] == '/':
		err = p.endTag()
	case strings.HasPrefix(p.rest, "<![CDATA["):
		var data string
		data, err = p.until("]]>")
		p.addText(strings.TrimPrefix(data, "<![CDATA["))
	case strings.HasPrefix(p.rest, "<!--"):
		_, err = p.until("-->")
	case p.rest[1] == '?' || p.rest[1] == '!':
		_, err = p.until(">")
	default:
		p.characters()
	}
	return err
}

func (p *xmlParser) until(end string) (string, error) {
	before, after, found := strings.Cut(p.rest, end)
	p.rest = after
	if !found {
		return before, ErrCutShort
	}
	return before, nil
}

func (p *xmlParser) characters() {
	end := strings.IndexByte(p.rest[1:], '<') + 1
	if end == 0 {
		end = len(p.rest)
	}
	if text := p.rest[:end]; skipSpace(text) != "" {
		p.addText(unescape(text))
	}
	p.rest = p.rest[end:]
}

func (p *xmlParser) addText(text string) {
	parent := p.open[len(p.open)-1]
	parent.text = append(parent.text, text)
}

func (p *xmlParser) startTag() error {
	if p.count++; p.count > maxElements || len(p.open) > maxDepth {
		return fmt.Errorf("it has over %d elements or %d levels of nesting; split the run into shards", maxElements, maxDepth)
	}
	if len(p.elements) == 0 {
		p.elements = make([]Element, min(p.count, 512))
	}
	element := &p.elements[0]
	p.elements = p.elements[1:]
	element.Name, p.rest = cutName(p.rest[1:])
	element.Name = localName(element.Name)
	p.readAttributes(element)
	tail, err := p.until(">")
	if err != nil {
		return err
	}
	parent := p.open[len(p.open)-1]
	parent.Children = append(parent.Children, element)
	if element.Closed = strings.HasSuffix(tail, "/"); !element.Closed {
		p.open = append(p.open, element)
	}
	return nil
}

func (p *xmlParser) readAttributes(element *Element) {
	if cap(p.attributes) < 16 {
		p.attributes = make([]attribute, 0, 1024)
	}
	list := p.attributes
	for {
		name, quoted, found := cutAttributeName(p.rest)
		if !found {
			break
		}
		var value string
		value, p.rest = cutValue(quoted)
		list = append(list, attribute{name, unescape(value)})
	}
	element.attributes, p.attributes = list[:len(list):len(list)], list[len(list):]
}

// endTag also closes the elements that stray markup in a message left open.
func (p *xmlParser) endTag() error {
	tag, err := p.until(">")
	if err != nil {
		return err
	}
	name := localName(strings.TrimSpace(tag[2:]))
	for depth := len(p.open) - 1; depth > 0; depth-- {
		if p.open[depth].Name == name {
			p.open[depth].Closed = true
			p.open = p.open[:depth]
			break
		}
	}
	return nil
}

// cutAttributeName reads `name=` and returns the rest, which starts with a quote.
func cutAttributeName(text string) (name, quoted string, found bool) {
	name, text = cutName(skipSpace(text))
	text, found = strings.CutPrefix(skipSpace(text), "=")
	text = skipSpace(text)
	return name, text, found && name != "" && text != "" && (text[0] == '"' || text[0] == '\'')
}

// cutValue ends a value at the first quote that the tag's end or another attribute follows.
func cutValue(quoted string) (value, rest string) {
	for end := 1; ; end++ {
		next := strings.IndexByte(quoted[end:], quoted[0])
		if next < 0 {
			return quoted[1:], ""
		}
		end += next
		after := skipSpace(quoted[end+1:])
		if _, _, more := cutAttributeName(after); more || strings.HasPrefix(after, ">") || strings.HasPrefix(after, "/>") {
			return quoted[1:end], after
		}
	}
}

func cutName(text string) (name, rest string) {
	end := 0
	for end < len(text) && (isNameStart(text[end]) || text[end] >= '-' && text[end] <= ':' && text[end] != '/') {
		end++
	}
	return text[:end], text[end:]
}

func localName(name string) string { return name[strings.IndexByte(name, ':')+1:] }

func isNameStart(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }

func skipSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// unescape expands only complete references, where html.UnescapeString would also change "a&copy=1".
func unescape(text string) string {
	if strings.IndexByte(text, '&') < 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for {
		before, after, found := strings.Cut(text, "&")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		name, _, closed := strings.Cut(after[:min(len(after), 10)], ";")
		if expanded := entity(name); closed && expanded != "" {
			out.WriteString(expanded)
			text = after[len(name)+1:]
		} else {
			out.WriteByte('&')
			text = after
		}
	}
}

func entity(name string) string {
	switch name {
	case "gt":
		return ">"
	case "lt":
		return "<"
	case "amp":
		return "&"
	case "quot":
		return `"`
	case "apos":
		return "'"
	}
	if strings.HasPrefix(name, "#") {
		return html.UnescapeString("&" + name + ";")
	}
	return ""
}
