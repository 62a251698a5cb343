package aria

import (
	"strconv"
	"strings"
)

// Sight says how much the source shows of an element.
type Sight uint8

// The degrees of sight.
const (
	Unclear Sight = iota // a component, or attributes from elsewhere
	Nothing              // it has no role, label or text by which a user would find it
	Partial              // it has a role, but its name is computed or does not single it out
	Certain              // the query finds it
)

// Query is a query of the first priority.
type Query struct {
	By   string // Role, LabelText, PlaceholderText or Text
	Role string
	Text string // with a role, the name
}

// Find returns the best query for the element, without regard to other elements.
func (e Element) Find() (Query, Sight) {
	if !e.native() || e.open() {
		return Query{}, Unclear
	}
	mayHide, hides := e.hiding()
	for ancestor := range e.ancestors() {
		may, does := ancestor.hiding()
		mayHide, hides = mayHide || may, hides || does && ancestor.native()
	}
	if hides {
		return Query{}, Nothing
	}
	mayHide = mayHide || e.besideOverlay()
	role := e.role()
	var name value
	if role.set && !role.computed {
		name = e.name(role.text)
		if name.says() && !name.computed && !mayHide {
			return Query{By: "Role", Role: role.text, Text: name.text}, Certain
		}
	}
	if standsAlone(role.text) && !role.computed && !mayHide && !name.says() {
		return Query{By: "Role", Role: role.text}, Certain
	}
	return e.findWithoutName(role)
}

// longestText keeps whole paragraphs out of suggestions.
const longestText = 80

func (e Element) findWithoutName(role value) (Query, Sight) {
	label, placeholder, text := e.label(), tidy(e.attribute("placeholder")), e.ownText()
	switch {
	case label.says() && !label.computed:
		return Query{By: "LabelText", Text: label.text}, Certain
	case placeholder.says() && !placeholder.computed:
		return Query{By: "PlaceholderText", Text: placeholder.text}, Certain
	case text.says() && !text.computed && len(text.text) <= longestText && !e.control() && e.Tag() != "style" && e.Tag() != "script":
		return Query{By: "Text", Text: text.text}, Certain
	case role.set && !role.computed:
		return Query{By: "Role", Role: role.text}, Partial
	case role.set || label.says() || placeholder.says() || e.control():
		return Query{}, Unclear
	}
	return Query{}, Nothing
}

// MayMatch reports whether the source shows that a query would find this element too.
func (e Element) MayMatch(query Query) bool {
	switch query.By {
	case "LabelText":
		return e.label().is(query.Text)
	case "PlaceholderText":
		return tidy(e.attribute("placeholder")).is(query.Text)
	case "Text":
		return e.ownText().is(query.Text)
	}
	if !e.native() && !e.attribute("role").set {
		// A component that is given the same words most likely shows them in the same role.
		return query.Text != "" && (e.ownText().is(query.Text) || e.Has("label", query.Text) || e.Has("aria-label", query.Text))
	}
	return e.role().is(query.Role) && (query.Text == "" || e.name(query.Role).is(query.Text))
}

// Dialect is a library's spelling of queries.
type Dialect uint8

// The dialects. Cypress Testing Library's is Testing Library's, with the variant "find".
const (
	TestingLibrary Dialect = iota
	Playwright
)

// Method returns the query's name after a variant such as "get" or "findAll".
func (q Query) Method(dialect Dialect, variant string) string {
	if dialect == Playwright && q.By != "Text" {
		return variant + "By" + strings.TrimSuffix(q.By, "Text")
	}
	return variant + "By" + q.By
}

// Arguments returns what goes between the call's parentheses.
func (q Query) Arguments(dialect Dialect, quote byte) string {
	var options []string
	first := q.Text
	if q.By == "Role" {
		if first = q.Role; q.Text != "" {
			options = append(options, "name: "+quoted(q.Text, quote))
		}
	}
	if dialect == Playwright && q.Text != "" {
		options = append(options, "exact: true") // or it would match any text that holds this
	}
	if len(options) == 0 {
		return quoted(first, quote)
	}
	return quoted(first, quote) + ", { " + strings.Join(options, ", ") + " }"
}

func quoted(text string, quote byte) string {
	double := strconv.Quote(text)
	if quote == '"' || strings.Contains(text, "'") {
		return double
	}
	return "'" + strings.ReplaceAll(unquote(double), `\"`, `"`) + "'"
}
