package apis

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

const day = 24 * time.Hour

func dateReading() *model.API {
	return &model.API{Effects: model.Clock, Key: "date", Unit: time.Millisecond}
}

func readsWithoutArguments(r model.Resolver, call *model.Value) *model.API {
	for path := call.X; path.Is(model.Member); path = path.X {
		if path.Name == "Date" && r.Origin(path.X).Value.Is(model.Record) {
			return effect(model.Pure) // an object's own Date is there to be replaced
		}
	}
	if len(call.Args) == 0 {
		return dateReading()
	}
	return cmp.Or(lang.ComposesDate(r, call), effect(model.Pure))
}

func timeRow(symbol model.Symbol) *model.API {
	switch symbol {
	case model.Symbol{Module: "luxon", Name: "DateTime.now"}:
		return dateReading()
	case model.Symbol{Name: "Date"}, model.Symbol{Name: "Date.now"}, model.Symbol{Module: "dayjs"}, model.Symbol{Module: "moment"}, model.Symbol{Module: "moment", Name: "utc"},
		model.Symbol{Module: "luxon", Name: "DateTime.local"}, model.Symbol{Module: "luxon", Name: "DateTime.utc"}:
		return refined(readsWithoutArguments)
	case model.Symbol{Name: "performance.now"}:
		return &model.API{Effects: model.Clock, Key: "timers", Unit: time.Millisecond}
	case model.Symbol{Name: "process.hrtime.bigint"}, model.Symbol{Name: "process.hrtime"}:
		return &model.API{Effects: model.Clock, Key: "timers", Unit: time.Nanosecond}
	case model.Symbol{Module: "mockdate", Name: "set"}, model.Symbol{Module: "timekeeper", Name: "freeze"},
		model.Symbol{Module: "jest-date-mock", Name: "advanceTo"}:
		return &model.API{Effects: model.FakeClock | model.SetGlobal, Covers: []string{"date"}, Key: symbol.Module, Arg: model.NoArg}
	case model.Symbol{Module: "mockdate", Name: "reset"}, model.Symbol{Module: "timekeeper", Name: "reset"},
		model.Symbol{Module: "jest-date-mock", Name: "clear"}:
		return restores(symbol.Module)
	case model.Symbol{Module: "sinon", Name: "useFakeTimers"}:
		return &model.API{Effects: model.FakeClock | model.SetGlobal, Covers: []string{"*"}, Key: sinonFakes + ":clock", Arg: model.NoArg, Instead: restoreSinon}
	case model.Symbol{Name: "Intl.DateTimeFormat.format"}, model.Symbol{Name: "Intl.DateTimeFormat().format"}:
		return effect(model.Calendar)
	case model.Symbol{Name: "Temporal.Now.instant"}, model.Symbol{Name: "Temporal.Now.zonedDateTimeISO"}:
		return dateReading()
	case model.Symbol{Name: "Temporal.Now.plainDateISO"}:
		return &model.API{Effects: model.Clock | model.Calendar, Key: "date", Unit: day}
	case model.Symbol{Module: "@sinonjs/fake-timers", Name: "install"},
		model.Symbol{Name: "mock.timers.enable"}, model.Symbol{Name: "test(0).mock.timers.enable"}, model.Symbol{Name: "it(0).mock.timers.enable"}:
		return &model.API{Effects: model.FakeClock, Covers: []string{"*"}}
	}
	switch {
	case symbol.Module == "" && strings.HasPrefix(symbol.Name, "Date."), symbol.Module == "dayjs", symbol.Module == "moment", symbol.Module == "luxon":
		return dateMethodRow(lastName(symbol.Name))
	case symbol.Module == "date-fns":
		return dateFunctionRow(symbol.Name)
	}
	return sleepRow(symbol)
}

