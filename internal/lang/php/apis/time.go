package apis

import (
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php/lower"
)

// The clocks. Freezing Carbon leaves time() and DateTime running.
const (
	systemClock  = "system"
	carbonClock  = "carbon"
	symfonyClock = "symfony"
	laravelSleep = "Sleep"
	frozenCarbon = "Carbon's test time"
)

// dateTime is the family of the classes that PHP itself has. Their objects are of the family carbon.
const dateTime = "(date time)"

const day = 24 * time.Hour

func addTime(t lang.Table) {
	addSleeps(t)
	addReadings(t)
	addFreezes(t)
	addDateMethods(t)
}

func addSleeps(t lang.Table) {
	t.Add("", "sleep", model.API{Effects: model.Sleep, Unit: time.Second, Key: systemClock})
	t.Refine("", "usleep", func(r model.Resolver, call *model.Value) *model.API {
		const tick = 10_000 // with no threads to wait for, one this short only sets two time stamps apart
		length, known := r.Number(call.Arg(0))
		return &model.API{Effects: model.Sleep, Unit: time.Microsecond, Key: systemClock, MayBeHarmless: known && length < tick}
	})
	t.Refine("", "time_nanosleep", func(r model.Resolver, call *model.Value) *model.API {
		if seconds, known := r.Number(call.Arg(0)); known && seconds == 0 {
			return &model.API{Effects: model.Sleep, Unit: time.Nanosecond, Arg: 1, Key: systemClock}
		}
		return &model.API{Effects: model.Sleep, Unit: time.Second, Key: systemClock}
	})
	seconds := model.API{Effects: model.Sleep, Unit: time.Second, Key: systemClock}
	t.Add("", "time_sleep_until", seconds)
	t.Add(`Symfony\Component\Clock\NativeClock`, "sleep", seconds)
	// A short one mostly lets an event loop run what is due, which it does however slow the machine.
	yields := func(r model.Resolver, call *model.Value) *model.API {
		length, known := r.Number(call.Arg(0))
		return &model.API{Effects: model.Sleep, Unit: time.Second, Key: systemClock, MayBeHarmless: known && length <= 0.1}
	}
	t.Refine("", `amp\delay react\async\delay`, yields)
	t.Refine(`Swoole\Coroutine`, "sleep", yields)
	const sleep, instead = `Illuminate\Support\Sleep`, "a poll, or use `Sleep::fake()`"
	t.Add(sleep, "sleep", model.API{Effects: model.Sleep, Unit: time.Second, Key: laravelSleep, Instead: instead})
	t.Add(sleep, "usleep", model.API{Effects: model.Sleep, Unit: time.Microsecond, Key: laravelSleep, Instead: instead})
	t.Refine(sleep, "for", func(_ model.Resolver, call *model.Value) *model.API {
		if !call.Parent.Is(model.Member) || unitNamed(call.Parent.Name) == 0 {
			return nil
		}
		return &model.API{Effects: model.Sleep, Unit: unitNamed(call.Parent.Name), Key: laravelSleep, Instead: instead}
	})
	t.Add(sleep, "fake", model.API{Effects: model.FakeClock, Covers: []string{laravelSleep}, Arg: model.NoArg})
	t.Add("", "retry", model.API{Effects: model.Retries, Role: model.Retried})
}

// passTheTime is the advice for the system's clock, which no freeze of Carbon reaches.
const passTheTime = "pass the time or a clock in, or check that it lies between a reading before and one after"

func addReadings(t lang.Table) {
	t.Add("", "time microtime", model.API{Effects: model.Clock, Key: systemClock, Unit: time.Second, Instead: passTheTime})
	t.Add("", "hrtime", model.API{Effects: model.Clock, Key: systemClock, Unit: time.Nanosecond, Instead: passTheTime})
	t.Refine("", "date gmdate idate", func(r model.Resolver, call *model.Value) *model.API {
		format := r.Text(call.Arg(0))
		api := &model.API{Effects: model.Calendar, Unit: finestUnit(format)}
		if len(call.Args) == 1 && strings.Trim(format, "eOPpTZ ") != "" { // those letters give the zone
			api.Effects, api.Key, api.Instead = api.Effects|model.Clock, systemClock, passTheTime
		}
		return api
	})
	t.Refine("", "getdate localtime", func(_ model.Resolver, call *model.Value) *model.API {
		if len(call.Args) > 0 {
			return &model.API{Effects: model.Calendar}
		}
		return &model.API{Effects: model.Clock | model.Calendar, Key: systemClock, Instead: passTheTime}
	})
	t.Refine("", "mktime gmmktime", func(_ model.Resolver, call *model.Value) *model.API {
		if len(call.Args) < 3 || len(call.Args) == 6 {
			return nil
		}
		return &model.API{Effects: model.Clock | model.Calendar, Unit: day, Key: systemClock, Instead: passTheTime} // today fills in the rest
	})
	t.Refine("", "strtotime", func(r model.Resolver, call *model.Value) *model.API {
		if len(call.Args) > 1 {
			return &model.API{Effects: model.Pure}
		}
		api := parses(systemClock)(r, call)
		api.Returns = model.Symbol{}
		return api
	})
	t.Refine(dateTime, "", parses(systemClock))
	t.Refine("", "date_create date_create_immutable", parses(systemClock))
	t.Refine(carbon, "", parses(carbonClock))
	t.Refine(carbon, "parse make", parses(carbonClock))
	t.Refine(carbon, "now today tomorrow yesterday", describes)
	t.Refine("", `now illuminate\support\now today`, describes)
	t.Refine("", `symfony\component\clock\now`, parses(symfonyClock))
	t.Refine(`Symfony\Component\Clock\NativeClock`, "now", parses(systemClock))
	t.Refine(`Symfony\Component\Clock\DatePoint`, "", parses(symfonyClock))
}

