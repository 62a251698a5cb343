package aria

import (
	"html"
	"strings"
)

// name returns the accessible name of an element with a role.
func (e Element) name(role string) value {
	if label := e.label(); label.says() {
		return label
	}
	var own value
	switch tag := e.Tag(); {
	case tag == "img" || tag == "input" && e.Has("type", "image"):
		own = e.attribute("alt")
	case tag == "input" && role == "button":
		if own = e.attribute("value"); !own.set {
			own = computed("") // the browser's own word, in the user's language
		}
	case tag == "fieldset" || tag == "table":
		own = e.caption()
	case tag == "svg" || tag == "optgroup" || tag == "figure":
		own = computed("")
	case namedByContent(role):
		own = e.content(Element{})
	}
	// A control's label may be in another component, and would come before its title.
	if !own.says() && !e.control() {
		own = e.attribute("title")
	}
	return tidy(own)
}

// label returns the text by which ByLabelText finds the element.
func (e Element) label() value {
	if ids := e.attribute("aria-labelledby"); ids.says() {
		return e.textOfOne(Element{}, func(other Element) bool { return other.attribute("id") == ids })
	}
	if label := e.attribute("aria-label"); label.says() {
		return tidy(label)
	}
	if !e.control() && e.Tag() != "button" {
		return value{}
	}
	id := e.attribute("id")
	if !id.set && !e.inLabel() {
		return value{}
	}
	labels := func(other Element) bool {
		if target := other.attribute("htmlFor"); target.set {
			return target == id
		}
		return other.Tag() == "label" && other.node.Span().Contains(e.node.Span())
	}
	for other := range Elements(e.component()) {
		if labels(other) {
			return e.textOfOne(e, labels)
		}
	}
	return value{}
}

func (e Element) inLabel() bool {
	for ancestor := range e.ancestors() {
		if ancestor.Tag() == "label" {
			return true
		}
	}
	return false
}

func (e Element) control() bool {
	tag := e.Tag()
	return tag == "input" || tag == "select" || tag == "textarea" || tag == "output" || tag == "meter" || tag == "progress"
}

// textOfOne returns the content of the only element in e's component that matches.
func (e Element) textOfOne(without Element, matches func(Element) bool) value {
	text, seen := computed(""), 0
	for other := range Elements(e.component()) {
		if matches(other) {
			if seen++; seen > 1 || !other.native() || other.open() || other.attribute("aria-label").set || other.conditionalBeside(e) {
				return computed("")
			}
			text = other.content(without)
		}
	}
	return tidy(text)
}

// conditionalBeside reports whether e is under a condition that does not also hold the other.
func (e Element) conditionalBeside(other Element) bool {
	for node := e.node; !node.Span().Contains(other.node.Span()); node = node.Parent() {
		if !isElement(node) {
			return true
		}
	}
	return false
}

func (e Element) caption() value {
	for child := range e.node.Children() {
		if caption := (Element{node: child}); isElement(child) && (caption.Tag() == "legend" || caption.Tag() == "caption") {
			return caption.content(Element{})
		}
	}
	return value{}
}

// boundary stands where an inner element starts or ends: whether a space goes there depends on CSS.
const boundary = "\x00"

// content returns the text of an element and all inside it, but for one.
func (e Element) content(without Element) value {
	return e.join(func(inner Element) value {
		may, does := inner.hiding()
		switch {
		case inner.node == without.node:
			return literal(boundary)
		case does && inner.native() && !without.node.Exists():
			return literal(boundary)
		case may || !inner.native() || inner.open() || inner.control():
			return computed("")
		}
		for _, naming := range [...]string{"aria-label", "aria-labelledby", "alt", "title"} {
			if inner.attribute(naming).says() {
				return computed("")
			}
		}
		text := inner.content(without)
		text.text = boundary + text.text + boundary
		text.computed = text.computed || inner.Tag() == "title" || inner.Tag() == "style"
		return text
	})
}

// ownText returns the text by which ByText finds the element. Testing Library leaves out inner
// elements and Playwright does not, so there must be none with text.
func (e Element) ownText() value {
	return tidy(e.join(func(inner Element) value {
		if !inner.native() || inner.open() || strings.Trim(inner.content(Element{}).text, boundary) != "" || inner.content(Element{}).computed {
			return computed("")
		}
		return literal(boundary)
	}))
}

// join concatenates an element's children. The text between two of them comes from the source,
// because the grammar leaves white space out of its nodes.
func (e Element) join(textOf func(inner Element) value) value {
	if e.node.Kind() != "jsx_element" {
		return value{}
	}
	var text strings.Builder
	whole, start := e.node.Text(), e.node.Span().Lo
	from := e.opening().Span().Hi
	for child := e.opening().Next(); child.Exists(); child = child.Next() {
		var part value
		switch kind := child.Kind(); {
		case isElement(child):
			part = textOf(Element{node: child})
		case kind == "jsx_expression":
			if part = evaluate(child.First()); part.is("true") || part.is("false") {
				part = value{}
			}
		case kind != "jsx_closing_element":
			continue
		}
		if part.computed {
			return computed("")
		}
		text.WriteString(jsxText(whole[from-start : child.Span().Lo-start]))
		text.WriteString(part.text)
		from = child.Span().Hi
	}
	return literal(text.String())
}

// jsxText applies JSX's rule: white space that holds a line break vanishes at either end.
func jsxText(raw string) string {
	if rest := strings.TrimLeft(raw, " \t\r\n"); strings.ContainsAny(raw[:len(raw)-len(rest)], "\r\n") {
		raw = rest
	}
	if rest := strings.TrimRight(raw, " \t\r\n"); strings.ContainsAny(raw[len(rest):], "\r\n") {
		raw = rest
	}
	return html.UnescapeString(raw)
}

// tidy collapses white space, and gives up on text that tools would spell differently.
func tidy(v value) value {
	if v.computed || !v.set {
		return v
	}
	words := strings.FieldsFunc(v.text, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' })
	kept := words[:0]
	for _, word := range words {
		word = strings.Trim(word, boundary)
		if strings.Contains(word, boundary) || len(strings.Fields("."+word+".")) > 1 {
			return computed("")
		}
		if word != "" {
			kept = append(kept, word)
		}
	}
	return literal(strings.Join(kept, " "))
}
