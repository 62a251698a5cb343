package lang

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Text makes a string that stands for something that a call implies and does not spell out.
func Text(call *model.Value, text string) *model.Value {
	return &model.Value{Kind: model.String, Name: text, Span: call.Span, In: call.In}
}

// Join makes the text that a call builds from parts.
func Join(call *model.Value, parts ...*model.Value) *model.Value {
	return &model.Value{Kind: model.Template, Args: parts, Span: call.Span, In: call.In}
}

// ReachesHost is the row of a call whose argument is a host name, with or without a scheme.
func ReachesHost(argument int, instead string) model.API {
	return model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		row := &model.API{Effects: model.Network, Key: "socket", Arg: argument, Instead: instead}
		if host := call.Arg(argument); !strings.Contains(r.Text(host), "://") {
			row.Operand = Join(call, Text(call, "tcp://"), host)
		}
		return row
	}}
}

// builds is the row of a call whose result is its parts, joined.
func builds(call *model.Value, parts []*model.Value) *model.API {
	return &model.API{Effects: model.Format | model.Pure, Keeps: true, Operand: Join(call, parts...)}
}

// Printf is the row of a function like sprintf. It reads a format that may build an address or a
// path as a template, and gives the plain row for any other.
func Printf(plain model.API) model.API {
	return model.API{Refine: func(_ model.Resolver, call *model.Value) *model.API {
		format := call.Arg(0)
		if !format.Is(model.String) || !strings.ContainsAny(format.Name, ":/") {
			return &plain
		}
		var parts []*model.Value
		for i, piece := range strings.Split(format.Name, "%") {
			if i > 0 {
				if piece == "" || !strings.ContainsRune("sdv", rune(piece[0])) || i >= len(call.Args) {
					return &plain
				}
				parts, piece = append(parts, call.Args[i]), piece[1:]
			}
			parts = append(parts, Text(call, piece))
		}
		return builds(call, parts)
	}}
}

// Joins is the row of a function that joins its arguments with a separator.
func Joins(separator string) model.API {
	return model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		var parts []*model.Value
		for i, argument := range call.Args {
			if i > 0 && (separator != "/" || r.Text(call.Args[i-1]) != "") { // a path's empty elements are dropped
				parts = append(parts, Text(call, separator))
			}
			parts = append(parts, argument)
		}
		return builds(call, parts)
	}}
}

// Home is the row of a call that gives the user's home folder, which the rules know as "~".
func Home(call *model.Value) *model.API {
	return &model.API{Effects: model.Pure, Keeps: true, Operand: Text(call, "~")}
}

// Getenv refines a call that reads a variable of the environment.
func Getenv(r model.Resolver, call *model.Value) *model.API {
	if r.Text(call.Arg(0)) == "HOME" {
		return Home(call)
	}
	return nil
}

var (
	downloads = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:curl|wget|git (?:clone|ls-remote)) (?:.* )?['"]?(https?://[^\s'"]+)`)
	})
	sleeps = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(?:ba)?sh -c )?sleep (\d*\.?\d+)s?(?: \x00)?$`) })
	serves = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:exec )?(?:php|\x00) (?:.* )?-S ([\w.]+:\d+)(?: |$)`)
	})
)

// Command returns what a call does that runs a program: it downloads, starts PHP's server, or, if the test waits
// for its end, sleeps. The words are a command line, or its parts, alone or in lists. The row is never nil.
func Command(r model.Resolver, call *model.Value, waits bool, words ...*model.Value) *model.API {
	var parts []string
	for _, word := range words {
		if !word.Is(model.List) {
			parts = append(parts, r.Text(word))
			continue
		}
		for _, element := range word.Args {
			parts = append(parts, r.Text(element))
		}
	}
	line := strings.Join(parts, " ")
	if match := sleeps().FindStringSubmatch(line); match != nil && waits {
		seconds := &model.Value{Kind: model.Number, Span: call.Span, In: call.In}
		seconds.Num, _ = strconv.ParseFloat(match[1], 64)
		return &model.API{Effects: model.Sleep, Unit: time.Second, Key: "program", Operand: seconds}
	}
	if match := downloads().FindStringSubmatch(line); match != nil {
		return &model.API{Effects: model.Network, Key: "program", Operand: Text(call, match[1]), Instead: "a local server or a saved copy"}
	}
	if match := serves().FindStringSubmatch(line); match != nil {
		return &model.API{Effects: model.Listen, Operand: Text(call, match[1]), Instead: "a port that the system has just given out"}
	}
	return &model.API{Arg: model.NoArg}
}

// ComposesDate refines a call that takes a year, a month and a day, of which the month is a sum and the day is not fixed.
func ComposesDate(r model.Resolver, call *model.Value) *model.API {
	if _, isFixed := r.Number(call.Arg(2)); isFixed || call.Arg(2) == nil || !call.Arg(1).Is(model.Op) {
		return nil
	}
	return &model.API{Effects: model.Rolls, Arg: 2}
}
