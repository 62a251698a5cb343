package flow

import "github.com/testvet/testvet/internal/analysis/model"

// nesting says where a followed value lies inside the literals that hold it: the names of the fields,
// outermost first, with anyElement for a list or a computed key. It is empty where that is not known.
type nesting [3]string

const anyElement = "[]"

func (n nesting) inside(name string) nesting { return nesting{name, n[0], n[1]} }

func (n nesting) opened() nesting { return nesting{n[1], n[2]} }

// after returns the nesting once a value has moved into the next, and whether that still holds it.
func (n nesting) after(from, into *model.Value) (nesting, bool) {
	switch {
	case into.Is(model.Field) && into.Name != "":
		return n.inside(into.Name), true
	case into.Is(model.Field), into.Is(model.List) && !from.Is(model.Spread):
		return n.inside(anyElement), true
	case n[0] == anyElement && (into.Is(model.Assign) && into.Name == model.Each || into.Is(model.Index) && from == into.X),
		into.Is(model.Ref) && from.Is(model.Assign) && from.X.Is(model.List) && into.Name == n[0]: // a pattern takes the field out
		return n.opened(), true
	case into.Is(model.Ref), into.Is(model.Record), into.Is(model.Await), into.Is(model.Assign) && (into.X.Is(model.Ref) || into.X.Is(model.List)):
		return n, true
	case into.Is(model.Member) && into.CalledBy() == nil && n[0] != "" && n[0] != anyElement && into.Name != "*":
		return n.opened(), into.Name == n[0]
	}
	return nesting{}, true
}
