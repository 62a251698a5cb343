package testinglibrary

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/model"
)

// Uses is what one linked file does with Testing Library. Rules get it from rule.Shared(pass, Decode).
type Uses struct {
	Calls []Call // in the order of evaluation

	// Presumed are the calls that have a built-in query's name and cannot be traced to this library
	// or to anything else, as on a helper's parameter. Only the compat preset acts on them.
	Presumed []Call

	// Imports is set if the file itself imports the library. Used is also set if it does so through a helper.
	Imports, Used bool

	file *model.File
}

// Decode classifies every call of a linked file.
func Decode(file *model.File) *Uses {
	uses := &Uses{file: file}
	uses.Imports = slices.ContainsFunc(file.Imports, func(module *model.Value) bool { return IsPackage(module.Name) })
	for _, call := range file.Calls() {
		if decoded := Classify(file, call); decoded.Kind != None {
			uses.Calls = append(uses.Calls, decoded)
		} else if decoded = presume(file, call); decoded.Kind != None {
			uses.Presumed = append(uses.Presumed, decoded)
		}
	}
	uses.Used = uses.Imports || len(uses.Calls) > 0 || slices.ContainsFunc(file.Calls(), uses.Renders)
	return uses
}

func presume(file *model.File, call *model.Value) Call {
	query := Call{Value: call, Kind: Query, Via: Unknown, Method: call.CalleeName()}
	if !query.readQueryName() || !query.BuiltIn() || file.Dialect.Runner == "playwright" || file.Dialect.Runner == "cypress" {
		return Call{}
	}
	origin := file.Origin(call.X)
	for _, hasLocators := range [...]string{"playwright", "vitest", "cypress", "puppeteer", "webdriverio"} {
		if strings.Contains(origin.Symbol.Module, hasLocators) {
			return Call{}
		}
	}
	if origin.Value.Is(model.Func) || call.Receiver() != nil && call.Receiver().Name == "page" {
		return Call{}
	}
	return query
}

// Of returns the decoded form of a call in the file, or the zero Call.
func (u *Uses) Of(call *model.Value) Call { return search(u.Calls, call) }

// OfAny is Of, with the presumed queries.
func (u *Uses) OfAny(call *model.Value) Call {
	if known := u.Of(call); known.Kind != None {
		return known
	}
	return search(u.Presumed, call)
}

func search(calls []Call, call *model.Value) Call {
	if !call.Is(model.Call) {
		return Call{}
	}
	at, found := slices.BinarySearchFunc(calls, call.Num, func(c Call, place float64) int { return int(c.Num - place) })
	if !found || calls[at].Value != call {
		return Call{}
	}
	return calls[at]
}

// Renders reports whether a call is render, or a helper that calls it.
func (u *Uses) Renders(call *model.Value) bool {
	if !call.Is(model.Call) {
		return false
	}
	if u.file.Body(call) == nil {
		return u.Of(call).Kind == Render
	}
	return slices.ContainsFunc(u.file.Reached(call), func(symbol model.Symbol) bool { return classifySymbol(symbol).Kind == Render })
}

// IsRendered reports whether a value is the result of render, or with a path such as ".container", a part of it.
func (u *Uses) IsRendered(v *model.Value, path string) bool {
	symbol := u.file.Origin(v).Symbol
	rest, ok := strings.CutPrefix(strings.TrimPrefix(symbol.Name, "default."), "render()")
	return ok && rest == path && IsPackage(symbol.Module)
}
