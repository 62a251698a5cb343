// Package aria works out, from JSX alone, how users find an element: by its role, accessible
// name, label or text. It claims nothing that depends on a value computed at run time.
package aria

import (
	"cmp"
	"html"
	"iter"
	"strings"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// Element is a JSX element, with or without children.
type Element struct {
	node syntax.Node
	as   string // the HTML tag that a component is known to stand for
}

// value is text as far as the source shows it. The zero value is known to be absent.
type value struct {
	text     string
	set      bool
	computed bool // then text is the expression
}

func literal(text string) value { return value{text: text, set: true} }

func computed(expression string) value { return value{text: expression, set: true, computed: true} }

func (v value) is(text string) bool { return v.set && !v.computed && v.text == text }

// says reports whether v may hold words.
func (v value) says() bool { return v.computed || strings.TrimSpace(v.text) != "" }

// Elements yields the elements under a node, in source order.
func Elements(under syntax.Node) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for node := range under.Descendants() {
			if isElement(node) && !yield(Element{node: node}) {
				return
			}
		}
	}
}

func isElement(node syntax.Node) bool {
	kind := node.Kind()
	return kind == "jsx_element" || kind == "jsx_self_closing_element"
}

// Node returns the whole element.
func (e Element) Node() syntax.Node { return e.node }

// Span returns the name in the opening tag.
func (e Element) Span() source.Span { return e.opening().Field("name").Span() }

// Tag returns the element's name, or "" for a fragment.
func (e Element) Tag() string { return cmp.Or(e.as, e.opening().Field("name").Text()) }

// Has reports whether the element sets an attribute to this text.
func (e Element) Has(attribute, text string) bool { return e.attribute(attribute).is(text) }

// Literals yields the name and text of each attribute whose value is written out.
func (e Element) Literals() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for attribute := range e.opening().Children() {
			if attribute.Kind() != "jsx_attribute" {
				continue
			}
			if given := valueOf(attribute); given.set && !given.computed && !yield(attribute.First().Text(), given.text) {
				return
			}
		}
	}
}

func (e Element) opening() syntax.Node {
	if e.node.Kind() == "jsx_element" {
		return e.node.First()
	}
	return e.node
}

// native reports whether the tag is HTML's: not a component, a fragment or a custom element.
func (e Element) native() bool {
	tag := e.Tag()
	return tag != "" && tag[0] >= 'a' && tag[0] <= 'z' && !strings.ContainsAny(tag, ".-:")
}

// open reports whether attributes or content may come from elsewhere.
func (e Element) open() bool {
	return e.opening().Child("jsx_expression").Exists() || e.attribute("dangerouslySetInnerHTML").set || e.attribute("children").set
}

func (e Element) attribute(name string) value {
	var found value
	for attribute := range e.opening().Children() {
		if attribute.Kind() == "jsx_attribute" && attribute.First().Text() == name {
			found = valueOf(attribute)
		}
	}
	return found
}

func valueOf(attribute syntax.Node) value {
	switch given := attribute.First().Next(); given.Kind() {
	case "":
		return literal("true")
	case "string":
		return literal(html.UnescapeString(unquote(given.Text())))
	default:
		return evaluate(given.First())
	}
}

func evaluate(expression syntax.Node) value {
	text := expression.Text()
	switch expression.Kind() {
	case "", "null", "undefined":
		return value{}
	case "true", "false", "number":
		return literal(text)
	case "string", "template_string":
		if !strings.Contains(text, `\`) && !expression.Child("template_substitution").Exists() {
			return literal(unquote(text))
		}
	}
	return computed(text)
}

func unquote(quoted string) string {
	if len(quoted) < 2 {
		return ""
	}
	return quoted[1 : len(quoted)-1]
}

// ancestors yields the elements around e, from the nearest.
func (e Element) ancestors() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for node := e.node.Parent(); node.Exists(); node = node.Parent() {
			if isElement(node) && !yield(Element{node: node}) {
				return
			}
		}
	}
}

// component returns the function that renders e: the nearest that is not itself inside JSX.
func (e Element) component() syntax.Node {
	node := e.node
	for ancestor := range e.ancestors() {
		node = ancestor.node
	}
	for ; node.Parent().Exists(); node = node.Parent() {
		switch node.Kind() {
		case "arrow_function", "function_declaration", "function_expression", "function", "method_definition":
			return node
		}
	}
	return node
}

// hiding tells whether the element's own attributes take it out of the accessibility tree.
func (e Element) hiding() (may, does bool) {
	for _, name := range [...]string{"aria-hidden", "hidden", "inert"} {
		if flag := e.attribute(name); flag.set && !flag.is("false") {
			may, does = true, does || !flag.computed
		}
	}
	if e.Tag() == "input" && e.Has("type", "hidden") {
		return true, true
	}
	style := e.attribute("style").text
	may = may || style != "" && (!strings.HasPrefix(style, "{") || containsAny(style, "...", "none", "visibility"))
	may = may || containsAny(e.attribute("className").text, "hidden", "invisible", "d-none") && !strings.Contains(e.attribute("className").text, "-hidden")
	return may || e.Tag() == "dialog" && !e.Has("open", "true") || e.Tag() == "template", does
}

// besideOverlay reports whether a component that is written as open stands beside the element.
// Dialogs and popovers hide the rest of the page from queries by role.
func (e Element) besideOverlay() bool {
	for other := range Elements(e.component()) {
		if !other.native() && !other.node.Span().Contains(e.node.Span()) &&
			(other.Has("open", "true") || other.Has("isOpen", "true") || other.Has("defaultOpen", "true")) {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
