package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

func addQueries(t lang.Table) {
	t.Refine(anyObject, "query select fetchAllAssociative fetchFirstColumn", lang.Query)
	t.Add(anyObject, "inRandomOrder", lang.RandomRows)
	t.Refine(anyObject, "orderByRaw orderBy", lang.OrdersBy)
	keepsOrder := model.API{Effects: model.KeepsOrder}
	t.Add("", "array_column", keepsOrder)
	t.Add(anyObject, "toArray values modelKeys implode", keepsOrder)
	t.Refine(anyObject, "pluck all", func(_ model.Resolver, call *model.Value) *model.API {
		if row := eloquentQuery(call); row != nil {
			return row
		}
		return &keepsOrder
	})
}

// unorderedQuery recognises the call that runs a query of Laravel or Doctrine which asks for no order.
func unorderedQuery(call *model.Value) *model.API {
	switch name := call.CalleeName(); {
	case name == "get":
		return eloquentQuery(call)
	case name == "findAll" && len(call.Args) == 0, name == "findBy" && len(call.Args) == 1:
		if call.Receiver().CalleeName() == "getRepository" || flow.LastWrite(call.Receiver()).Value.CalleeName() == "getRepository" {
			return lang.UnorderedRows("findBy($criteria, $orderBy)")
		}
	}
	return nil
}

func eloquentQuery(call *model.Value) *model.API {
	first, plain := call, call.CalleeName() != "get" // Cache::get() is no query
	if call.Receiver().Is(model.Call) {
		first, plain = lang.BuiltQuery(call.Receiver(), "table query select addSelect distinct where* orWhere* with withTrashed onlyTrashed has join leftJoin")
	}
	class := first.Receiver()
	if !plain || !class.Is(model.Import) || first == call && !strings.Contains(class.Name, `Models\`) {
		return nil
	}
	return lang.UnorderedRows("orderBy()")
}
