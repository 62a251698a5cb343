package aria

import "strings"

// NativeRole returns the role that a tag has whatever its attributes and place, or "".
func NativeRole(tag string) string {
	switch tag {
	case "article", "blockquote", "button", "caption", "dialog", "figure", "main", "meter", "option", "table":
		return tag
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return "heading"
	case "ul", "ol", "menu":
		return "list"
	case "fieldset", "details", "optgroup":
		return "group"
	case "li":
		return "listitem"
	case "nav":
		return "navigation"
	case "hr":
		return "separator"
	case "output":
		return "status"
	case "progress":
		return "progressbar"
	case "textarea":
		return "textbox"
	case "tr":
		return "row"
	}
	return ""
}

// role leaves out the roles that nobody queries (generic, paragraph), and those on which
// browsers and Testing Library disagree (a header's, a th's without a scope).
func (e Element) role() value {
	given := e.attribute("role")
	switch words := strings.Fields(given.text); {
	case given.computed:
		return given
	case len(words) > 0 && (words[0] == "none" || words[0] == "presentation"):
		return value{}
	case len(words) > 0:
		return literal(words[0])
	}
	for _, deciding := range [...]string{"type", "multiple", "size", "scope"} {
		if attribute := e.attribute(deciding); attribute.computed && e.Tag() != "button" {
			return attribute
		}
	}
	if role := e.implicitRole(); role != "" {
		return literal(role)
	}
	return value{}
}

func (e Element) implicitRole() string {
	labelled := e.attribute("aria-label").says() || e.attribute("aria-labelledby").says()
	switch tag := e.Tag(); {
	case tag == "input":
		return inputRole(e.attribute("type").text, e.attribute("list").set)
	case tag == "a" && e.attribute("href").says():
		return "link"
	case tag == "img" && !e.Has("alt", ""):
		return "img"
	case tag == "select" && (e.Has("multiple", "true") || e.attribute("size").set && !e.Has("size", "1")):
		return "listbox"
	case tag == "select":
		return "combobox"
	case tag == "form" && labelled:
		return "form"
	case tag == "section" && labelled:
		return "region"
	case tag == "aside" && labelled:
		return "complementary"
	case tag == "td":
		return "cell"
	case tag == "th" && e.Has("scope", "col"):
		return "columnheader"
	case tag == "th" && e.Has("scope", "row"):
		return "rowheader"
	default:
		return NativeRole(tag)
	}
}

func inputRole(kind string, suggests bool) string {
	switch kind {
	case "button", "submit", "reset", "image":
		return "button"
	case "checkbox", "radio":
		return kind
	case "range":
		return "slider"
	case "number":
		return "spinbutton"
	case "", "text", "email", "tel", "url", "search":
		if suggests {
			return "combobox"
		}
		if kind == "search" {
			return "searchbox"
		}
		return "textbox"
	}
	return "" // passwords, files, dates and colours have none
}

func namedByContent(role string) bool {
	switch role {
	case "button", "cell", "checkbox", "columnheader", "gridcell", "heading", "link", "menuitem", "menuitemcheckbox",
		"menuitemradio", "option", "radio", "rowheader", "switch", "tab", "tooltip", "treeitem":
		return true
	}
	return false
}

// standsAlone reports whether a screen rarely has two elements of a role, so that it needs no name.
func standsAlone(role string) bool {
	switch role {
	case "alert", "alertdialog", "banner", "contentinfo", "dialog", "grid", "log", "main", "menu", "menubar",
		"progressbar", "search", "status", "table", "tablist", "timer", "toolbar", "tree":
		return true
	}
	return false
}
