package testinglibrary

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed preferuserevent.md
var preferUserEventPage string

var preferUserEvent = &rule.Rule{
	ID:         "testing-library/prefer-user-event",
	Summary:    "fireEvent stands in for a user's action",
	Page:       preferUserEventPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Langs:      []model.Lang{model.JS},
	Options:    func() any { return &userEventOptions{} },
	Check:      checkPreferUserEvent,
}

type userEventOptions struct {
	AllowedMethods []string `yaml:"allowed-methods" json:"allowedMethods" doc:"Methods of fireEvent to accept."`
}

func checkPreferUserEvent(pass *rule.Pass) {
	allowed := rule.Options[userEventOptions](pass).AllowedMethods
	for event := range calls(pass, tl.FireEvent) {
		name := cmp.Or(event.Method, createdEvent(event.Arg(1)))
		if instead := userActionFor(name); instead != "" && !slices.Contains(allowed, name) {
			found := pass.Reportf(event.X.NameSpan(), "`fireEvent` sends one `%s` event, where a user's action sends a sequence", name)
			found.Help = "use user-event's " + instead
		}
	}
}

// createdEvent returns the name in createEvent.click(node) or createEvent('click', node).
func createdEvent(event *model.Value) string {
	if event.Is(model.Ref) {
		event = event.Var.Only()
	}
	switch {
	case event.CalleeName() == "createEvent" && event.Arg(0).Is(model.String):
		return event.Arg(0).Name
	case event.Receiver() != nil && event.Receiver().Name == "createEvent":
		return event.CalleeName()
	}
	return ""
}

func userActionFor(event string) string {
	switch event {
	case "click", "mouseDown", "mouseUp", "pointerDown", "pointerUp":
		return "`click`"
	case "dblClick":
		return "`dblClick`"
	case "change", "input":
		return "`type`, `clear`, `selectOptions` or `upload`"
	case "keyDown", "keyPress", "keyUp":
		return "`keyboard` or `tab`"
	case "mouseEnter", "mouseMove", "mouseOver", "pointerEnter", "pointerMove", "pointerOver":
		return "`hover`"
	case "mouseLeave", "mouseOut", "pointerLeave", "pointerOut":
		return "`unhover`"
	case "paste":
		return "`paste`"
	}
	return ""
}