func addFreezes(t lang.Table) {
	thaw := model.API{Effects: model.RealClock | model.Restore, Covers: []string{carbonClock, frozenCarbon}, Arg: model.NoArg}
	t.Refine(carbon, "setTestNow setTestNowAndTimezone", func(_ model.Resolver, call *model.Value) *model.API {
		if len(call.Args) == 0 || call.Arg(0).Is(model.Null) {
			return &thaw
		}
		return &model.API{
			Effects: model.FakeClock | model.SetGlobal, Covers: []string{carbonClock}, Key: frozenCarbon,
			Arg: model.NoArg, Instead: "call `Carbon::setTestNow()` in `tearDown()`",
		}
	})
	// Laravel's test case undoes these itself.
	frozen := model.API{Effects: model.FakeClock, Covers: []string{carbonClock}, Role: model.Inline, Returns: returns(carbon)}
	t.Add(carbon, "withTestNow", frozen)
	t.Add(testCase, "travelTo", frozen)
	frozen.Arg = model.NoArg
	t.Add(testCase, "freezeTime freezeSecond", frozen)
	t.Refine(testCase, "travel", func(_ model.Resolver, call *model.Value) *model.API {
		jump := model.API{Effects: model.FakeClock, Covers: []string{carbonClock}, Key: carbonClock}
		if call.Parent.Is(model.Member) && unitNamed(call.Parent.Name) != 0 {
			jump.Effects, jump.Unit = jump.Effects|model.Clock|model.Shift, unitNamed(call.Parent.Name)
		}
		return &jump
	})
	t.Add(`Spatie\TestTime\TestTime`, "freeze freezeAtSecond", frozen)
	t.Add("", `spatie\pestplugintesttime\testtime`, frozen)
	t.Add(testCase, "travelBack", thaw)

	everything := model.API{Effects: model.FakeClock, Covers: []string{"*"}, Arg: model.NoArg}
	t.Add(lower.ClockMock, "(base) register withClockMock", everything)
	const mocked = "mocked clock"
	everything.Effects, everything.Key = model.FakeClock|model.SetGlobal, mocked
	t.Add(`SlopeIt\ClockMock\ClockMock`, "freeze", everything)
	t.Add("", "timecop_freeze", everything)
	unmocks := model.API{Effects: model.RealClock | model.Restore, Covers: []string{systemClock, carbonClock, mocked}, Arg: model.NoArg}
	t.Add(`SlopeIt\ClockMock\ClockMock`, "reset", unmocks)
	t.Add("", "timecop_return", unmocks)
	symfony := model.API{Effects: model.FakeClock, Covers: []string{symfonyClock}, Arg: model.NoArg}
	t.Add(testCase, "mockTime", symfony)
	t.Add(`Symfony\Component\Clock\Clock`, "set", symfony)
}

