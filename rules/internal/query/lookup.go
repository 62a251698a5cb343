package query

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/lang/js/aria"
	"github.com/testvet/testvet/internal/lang/js/reach"
	"github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

// lookup is a call that finds an element by something below the first priority.
type lookup struct {
	call    *model.Value
	library testinglibrary.Call // if it is Testing Library's own
	operand *model.Value
	text    string // the test id or title, if it is constant
	byTitle bool

	dialect  aria.Dialect
	variant  string // what the better query's name starts with
	endToEnd bool
	fixable  bool // the better query is at hand
}

func lookups(pass *rule.Pass) []lookup {
	file := pass.File
	var all []lookup
	for _, call := range rule.Shared(pass, testinglibrary.Decode).Calls {
		if args := call.QueryArgs(); call.Kind == testinglibrary.Query && (call.By == "TestId" || call.By == "Title") && len(args) > 0 {
			all = append(all, lookup{
				call: call.Value, library: call, operand: args[0], text: constant(file, args[0]), byTitle: call.By == "Title",
				variant: strings.TrimSuffix(call.Method, "By"+call.By), fixable: len(args) == 1,
			})
		}
	}
	for _, call := range file.Calls() {
		if found, ok := browserLookup(file, call); ok {
			all = append(all, found)
		}
	}
	return all
}

func constant(file *model.File, value *model.Value) string {
	if text := file.Text(value); !strings.Contains(text, model.Unknown) {
		return text
	}
	return ""
}

// browserLookup decodes Playwright's and Cypress's queries, and their selectors of one test id.
func browserLookup(file *model.File, call *model.Value) (lookup, bool) {
	method := call.CalleeName()
	if call.Receiver() == nil || len(call.Args) == 0 || !strings.HasSuffix(method, "ByTestId") && method != "locator" && method != "get" && method != "find" {
		return lookup{}, false
	}
	found := lookup{call: call, operand: call.Args[0], endToEnd: true, fixable: len(call.Args) == 1}
	symbol := file.Origin(call.X).Symbol
	switch {
	case strings.Contains(symbol.Module, "playwright") && (method == "getByTestId" || method == "locator"):
		found.dialect, found.variant = aria.Playwright, "get"
	case file.Dialect.Runner == "cypress" && startsAtCy(call) && (method == "findByTestId" || method == "findAllByTestId"):
		found.variant = strings.TrimSuffix(method, "ByTestId")
	case file.Dialect.Runner == "cypress" && startsAtCy(call) && (method == "get" || method == "find"):
		found.variant, found.fixable = "find", false // Cypress Testing Library may not be installed
	default:
		return lookup{}, false
	}
	if strings.HasSuffix(method, "ByTestId") {
		found.text = constant(file, found.operand)
		return found, true
	}
	parts := attributeSelector().FindStringSubmatch(constant(file, found.operand))
	if parts == nil || !reach.IsTestIDAttribute(parts[1]) {
		return lookup{}, false
	}
	found.text = parts[2]
	return found, true
}

var attributeSelector = lazy.Regexp(`^\[([\w-]+)=["']?([^"'\]]+)["']?\]$`)

func startsAtCy(call *model.Value) bool {
	for call.X != nil {
		call = call.X
	}
	return call.Is(model.Global) && call.Name == "cy"
}