func dateMethodRow(method string) *model.API {
	calendar := func(unit time.Duration) *model.API { return &model.API{Effects: model.Calendar, Unit: unit} }
	switch strings.Replace(method, "UTC", "", 1) {
	case "getMonth":
		return calendar(model.Month)
	case "setMonth":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			if len(call.Args) > 1 {
				return &model.API{Effects: model.Truncate, Unit: model.Month}
			}
			if month, isFixed := r.Number(call.Arg(0)); isFixed && slices.Contains([]float64{0, 2, 4, 6, 7, 9, 11}, month) {
				return nil // it has every day
			}
			return &model.API{Effects: model.Shift | model.Rolls, Arg: model.ReceiverArg, Instead: "give the day in the same call, or call `setDate(1)` first"}
		})
	case "setDate":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			if _, isFixed := r.Number(call.Arg(0)); isFixed {
				return &model.API{Effects: model.Truncate, Unit: model.Month}
			}
			return nil
		})
	case "setHours":
		return setsPart(time.Hour, &model.API{Effects: model.Truncate, Unit: day})
	case "setMinutes":
		return setsPart(time.Minute, nil)
	case "getSeconds":
		return calendar(time.Second)
	case "setTime":
		return &model.API{Effects: model.Truncate, Unit: model.Year}
	case "getFullYear", "year":
		return calendar(model.Year)
	case "getDate", "getDay", "toDateString", "toLocaleDateString", "month", "date", "day", "toISODate":
		return calendar(day)
	case "getHours", "hour":
		return calendar(time.Hour)
	case "getMinutes", "minute":
		return calendar(time.Minute)
	case "toISOString", "toISO", "toJSON", "toString", "toLocaleString", "toLocaleTimeString", "format", "toFormat":
		return calendar(0)
	case "getTime", "valueOf", "toDate", "toMillis", "toJSDate":
		return effect(model.Pure)
	case "unix", "toSeconds":
		return &model.API{Effects: model.Truncate, Unit: time.Second}
	case "add", "subtract", "plus", "minus":
		return &model.API{Effects: model.Shift, Arg: model.ReceiverArg} // the unit is an argument, so the amount stays unknown
	}
	return nil
}

// setsPart tells date.setHours(date.getHours() - 1), which moves a date, from a call that gives the part a value of its own.
func setsPart(unit time.Duration, otherwise *model.API) *model.API {
	return refined(func(_ model.Resolver, call *model.Value) *model.API {
		sum := call.Arg(0)
		if len(call.Args) != 1 || !sum.Is(model.Op) || len(sum.Args) != 2 || !model.Same(sum.Arg(0).Receiver(), call.Receiver()) {
			return otherwise
		}
		if sum.Name == "-" {
			return &model.API{Effects: model.Shift, Operand: sum.Arg(1), Unit: -unit}
		}
		return &model.API{Effects: model.Shift, Operand: sum.Arg(1), Unit: unit}
	})
}

func dateFunctionRow(name string) *model.API {
	for suffix, unit := range map[string]time.Duration{
		"Milliseconds": time.Millisecond, "Seconds": time.Second, "Minutes": time.Minute, "Hours": time.Hour,
		"Days": day, "Weeks": 7 * day, "Months": 30 * day, "Years": 365 * day,
	} {
		switch name {
		case "add" + suffix:
			return &model.API{Effects: model.Shift, Arg: 1, Unit: unit}
		case "sub" + suffix:
			return &model.API{Effects: model.Shift, Arg: 1, Unit: -unit}
		}
	}
	switch name {
	case "format", "formatISO":
		return effect(model.Calendar)
	case "getYear", "getMonth", "getDate", "getDay", "startOfDay", "endOfDay":
		return &model.API{Effects: model.Calendar, Unit: day}
	case "getUnixTime":
		return &model.API{Effects: model.Truncate, Unit: time.Second}
	case "startOfToday", "endOfToday", "startOfTomorrow", "startOfYesterday":
		return &model.API{Effects: model.Clock | model.Calendar, Key: "date", Unit: day}
	}
	return nil
}
