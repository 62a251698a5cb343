package testinglibrary

import (
	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// Node says how a value is known to be a DOM node, or null in place of one.
type Node struct {
	Is    bool
	Query Call // the query that gave it, or the list that it is in; zero if it was reached otherwise
	// Certain is unset where a variable has several values, or a query is only presumed or not awaited.
	Certain bool
}

// NodeOf follows a value through the file's variables to a query, a container or the document.
func (u *Uses) NodeOf(v *model.Value) Node { return u.node(v, false, 0) }

// node looks for one node, or for a list of them. depth ends cycles of assignments.
func (u *Uses) node(v *model.Value, list bool, depth int) Node {
	const maxDepth = 12
	if v = v.Unawaited(); v == nil || depth > maxDepth {
		return Node{}
	}
	switch v.Kind {
	case model.Ref:
		write := flow.LastWrite(v)
		if write.At != nil && write.At.Name == model.Each && write.At.X.Is(model.Ref) && !list {
			return u.node(write.At.Arg(0), true, depth+1)
		}
		node := u.node(write.Value, list, depth+1)
		node.Certain = node.Certain && v.Var.Only() != nil
		return node
	case model.Index:
		if !list {
			return u.node(v.X, true, depth+1)
		}
	case model.Call:
		if query := u.OfAny(v); query.Kind == Query && query.All == list {
			return Node{Is: true, Query: query, Certain: !query.Presumed() && (query.Variant != Find || v.Parent.Is(model.Await))}
		}
		if isNode, isList := FindsNodes(v.CalleeName()); v.Receiver() != nil && (list && isList || !list && isNode) {
			return Node{Is: true, Certain: u.node(v.Receiver(), false, depth+1).Certain}
		}
		if !list && v.CalleeName() == "at" {
			return u.node(v.Receiver(), true, depth+1)
		}
	case model.Member:
		return u.member(v, list, depth)
	case model.Global:
		return Node{Is: !list && v.Name == "document", Certain: !list && v.Name == "document"}
	}
	return Node{}
}

func (u *Uses) member(v *model.Value, list bool, depth int) Node {
	switch v.Name {
	case "container", "baseElement":
		rendered := !list && u.IsRendered(v, "."+v.Name)
		return Node{Is: rendered, Certain: rendered}
	case "document":
		global := !list && v.Base().Is(model.Global)
		return Node{Is: global, Certain: global}
	case "children", "childNodes":
		if !list {
			return Node{}
		}
	case "body", "documentElement", "activeElement":
		if list {
			return Node{}
		}
	default:
		if list || !IsRelative(v.Name) {
			return Node{}
		}
	}
	from := u.node(v.X, false, depth+1)
	return Node{Is: from.Is, Certain: from.Certain}
}

// FindsNodes reports whether a DOM method gives one node, or a list of them.
func FindsNodes(method string) (one, list bool) {
	switch method {
	case "querySelector", "closest", "getElementById":
		return true, false
	case "querySelectorAll", "getElementsByClassName", "getElementsByName", "getElementsByTagName", "getElementsByTagNameNS":
		return false, true
	}
	return false, false
}

// IsRelative reports whether a DOM property gives a node's parent, child or sibling.
func IsRelative(property string) bool {
	switch property {
	case "parentElement", "parentNode", "firstChild", "lastChild", "firstElementChild", "lastElementChild",
		"nextSibling", "previousSibling", "nextElementSibling", "previousElementSibling":
		return true
	}
	return false
}
