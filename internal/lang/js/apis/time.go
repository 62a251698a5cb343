package apis

import (
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
)

const day = 24 * time.Hour

func dateReading() *model.API {
	return &model.API{Effects: model.Clock, Key: "date", Unit: time.Millisecond}
}

func readsWithoutArguments(_ model.Resolver, call *model.Value) *model.API {
	if len(call.Args) == 0 {
		return dateReading()
	}
	return effect(model.Pure)
}

func timeRow(symbol model.Symbol) *model.API {
	switch symbol {
	case model.Symbol{Name: "Date.now"}, model.Symbol{Module: "luxon", Name: "DateTime.now"}:
		return dateReading()
	case model.Symbol{Name: "Date"}, model.Symbol{Module: "dayjs"}, model.Symbol{Module: "moment"}, model.Symbol{Module: "moment", Name: "utc"},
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
	case "getFullYear", "getMonth", "getDate", "getDay", "toDateString", "toLocaleDateString", "year", "month", "date", "day", "toISODate":
		return calendar(day)
	case "getHours", "getMinutes", "hour", "minute":
		return calendar(time.Minute)
	case "toISOString", "toISO", "toJSON", "toString", "toLocaleString", "toLocaleTimeString", "getSeconds", "format", "toFormat":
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
