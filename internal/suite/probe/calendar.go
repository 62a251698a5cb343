package probe

import (
	"time"
	_ "time/tzdata" // for a machine without zones of its own

	"github.com/testvet/testvet/internal/runner/condition"
)

const zoneWithDST = "America/New_York"

// calendar finds the coming days on which tests fail. All are ahead, since the past will not happen.
type calendar struct{ now time.Time }

func on(start time.Time) condition.Condition {
	return condition.Of(condition.Date, start.Format(time.RFC3339))
}

// next returns noon on the first day after tomorrow that fits.
func (c calendar) next(fits func(day time.Time) bool) time.Time {
	day := time.Date(c.now.Year(), c.now.Month(), c.now.Day()+2, 12, 0, 0, 0, c.now.Location())
	for !fits(day) {
		day = day.AddDate(0, 0, 1)
	}
	return day
}

func (c calendar) nextDate(month time.Month, day int) time.Time {
	return c.next(func(t time.Time) bool { return t.Month() == month && t.Day() == day })
}

// isOrdinary is true of a Wednesday in the middle of a month in which no clock is changed.
func isOrdinary(day time.Time) bool {
	return day.Weekday() == time.Wednesday && day.Day() >= 13 && day.Day() <= 19 && day.Month() != time.March && day.Month() != time.November
}

// ordinary is the control for the others. A test that fails then too minds the shift, not the date:
// it compares our clock with one that we cannot move, such as a database's.
func (c calendar) ordinary() condition.Condition { return on(c.next(isOrdinary)) }

func (c calendar) yearsAhead() condition.Condition {
	return on(calendar{c.now.AddDate(10, 0, 0)}.next(isOrdinary))
}

// monthEnd has shorter months on both sides.
func (c calendar) monthEnd() condition.Condition {
	return on(c.next(func(t time.Time) bool {
		return t.Day() == 31 && (t.Month() == time.March || t.Month() == time.May || t.Month() == time.October)
	}))
}

func (c calendar) lateEvening() condition.Condition {
	return on(c.next(isOrdinary).Add(12*time.Hour - time.Minute))
}

func (c calendar) leapDay() condition.Condition { return on(c.nextDate(time.February, 29)) }

func (c calendar) newYear() condition.Condition {
	return on(c.nextDate(time.January, 1).Add(-12*time.Hour + 5*time.Second))
}

func (c calendar) yearEnd() condition.Condition { return on(c.nextDate(time.December, 31)) }

func (c calendar) sunday() condition.Condition { return on(c.next(isOrdinary).AddDate(0, 0, 4)) }

// changesOfTime are in zoneWithDST: the evenings before the clocks go forward and back, and the noon after the first.
func (c calendar) changesOfTime() []condition.Condition {
	zone, _ := time.LoadLocation(zoneWithDST) // it is embedded
	local := calendar{c.now.In(zone)}
	spring := local.next(func(day time.Time) bool { return !day.IsDST() && day.AddDate(0, 0, 1).IsDST() })
	autumn := local.next(func(day time.Time) bool { return day.IsDST() && !day.AddDate(0, 0, 1).IsDST() })
	const evening = 11*time.Hour + 30*time.Minute
	return []condition.Condition{on(spring.Add(evening)), on(autumn.Add(evening)), on(spring.AddDate(0, 0, 1))}
}

// occasion says what is special about a start.
func (c calendar) occasion(start time.Time) string {
	switch {
	case start.Year() >= c.now.Year()+9:
		return "years ahead"
	case start.Month() == time.February && start.Day() == 29:
		return "a leap day"
	case start.Hour() == 23 && start.Minute() == 59:
		return "just before midnight"
	case start.YearDay() == 1:
		return "just after midnight at the start of a year"
	case start.AddDate(0, 0, 1).Day() == 1:
		return "the end of a month"
	case start.Minute() == 30 || start.Month() == time.March:
		return "within a day of a change to or from daylight saving time"
	}
	return "a " + start.Weekday().String()
}
