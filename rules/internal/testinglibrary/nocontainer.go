package testinglibrary

import (
	_ "embed"
	"regexp"
	"sync"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed nocontainer.md
var noContainerPage string

var noContainer = &rule.Rule{
	ID:         "testing-library/no-container",
	Summary:    "Test searches the container instead of using a query",
	Page:       noContainerPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoContainer,
}

func checkNoContainer(pass *rule.Pass) {
	if !uses(pass).Used {
		return
	}
	for _, call := range pass.File.Calls() {
		container := containerOf(pass, call)
		if container == nil {
			continue
		}
		span := call.Focus()
		if pass.Compat {
			span = (&model.Value{Span: source.Span{Lo: container.Span.Lo, Hi: call.X.Span.Hi}, In: call.In}).Focus()
		} else if !searchesByMarkup(pass.File, call) {
			continue
		}
		found := pass.Reportf(span, "`%s` on the container ties the test to markup that users cannot see", call.CalleeName())
		found.Help = "find the element as a user would, with `screen.getByRole`, `getByLabelText` or `getByText`"
		rule.Weigh(found, !pass.Compat && !perceivable().MatchString(pass.File.Text(call.Arg(0))), rule.Doubt("the selector does not show that a query can tell the element from others"))
	}
}

// containerOf returns the container at the start of a call such as container.firstChild.querySelector(), or nil.
func containerOf(pass *rule.Pass, call *model.Value) *model.Value {
	for v := call.Receiver(); v.Is(model.Member) || v.Is(model.Ref) || v.Is(model.Index); v = v.X {
		// What a helper returns or is given is only sometimes the container, unless the test calls it that.
		alias := flow.LastWrite(v).Value.Is(model.Member) || flow.LastWrite(v).Value.Is(model.Ref)
		if (alias || v.Name == "container") && uses(pass).IsRendered(v, ".container") {
			return v
		}
	}
	return nil
}

// unreachable matches selectors for what has no role, label or text: drawings, media, metadata and hidden inputs.
var unreachable = sync.OnceValue(func() *regexp.Regexp {
	const tags = `svg|g|path|circle|ellipse|rect|line|polyline|polygon|text|tspan|use|defs|marker|canvas|video|audio|source|iframe|script|style|link|meta|template|br`
	return regexp.MustCompile(`(?i)(^|[\s>+~,])(` + tags + `)($|[^\w-])|type=["']?(hidden|file)|\[(aria-)?hidden`)
})

// perceivable matches selectors that show a query would do: a tag that always has a role and mostly a name, or an attribute that has a query.
var perceivable = sync.OnceValue(func() *regexp.Regexp {
	const (
		tags       = `button|dialog|h[1-6]|main|nav|select|textarea`
		attributes = `role|aria-label|alt|title|placeholder`
	)
	return regexp.MustCompile(`(?i)(^|[\s>+~])(` + tags + `)([.#:\[][^\s>+~]*)?$|\[(` + attributes + `)[=^$*\]][^\]]*\]?$`)
})

func searchesByMarkup(file *model.File, call *model.Value) bool {
	one, list := tl.FindsNodes(call.CalleeName())
	return (one || list) && call.Arg(0) != nil && !unreachable().MatchString(file.Text(call.Arg(0)))
}
