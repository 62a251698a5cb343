package lang

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
)

var (
	selectsRows  = lazy.Regexp(`(?is)^\s*select\s[^(\x00]+\sfrom\s[^\x00]+$`)
	fixesRows    = lazy.Regexp(`(?i)\border\s+by\b|\blimit\s+1\b|\bid\s*=`)
	shufflesRows = lazy.Regexp(`(?i)(^|\border\s+by)\s*(rand|random|newid)\(\)`)
)

// RandomRows is the row of a query that the database answers in random order.
var RandomRows = model.API{Effects: model.Random | model.Repeats, Key: "database", Arg: model.NoArg, Instead: "a record that the test picks"}

// OrdersBy refines a call whose first argument is the SQL to order by.
func OrdersBy(r model.Resolver, call *model.Value) *model.API {
	if shufflesRows().MatchString(r.Text(call.Arg(0))) {
		return &RandomRows
	}
	return nil
}

// Query refines a call that runs the SQL in its first argument. Rows come in no fixed order unless it asks for one.
func Query(r model.Resolver, call *model.Value) *model.API {
	if !SelectsUnordered(r.Text(call.Arg(0))) {
		return OrdersBy(r, call)
	}
	return UnorderedRows("ORDER BY")
}

// SelectsUnordered reports whether SQL can give several rows, and asks for no order.
func SelectsUnordered(sql string) bool {
	return selectsRows().MatchString(sql) && !fixesRows().MatchString(sql)
}

// UnorderedRows is the row of a query without the named way to order it. Small tables mostly answer in the order of their keys.
func UnorderedRows(orderBy string) *model.API {
	return &model.API{Effects: model.Unordered, MayBeHarmless: true, Instead: "add `" + orderBy + "`, or sort both sides"}
}

// BuiltQuery returns the first call of a query builder's chain, and whether each link is among
// the names, which are separated by spaces and may end in *. Any other link may order the rows.
func BuiltQuery(last *model.Value, names string) (first *model.Value, plain bool) {
	known := strings.Fields(names)
	for first = last; ; first = first.Receiver() {
		plain = slices.ContainsFunc(known, func(name string) bool {
			prefix, open := strings.CutSuffix(name, "*")
			return first.CalleeName() == name || open && strings.HasPrefix(first.CalleeName(), prefix)
		})
		if !plain || !first.Receiver().Is(model.Call) {
			return first, plain
		}
	}
}
