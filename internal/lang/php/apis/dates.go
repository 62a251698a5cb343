package apis

import (
	"regexp"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

const dayWords = "today tomorrow yesterday midnight next last first this"

var hasYear = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(19|20)\d\d`) })

// parses returns what follows from a date's description: "now" and "+1 day" read the clock, "2020-01-01" does not.
func parses(clock string) func(model.Resolver, *model.Value) *model.API {
	return func(r model.Resolver, call *model.Value) *model.API {
		description := strings.ToLower(r.Text(call.Arg(0)))
		if len(call.Args) == 0 {
			description = "now"
		}
		return describedDate(r, call, clock, description)
	}
}

// describes is parses for a call whose name is the description.
func describes(r model.Resolver, call *model.Value) *model.API {
	name := call.CalleeName()
	return describedDate(r, call, carbonClock, name[strings.LastIndexByte(name, '\\')+1:])
}

func describedDate(r model.Resolver, call *model.Value, clock, description string) *model.API {
	api := &model.API{Effects: model.Clock, Key: clock, Returns: returns(carbon)}
	if clock == systemClock {
		api.Instead = passTheTime
	}
	isRelative := lang.HasPrefix(description, dayWords+" + - now") || strings.HasSuffix(description, " ago")
	isFixed := !isRelative || strings.Contains(description, model.Unknown) || hasYear().MatchString(description)
	isDaily := lang.HasPrefix(description, dayWords)
	for _, change := range changesTo(call) {
		name := change.CalleeName()
		isFixed = isFixed || lang.HasPrefix(name, "setTimestamp setDate setISODate diffForHumans")
		isDaily = isDaily || name == "setTime" || name == "modify" && lang.HasPrefix(r.Text(change.Arg(0)), dayWords)
	}
	switch {
	case isFixed:
		return &model.API{Effects: model.Pure, Returns: returns(carbon)}
	case isDaily:
		api.Effects, api.Unit = model.Clock|model.Calendar, day
	}
	if rolls(description) {
		api.Effects |= model.Rolls
	}
	return api
}

// rolls reports whether a description moves by months and keeps today's day, as "last month" does.
func rolls(description string) bool {
	return strings.Contains(description, "month") && !strings.Contains(description, " of ") && !strings.Contains(description, "this month")
}

// changesTo returns the chain of method calls on a new date, or the statements that change it in its variable.
func changesTo(date *model.Value) (calls []*model.Value) {
	for date.Parent.Is(model.Member) && date.Parent.CalledBy() != nil {
		date = date.Parent.CalledBy()
		calls = append(calls, date)
	}
	if date.Parent.Is(model.Assign) {
		for _, read := range flow.ReadsAfter(date.Parent.X, date.Parent) {
			if call := read.Parent.CalledBy(); call != nil && call.Parent == nil {
				calls = append(calls, call)
			}
		}
	}
	return calls
}
