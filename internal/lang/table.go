package lang

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Table holds the rows of a language whose libraries can be listed name by name.
type Table map[model.Symbol]*model.API

// Add gives one row to each of the names in a module, which are separated by spaces.
// No name at all stands for the module itself, and so for a class's constructor.
func (t Table) Add(module, names string, api model.API) {
	if names == "" {
		t[model.Symbol{Module: module}] = &api
	}
	for name := range strings.FieldsSeq(names) {
		t[model.Symbol{Module: module, Name: name}] = &api
	}
}

// Refine is Add for a row that depends on the call.
func (t Table) Refine(module, names string, refine func(model.Resolver, *model.Value) *model.API) {
	t.Add(module, names, model.API{Refine: refine})
}

// Row returns the row of a name in a module, or nil.
func (t Table) Row(module, name string) *model.API {
	return t[model.Symbol{Module: module, Name: name}]
}

// HasPrefix reports whether a name starts with any of some prefixes, which are separated by spaces.
func HasPrefix(name, prefixes string) bool {
	for prefix := range strings.FieldsSeq(prefixes) {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// Expects refines the start of a chain of matchers. One that stands alone as a statement checks nothing.
func Expects(_ model.Resolver, call *model.Value) *model.API {
	if call.Parent == nil {
		return idle
	}
	return expects
}

var expects, idle = &model.API{Effects: model.Expect}, &model.API{Effects: model.Idle}

// MadeUp returns the effects of a faker's method that gives text. Names, words and places come from short lists.
func MadeUp(method string) model.Effect {
	const short = " firstname firstnamemale firstnamefemale lastname middlename first last word noun verb adjective city state stateabbr country countrycode " +
		"color colorname safecolorname human currencycode languagecode locale timezone jobtitle monthname weekday department tld mimetype fileextension "
	if strings.Contains(short, " "+strings.ToLower(method)+" ") {
		return model.Random | model.Unique | model.Repeats
	}
	return model.Random | model.Unique
}

// OnlySteps reports whether the rest of a symbol's path is a few steps, all from a list.
func OnlySteps(rest string, allowed ...string) bool {
	const few = 3
	steps := strings.FieldsFunc(rest, func(r rune) bool { return r == '.' })
	return len(steps) <= few && !slices.ContainsFunc(steps, func(step string) bool { return !slices.Contains(allowed, step) })
}
