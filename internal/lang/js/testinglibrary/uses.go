package testinglibrary

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Uses is what one linked file does with Testing Library. Rules get it from rule.Shared(pass, Decode).
type Uses struct {
	Calls []Call // in the order of evaluation

	// Presumed are the calls that have a built-in query's name and cannot be traced to this library
	// or to anything else, as on a helper's parameter. Only the compat preset acts on them.
	Presumed []Call

	// Imports is set if the file itself imports the library. Used is also set if it does so through a helper.
	Imports, Used bool

	file   *model.File
	places []int32 // for each step of the file: 1 + its index in Calls, -1 - its index in Presumed, or 0
}

// Decode classifies every call of a linked file.
func Decode(file *model.File) *Uses {
	uses := &Uses{file: file, places: make([]int32, len(file.Root.Steps))}
	uses.Imports = slices.ContainsFunc(file.Imports, func(module *model.Value) bool { return IsPackage(module.Name) })
	for _, call := range file.Calls() {
		if name := call.CalleeName(); name == "expect" || isMatcher(name) {
			continue // half of all calls are assertions, which need no tracing
		}
		if decoded := Classify(file, call); decoded.Kind != None {
			uses.Calls = append(uses.Calls, decoded)
			uses.places[call.Order] = int32(len(uses.Calls))
		} else if decoded = presume(file, call); decoded.Kind != None {
			uses.Presumed = append(uses.Presumed, decoded)
			uses.places[call.Order] = -int32(len(uses.Presumed))
		}
	}
	uses.Used = uses.Imports || len(uses.Calls) > 0 || slices.ContainsFunc(file.Calls(), uses.Renders)
	return uses
}

// ClassifyAny is Classify, with the presumed queries.
func ClassifyAny(file *model.File, call *model.Value) Call {
	if decoded := Classify(file, call); decoded.Kind != None {
		return decoded
	}
	return presume(file, call)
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

func isMatcher(name string) bool {
	return len(name) > 2 && name[:2] == "to" && 'A' <= name[2] && name[2] <= 'Z'
}

// Of returns the decoded form of a call in the file, or the zero Call.
func (u *Uses) Of(call *model.Value) Call {
	if place := u.placeOf(call); place > 0 {
		return u.Calls[place-1]
	}
	return Call{}
}

// OfAny is Of, with the presumed queries.
func (u *Uses) OfAny(call *model.Value) Call {
	if place := u.placeOf(call); place < 0 {
		return u.Presumed[-place-1]
	}
	return u.Of(call)
}

func (u *Uses) placeOf(call *model.Value) int32 {
	if !call.Is(model.Call) || call.File() != u.file {
		return 0
	}
	return u.places[call.Order]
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
