// Package testinglibrary recognises Testing Library's calls, and the DOM nodes that they give,
// by where they come from.
package testinglibrary

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Kind says what a call does.
type Kind uint8

// The kinds.
const (
	None Kind = iota
	Query
	Within
	Render
	FireEvent
	UserEvent
	WaitFor
	WaitForRemoval
	Act
	Cleanup
	Debug
	Other // any other function of the library, such as rerender or userEvent.setup
)

// Via says what a query or an action was taken from.
type Via uint8

// The ways to reach a function.
const (
	Imported Via = iota // the module itself, or userEvent itself
	Screen
	Scoped   // the result of within
	Rendered // the result of render
	Session  // the result of userEvent.setup
	Unknown
)

// Variant is the prefix of a query's name.
type Variant string

// The variants: what a query does when nothing matches.
const (
	Get   Variant = "get"   // throws
	Maybe Variant = "query" // gives null
	Find  Variant = "find"  // waits, then rejects
)

// Call is a decoded call. The zero Call is one that has nothing to do with Testing Library.
type Call struct {
	*model.Value
	Kind   Kind
	Via    Via
	Module string
	Method string // the library's own name for the function; "" for a call of fireEvent itself

	// A query's name is Variant, "All" if All is set, "By" and By.
	Variant Variant
	All     bool
	By      string
}

// Classify decodes one call, in the linked file or in a helper.
func Classify(r model.Resolver, call *model.Value) Call {
	if !call.Is(model.Call) {
		return Call{}
	}
	decoded := classifySymbol(r.Origin(call.X).Symbol)
	if decoded.Kind != None {
		decoded.Value = call
	}
	return decoded
}

func classifySymbol(symbol model.Symbol) Call {
	if !IsPackage(symbol.Module) {
		return Call{}
	}
	path := strings.TrimPrefix(symbol.Name, "default.")
	dot := strings.LastIndexByte(path, '.')
	owner, call := path[:max(dot, 0)], Call{Module: symbol.Module, Method: path[dot+1:]}
	if rest, ok := strings.CutPrefix(owner, "userEvent"); ok || strings.HasPrefix(symbol.Module, UserEventPackage) {
		return call.asUserEvent(strings.TrimPrefix(rest, "."))
	}
	switch owner {
	case "":
	case "screen":
		call.Via = Screen
	case "within()", "getQueriesForElement()":
		call.Via = Scoped
	case "render()", "renderAsync()", "renderHook()":
		call.Via = Rendered
	case "fireEvent":
		call.Kind = FireEvent
		return call
	default:
		return Call{} // a method of something that the library gave, such as an element
	}
	if call.Kind = kindOf(call.Method); call.readQueryName() {
		call.Kind = Query
	}
	if call.Kind == FireEvent {
		call.Method = ""
	}
	return call
}

func (c Call) asUserEvent(owner string) Call {
	switch owner {
	case "":
	case "setup()", "setup().setup()":
		c.Via = Session
	default:
		return Call{}
	}
	if c.Kind = UserEvent; c.Method == "setup" {
		c.Kind = Other
	}
	return c
}

func kindOf(function string) Kind {
	switch function {
	case "render", "renderAsync":
		return Render
	case "within", "getQueriesForElement":
		return Within
	case "fireEvent":
		return FireEvent
	case "waitFor":
		return WaitFor
	case "waitForElementToBeRemoved":
		return WaitForRemoval
	case "act":
		return Act
	case "cleanup":
		return Cleanup
	case "debug", "logTestingPlaygroundURL", "logRoles", "logDOM", "prettyDOM", "prettyFormat":
		return Debug
	}
	return Other
}

func (c *Call) readQueryName() bool {
	for _, variant := range [...]Variant{Get, Maybe, Find} {
		rest, ok := strings.CutPrefix(c.Method, string(variant))
		if !ok {
			continue
		}
		rest, all := strings.CutPrefix(rest, "All")
		if by, ok := strings.CutPrefix(rest, "By"); ok && by != "" {
			c.Variant, c.All, c.By = variant, all, by
			return true
		}
	}
	return false
}

// BuiltIn reports whether a query is one of the library's own, which screen has too.
func (c Call) BuiltIn() bool {
	switch c.By {
	case "Role", "LabelText", "PlaceholderText", "Text", "DisplayValue", "AltText", "Title", "TestId":
		return true
	}
	return false
}

// As returns the name of the same query in another variant.
func (c Call) As(variant Variant) string { return string(variant) + c.Method[len(c.Variant):] }

// QueryArgs returns a query's matcher and options, without the container that an imported query takes first.
func (c Call) QueryArgs() []*model.Value {
	if c.Via == Imported && len(c.Args) > 0 {
		return c.Args[1:]
	}
	return c.Args
}

// Presumed reports whether the call has a built-in query's name but could not be traced.
func (c Call) Presumed() bool { return c.Via == Unknown }
