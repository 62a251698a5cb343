package apis

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/golang/lower"
)

const lo = "github.com/samber/lo"

func (t table) addData() {
	keepsValue := model.API{Effects: model.Pure, Keeps: true}
	t.Add("", "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64 byte rune string any "+lower.OtherType, keepsValue)
	t.Add("", "min max make new", model.API{Effects: model.Pure})
	t.Add("", "len cap", model.API{Effects: model.Pure | model.Sort, Relation: model.Length})
	t.Add("", "append", model.API{Effects: model.Pure | model.Appends})
	t.Add("", "print println", effect(model.Log))
	t.Refine("fmt", "Print Printf Println", prints)
	t.Add("log", "Print Printf Println", effect(model.Log))
	t.Add("fmt", "Sprint Sprintln Errorf", effect(model.Format))
	t.Add("fmt", "Sprintf", lang.Printf(model.API{Effects: model.Format, Arg: model.NoArg}))
	t.Add("strconv", "Itoa FormatInt FormatUint", model.API{Effects: model.Format | model.Pure, Keeps: true})
	t.Add("strings", "Join", effect(model.Format))
	t.Add("strings", "Builder.WriteString", model.API{Effects: model.Appends, Arg: model.ReceiverArg})
	t.Add("bytes", "Buffer.WriteString", model.API{Effects: model.Appends, Arg: model.ReceiverArg})
	t.Add("fmt", "Fprint Fprintf Fprintln", model.API{Effects: model.Appends})
	t.Add("strings", "Builder.String", effect(model.Format))
	t.Add("bytes", "Buffer.String", effect(model.Format))
	t.Add("math", "Abs Floor Ceil Round", model.API{Effects: model.Pure})

	equal := model.API{Effects: model.Compare, Relation: model.Equal, Expected: []int{1}}
	t.Add("reflect", "DeepEqual", equal)
	t.Add("bytes", "Equal", equal)
	t.Add("slices", "Equal", equal)
	t.Add("github.com/google/go-cmp/cmp", "Equal Diff", model.API{Refine: func(_ model.Resolver, call *model.Value) *model.API {
		if len(call.Args) == 2 { // options can sort or approximate
			return &equal
		}
		return nil
	}})
	contains := model.API{Effects: model.Compare, Relation: model.Contains, Expected: []int{1}}
	t.Add("slices", "Contains", contains)
	t.Add("strings", "Contains HasPrefix HasSuffix", contains)

	t.Add("sort", "Strings Ints Float64s Slice SliceStable Sort Stable", model.API{Effects: model.Sort})
	t.Add("sort", "StringSlice IntSlice Float64Slice", model.API{Effects: model.Sort})
	t.Add("slices", "Sort SortFunc SortStableFunc Sorted SortedFunc SortedStableFunc Max Min", model.API{Effects: model.Sort})
	t.Add("slices", "Collect Clone", keepsValue)
	t.Add("maps", "Keys Values", model.API{Effects: model.Unordered})
	t.Add(lo, "Keys Values Entries", model.API{Effects: model.Unordered})
	t.Add("os", "Open().Readdirnames Open().Readdir Open().ReadDir", model.API{Effects: model.Unordered})
	t.Add("sync", "Map.Range", model.API{Effects: model.Unordered, Role: model.Repeated})
}

var logs = new(effect(model.Log))

// prints refines a print to standard output, which in an example is compared with the stated output.
func prints(_ model.Resolver, call *model.Value) *model.API {
	example := call.In.Enclosing(model.Test)
	if example == nil || !strings.HasPrefix(example.Name, "Example") {
		return logs
	}
	row := &model.API{Effects: model.Assert | model.Appends, Relation: model.Equal, Operand: lang.Text(call, model.Unknown+model.Unknown)}
	for index := range call.Args {
		row.Expected = append(row.Expected, index)
	}
	if row.Instead = "sort it first, or write `// Unordered output:`"; example.Marks&model.Unordered != 0 {
		row.Effects = model.Assert
	}
	return row
}

// query recognises the queries of GORM, as in db.Where(…).Find(&rows) and db.Order("random()"), and those that are given SQL.
func query(r model.Resolver, call *model.Value) *model.API {
	target := slices.IndexFunc(call.Args, func(arg *model.Value) bool { return strings.HasPrefix(call.File().Source.Text[arg.Span.Lo-1:], "&") })
	var row *model.API
	switch name := call.CalleeName(); {
	case name == "Order":
		return lang.OrdersBy(r, call)
	case target < 0:
	case name == "Select", name == "SelectContext": // of sqlx
		if lang.SelectsUnordered(r.Text(call.Arg(target + 1))) {
			row = lang.UnorderedRows("ORDER BY")
		}
	case target == len(call.Args)-1 && (name == "Pluck" || target == 0):
		if _, plain := lang.BuiltQuery(call, "Find Pluck Where Not Or Model Table Select Joins Preload WithContext Unscoped Distinct"); plain {
			row = lang.UnorderedRows("Order")
		}
	}
	if row != nil {
		row.Effects, row.Arg = row.Effects|model.Appends, target
	}
	return row
}
