package apis

import (
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/golang/lower"
)

const day = 24 * time.Hour

func (t table) addTime() {
	sleep := model.API{Effects: model.Sleep, Unit: time.Nanosecond, Key: "timers"}
	t.Add("time", "Sleep", sleep)
	t.Add("time", "After Tick NewTimer", model.API{Refine: func(_ model.Resolver, call *model.Value) *model.API {
		channel := call
		if call.Parent.Is(model.Member) && call.Parent.Name == "C" {
			channel = call.Parent
		}
		if channel.Parent.Is(model.Op) && channel.Parent.Name == lower.Receive {
			return &sleep
		}
		return &timer
	}})
	t.Refine("", lower.Drain, func(r model.Resolver, drain *model.Value) *model.API {
		timer := drain.Arg(0).Arg(0)
		if timer.Is(model.Member) && timer.Name == "C" {
			timer = timer.X
		}
		// In another block, or with other uses, it may empty a stopped timer or race against other work.
		made := flow.LastWrite(timer).Value
		if !made.Is(model.Call) || made.In != drain.In || slices.ContainsFunc(timer.Var.Reads, func(read *model.Value) bool {
			return read != timer && (!read.Parent.Is(model.Member) || read.Parent.Name != "Stop")
		}) {
			return nil
		}
		if maker := r.Origin(made.X).Symbol; maker.Module != "time" || maker.Name != "NewTimer" && maker.Name != "After" {
			return nil
		}
		row := sleep
		row.Operand = made.Arg(0)
		return &row
	})
	t.Add("time", "AfterFunc", runs(model.Background))

	t.Add("time", "Now", model.API{Effects: model.Clock, Arg: model.NoArg, Unit: time.Nanosecond, Key: "date"})
	t.Add("google.golang.org/protobuf/types/known/timestamppb", "Now", model.API{Effects: model.Clock, Arg: model.NoArg, Key: "date"})
	t.Add("time", "Since", model.API{Effects: model.Clock | model.Elapsed, Unit: time.Nanosecond, Key: "date"})
	t.Add("time", "Until", model.API{Effects: model.Clock | model.Elapsed, Negated: true, Unit: time.Nanosecond, Key: "date"})
	t.Add("time", "Time.Sub", model.API{Effects: model.Elapsed})
	t.Add("time", "Time.Add", model.API{Effects: model.Shift, Unit: time.Nanosecond})
	t.Refine("time", "Time.AddDate", func(r model.Resolver, call *model.Value) *model.API {
		if months, known := r.Number(call.Arg(1)); !known || months != 0 {
			return &model.API{Effects: model.Shift | model.Rolls, Arg: 1, Unit: model.Month}
		}
		if years, _ := r.Number(call.Arg(0)); years != 0 {
			return &model.API{Effects: model.Shift, Unit: model.Year}
		}
		return &model.API{Effects: model.Shift, Arg: 2, Unit: day}
	})
	t.Refine("time", "Date", lang.ComposesDate)
	t.Add("time", "Parse ParseInLocation", model.API{Effects: model.Truncate, Arg: 1, Unit: time.Second})
	t.Refine("time", "Unix", func(r model.Resolver, call *model.Value) *model.API {
		if fraction, known := r.Number(call.Arg(1)); known && fraction == 0 {
			return &model.API{Effects: model.Truncate, Unit: time.Second}
		}
		return nil
	})
	t.Add("time", "Time.UTC Time.Local Time.In Time.UnixNano Duration.Nanoseconds Duration.Abs",
		model.API{Effects: model.Pure, Arg: model.ReceiverArg, Keeps: true})
	t.Add("time", "Duration", model.API{Effects: model.Pure, Keeps: true})
	for name, unit := range map[string]time.Duration{
		"Time.Unix": time.Second, "Time.UnixMilli": time.Millisecond, "Time.UnixMicro": time.Microsecond,
	} {
		t.Add("time", name, model.API{Effects: model.Truncate, Arg: model.ReceiverArg, Unit: unit})
	}
	t.Add("time", "Time.Truncate Time.Round", model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		unit, _ := r.Number(call.Arg(0))
		return &model.API{Effects: model.Truncate, Arg: model.ReceiverArg, Unit: time.Duration(unit)}
	}})
	for names, unit := range map[string]time.Duration{
		"Time.Year": model.Year, "Time.Month": model.Month, "Time.Day Time.Weekday Time.YearDay Time.Date": day,
		"Time.Hour": time.Hour, "Time.Minute": time.Minute, "Time.Second Time.Clock Time.String": time.Second,
	} {
		t.Add("time", names, model.API{Effects: model.Calendar, Arg: model.ReceiverArg, Unit: unit})
	}
	t.Add("time", "Time.Format", model.API{Refine: formatsTime})
	for name, relation := range map[string]model.Relation{"Time.Equal": model.Equal, "Time.Before": model.Less, "Time.After": model.Greater} {
		t.Add("time", name, model.API{Effects: model.Compare, Relation: relation, Arg: model.ReceiverArg, Expected: []int{0}})
	}

	bubble := model.API{Effects: model.FakeClock, Arg: model.NoArg, Covers: []string{"*"}, Role: model.Inline}
	namedBubble := bubble
	namedBubble.Effects |= model.MayAssert
	t.Add("testing/synctest", "Test Run", model.API{Refine: func(_ model.Resolver, call *model.Value) *model.API {
		if call.Arg(len(call.Args) - 1).Is(model.Func) {
			return &bubble
		}
		return &namedBubble
	}})
}

func formatsTime(r model.Resolver, call *model.Value) *model.API {
	row := &model.API{Effects: model.Calendar, Arg: model.ReceiverArg, Unit: time.Second}
	layout := r.Text(call.Arg(0))
	if r.Origin(call.Arg(0)).Symbol.Name == "DateOnly" || strings.Contains(layout, "2006") && !strings.Contains(layout, "04") {
		row.Unit = day
		if strings.Contains(layout, "2006") && strings.Count(layout, "2") == 1 && layout != "2006" {
			row.Unit = model.Month
		}
	}
	return row
}
