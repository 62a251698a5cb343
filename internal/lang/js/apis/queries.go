package apis

import (
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

// queryBuilderRow recognises queries by the methods of Prisma, Sequelize, Knex, Kysely, Drizzle and TypeORM.
func queryBuilderRow(r model.Resolver, call *model.Value, name string) *model.API {
	lacks := func(option string) bool {
		return call.Arg(0) == nil || call.Arg(0).Is(model.Record) && r.Field(call.Arg(0), option) == nil
	}
	switch name {
	case "query":
		return lang.Query(r, call)
	case "orderByRaw":
		return lang.OrdersBy(r, call)
	case "findMany":
		if lacks("orderBy") {
			row := lang.UnorderedRows("orderBy")
			row.MayBeHarmless = !call.Receiver().Is(model.Member) || r.Field(call.Arg(0), "model") != nil // it is the project's own adapter
			return row
		}
	case "findAll":
		if table := call.Receiver().Name; lacks("order") && call.Parent.Is(model.Await) && table != "" && table[0] >= 'A' && table[0] <= 'Z' {
			return lang.UnorderedRows("order")
		}
	case "select", "from", "where", "pluck", "execute", "getMany":
		if call.Parent.Is(model.Await) && call.Parent.Parent != nil && selectsPlainly(call) {
			return lang.UnorderedRows("orderBy")
		}
	}
	return nil
}

// selectsPlainly reports whether a chain selects rows, and has no link that may order them.
func selectsPlainly(last *model.Value) bool {
	first, plain := lang.BuiltQuery(last, "select selectAll selectFrom from table where* andWhere pluck execute getMany createQueryBuilder innerJoin leftJoin")
	if first == last || !plain && (first.Receiver() != nil || !first.Arg(0).Is(model.String)) { // Knex starts with db('table')
		return false
	}
	for link := last; link.Is(model.Call); link = link.Receiver() {
		if lang.HasPrefix(link.CalleeName(), "select pluck getMany") {
			return true
		}
	}
	return false
}
