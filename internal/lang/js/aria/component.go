package aria

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/syntax"
)

// As returns a component's element as the HTML element that the component stands for. It fails if
// a prop may make the component render another tag, or add to its name.
func (e Element) As(tag string) (Element, bool) {
	for attribute := range e.opening().Children() {
		name := strings.ToLower(attribute.First().Text())
		changesTag := slices.Contains([]string{"as", "aschild", "component", "tag", "render", "to"}, name) || name == "href" && tag != "a"
		addsToName := containsAny(name, "icon", "section", "loading", "tooltip") || name == "label" && tag == "button"
		if attribute.Kind() == "jsx_attribute" && (changesTag || addsToName && !e.attribute("aria-label").says()) {
			return Element{}, false
		}
	}
	return Element{node: e.node, as: tag}, true
}

// Forwarded returns the one element of a component to which it hands on its props and children,
// adding no role or words of its own.
func Forwarded(component syntax.Node) (inner Element, ok bool) {
	parameters := component.Field("parameters").Text()
	if containsAny(parameters, "data-test", "aria-label", "placeholder") {
		return Element{}, false
	}
	for element := range Elements(component) {
		if element.opening().Child("jsx_expression").Exists() {
			if ok {
				return Element{}, false
			}
			inner, ok = element, true
		}
	}
	if _, hides := inner.hiding(); !ok || hides || inner.namesItself() {
		return Element{}, false
	}
	if kind := inner.attribute("type"); kind.set && kind.text != "type" && inner.Tag() == "input" {
		return Element{}, false
	}
	words := inner.words()
	return inner, slices.Equal(words, []string{"children"}) || len(words) == 0 && !strings.Contains(parameters, "children")
}

func (e Element) namesItself() bool {
	return slices.ContainsFunc([]string{"role", "aria-label", "aria-labelledby", "alt"}, func(name string) bool { return e.attribute(name).set })
}

// words lists the texts and expressions that an element always shows. What it shows on a condition, as a spinner, is left out.
func (e Element) words() (words []string) {
	if e.node.Kind() != "jsx_element" {
		return nil
	}
	for child := e.opening().Next(); child.Exists(); child = child.Next() {
		switch inner := child.First(); {
		case isElement(child):
			if words = append(words, Element{node: child}.words()...); (Element{node: child}).namesItself() {
				words = append(words, child.Text())
			}
		case child.Kind() == "jsx_expression":
			if inner.Exists() && inner.Field("operator").Text() != "&&" {
				words = append(words, strings.TrimPrefix(inner.Text(), "props."))
			}
		case child.Kind() != "jsx_closing_element" && strings.TrimSpace(child.Text()) != "":
			words = append(words, child.Text())
		}
	}
	return words
}
