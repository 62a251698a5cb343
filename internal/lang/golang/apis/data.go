package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/golang/lower"
	"github.com/testvet/testvet/internal/model"
)

func (t table) addData() {
	keepsValue := model.API{Effects: model.Pure, Unit: 1}
	t.Add("", "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64 byte rune string any "+lower.OtherType, keepsValue)
	t.Add("", "min max make new", model.API{Effects: model.Pure})
	t.Add("", "len cap", model.API{Effects: model.Pure | model.Sort, Relation: model.Length})
	t.Add("", "append", model.API{Effects: model.Pure | model.Appends})
	t.Add("", "print println", effect(model.Log))
	t.Add("fmt", "Print Printf Println", effect(model.Log))
	t.Add("log", "Print Printf Println", effect(model.Log))
	t.Add("fmt", "Sprint Sprintln Errorf", effect(model.Format))
	t.Add("fmt", "Sprintf", model.API{Refine: formats})
	t.Add("strconv", "Itoa FormatInt FormatUint", model.API{Effects: model.Format | model.Pure, Unit: 1})
	t.Add("strings", "Join", effect(model.Format))
	t.Add("strings", "Builder.WriteString", model.API{Effects: model.Appends, Arg: model.ReceiverArg})
	t.Add("strings", "Builder.String", effect(model.Format))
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
	t.Add("strings", "Contains", contains)

	t.Add("sort", "Strings Ints Float64s Slice SliceStable Sort Stable", model.API{Effects: model.Sort})
	t.Add("sort", "StringSlice IntSlice Float64Slice", model.API{Effects: model.Sort})
	t.Add("slices", "Sort SortFunc SortStableFunc Sorted SortedFunc SortedStableFunc Max Min", model.API{Effects: model.Sort})
	t.Add("slices", "Collect Clone", keepsValue)
	t.Add("maps", "Keys Values", model.API{Effects: model.Unordered})
}

var formatsText = &model.API{Effects: model.Format, Arg: model.NoArg}

// formats reads a format as a template if it may build an address or a path.
func formats(_ model.Resolver, call *model.Value) *model.API {
	format := call.Arg(0)
	if !format.Is(model.String) || !strings.ContainsAny(format.Name, ":/") {
		return formatsText
	}
	var parts []*model.Value
	for i, piece := range strings.Split(format.Name, "%") {
		if i > 0 {
			if piece == "" || !strings.ContainsRune("sdv", rune(piece[0])) || i >= len(call.Args) {
				return formatsText
			}
			parts, piece = append(parts, call.Args[i]), piece[1:]
		}
		parts = append(parts, lang.Text(call, piece))
	}
	return template(call, parts)
}

// joins is the row of a function that joins its arguments with a separator.
func joins(separator string) model.API {
	return model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		var parts []*model.Value
		for i, argument := range call.Args {
			if i > 0 && (separator != "/" || r.Text(call.Args[i-1]) != "") { // a path's empty elements are dropped
				parts = append(parts, lang.Text(call, separator))
			}
			parts = append(parts, argument)
		}
		return template(call, parts)
	}}
}

func template(call *model.Value, parts []*model.Value) *model.API {
	return &model.API{Effects: model.Format | model.Pure, Unit: 1, Operand: lang.Join(call, parts...)}
}