func addDateMethods(t lang.Table) {
	t.Refine(carbon, "format", func(r model.Resolver, call *model.Value) *model.API {
		return &model.API{Effects: model.Calendar, Unit: finestUnit(r.Text(call.Arg(0)))}
	})
	t.Add(carbon, "toDateString toFormattedDateString $year $month $day $dayOfWeek $dayOfYear $quarter", model.API{Effects: model.Calendar, Unit: day})
	t.Add(carbon, "toDateTimeString toTimeString toIso8601String toIso8601ZuluString toAtomString toRfc3339String toRfc7231String "+
		"toRfc2822String toCookieString toString", model.API{Effects: model.Calendar, Unit: time.Second})
	t.Add(carbon, "toISOString toJSON isoFormat translatedFormat", model.API{Effects: model.Calendar})
	t.Add(carbon, "getTimestamp unix startOfSecond", model.API{Effects: model.Truncate, Unit: time.Second})
	t.Add(carbon, "startOfMinute", model.API{Effects: model.Truncate, Unit: time.Minute})
	t.Add(carbon, "startOfHour", model.API{Effects: model.Truncate, Unit: time.Hour})
	t.Add(carbon, "startOfMonth endOfMonth firstOfMonth lastOfMonth setDay day", model.API{Effects: model.Truncate, Unit: model.Month})
	t.Add(carbon, "startOfYear endOfYear", model.API{Effects: model.Truncate, Unit: model.Year})
	t.Refine(carbon, "setMonth month", func(r model.Resolver, call *model.Value) *model.API {
		if month, isFixed := r.Number(call.Arg(0)); isFixed && slices.Contains([]float64{1, 3, 5, 7, 8, 10, 12}, month) {
			return nil // it has every day
		}
		return &model.API{Effects: model.Shift | model.Rolls, Arg: model.ReceiverArg, Instead: noOverflow}
	})
	t.Add(carbon, "startOfDay endOfDay startOfWeek endOfWeek setTime setTimeFromTimeString",
		model.API{Effects: model.Truncate, Unit: day})
	t.Add(carbon, "copy clone toImmutable toMutable toDateTime toDateTimeImmutable utc setTimezone timezone tz instance getTimestampMs "+
		"getPreciseTimestamp valueOf createFromTimestamp", model.API{Effects: model.Pure})
	t.Refine(carbon, "modify", func(r model.Resolver, call *model.Value) *model.API {
		row := arithmeticRow("add")
		if description := r.Text(call.Arg(0)); rolls(description) {
			row.Effects |= model.Rolls
		} else if strings.Contains(description, " day of ") {
			row.Effects, row.Unit = model.Truncate, model.Month
		}
		return row
	})
	compares := func(names string, relation model.Relation) {
		t.Add(carbon, names, model.API{Effects: model.Compare, Relation: relation, Arg: model.ReceiverArg, Expected: []int{0}})
	}
	same := model.API{Effects: model.Compare, Relation: model.Equal, Arg: model.ReceiverArg, Expected: []int{0}}
	t.Add(anyObject, "eq equalTo isSameSecond isSameMinute", same)
	same.Unit = day
	t.Add(anyObject, "isSameDay isSameMonth isSameYear", same)
	compares("lt lte lessThan lessThanOrEqualTo isBefore", model.Less)
	t.Add(anyObject, "between isBetween", model.API{Effects: model.Compare, Relation: model.Greater, Arg: model.ReceiverArg, Expected: []int{0}})
	compares("gt gte greaterThan greaterThanOrEqualTo isAfter", model.Greater)
}

// arithmeticRow covers addSeconds(n), subDay(), diffInMinutes(other) and their kin.
func arithmeticRow(method string) *model.API {
	if lang.HasPrefix(method, "diffIn floatDiffIn") {
		return &model.API{Effects: model.Elapsed}
	}
	if !lang.HasPrefix(method, "add sub") {
		return nil
	}
	unit := unitNamed(strings.TrimPrefix(strings.TrimPrefix(method[len("add"):], "Real"), "UTC"))
	switch {
	case unit == 0:
		return &model.API{Effects: model.Shift, Arg: model.ReceiverArg} // by an amount that stays unknown
	case strings.HasPrefix(method, "sub"):
		unit = -unit
	}
	if unit.Abs() == model.Month && !strings.Contains(method, "NoOverflow") && !strings.Contains(method, "WithoutOverflow") {
		return &model.API{Effects: model.Shift | model.Rolls, Unit: unit, Instead: noOverflow}
	}
	return &model.API{Effects: model.Shift, Unit: unit}
}

const noOverflow = "call `startOfMonth()` first, or use `addMonthsNoOverflow()`"

func unitNamed(name string) time.Duration {
	for _, unit := range []struct {
		prefix string
		length time.Duration
	}{
		{"micro", time.Microsecond}, {"milli", time.Millisecond}, {"second", time.Second}, {"minute", time.Minute}, {"hour", time.Hour},
		{"day", day}, {"weekday", day}, {"week", 7 * day}, {"month", model.Month}, {"quarter", 91 * day}, {"year", model.Year},
	} {
		if strings.HasPrefix(strings.ToLower(name), unit.prefix) {
			return unit.length
		}
	}
	return 0
}

// finestUnit returns the finest part that a format of date() shows, or 0 if it is not known.
func finestUnit(format string) time.Duration {
	switch {
	case strings.ContainsAny(format, model.Unknown+"uv"):
		return 0
	case strings.ContainsAny(format, "sUcr"):
		return time.Second
	case strings.ContainsAny(format, "iHhGg"):
		return time.Minute
	case strings.ContainsAny(format, "djDlNwz"):
		return day
	case strings.ContainsAny(format, "FmMn"):
		return model.Month
	}
	return model.Year
}
