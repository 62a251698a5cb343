package testinglibrary

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/lang/js/aria"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
)

//go:embed nonodeaccess.md
var noNodeAccessPage string

var noNodeAccess = &rule.Rule{
	ID:         "testing-library/no-node-access",
	Summary:    "Test walks the DOM or acts on a node directly",
	Page:       noNodeAccessPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Options:    func() any { return &nodeAccessOptions{} },
	Check:      checkNoNodeAccess,
}

type nodeAccessOptions struct {
	AllowContainerFirstChild bool     `yaml:"allow-container-first-child" json:"allowContainerFirstChild" doc:"Accept container.firstChild."`
	Only                     []string `yaml:"only" json:"only" doc:"Report only these properties and methods, such as querySelector."`
}

func checkNoNodeAccess(pass *rule.Pass) {
	if !uses(pass).Used && (pass.Compat || len(uses(pass).Presumed) == 0) {
		return
	}
	options := rule.Options[nodeAccessOptions](pass)
	for _, member := range pass.File.Members {
		switch {
		case len(options.Only) > 0 && !slices.Contains(options.Only, member.Name):
		case isNativeAction(pass, member):
			found := pass.Reportf(member.NameSpan(), "the DOM's own `%s()` skips the events that a user's action sends", member.Name)
			found.Help = "act through user-event"
		case !isTraversal(pass, member), !pass.Compat && reportedElsewhere(pass, member):
		case options.AllowContainerFirstChild && member.Name == "firstChild" && uses(pass).IsRendered(member.X, ".container"):
		default:
			found := pass.Reportf(member.NameSpan(), "`%s` ties the test to the structure of the DOM, which users cannot see", member.Name)
			found.Help = "find the element with a query, narrowed by `within` if need be"
			if member.Name == "activeElement" {
				if found.Help = "compare it with an element from a query"; pass.File.Dialect.Provides("@testing-library/jest-dom", "") {
					found.Help = "assert `toHaveFocus()` on an element from a query"
				}
			} else if call := member.CalledBy(); strings.HasPrefix(member.Name, "querySelector") && call.Arg(0) != nil && !pass.Compat {
				adviseOnSelector(found, call, pass.File.Text(call.Args[0]))
			}
		}
	}
}

var (
	unseenElement = lazy.Regexp(`^(head|meta|link|title|base|script|style)($|[ \[.#:>])`)
	explicitRole  = lazy.Regexp(`^\[role=["']?([a-z]+)["']?\]$`)
)

// adviseOnSelector names the query that finds the same, where the selector tells.
func adviseOnSelector(found *finding.Finding, call *model.Value, selector string) {
	role, scope := aria.NativeRole(selector), "within("+call.Receiver().Label()+")"
	if match := explicitRole().FindStringSubmatch(selector); match != nil {
		role = match[1]
	}
	if slices.Contains([]string{"container", "baseElement", "document", "body"}, call.Receiver().Name) {
		scope = "screen"
	}
	if unseenElement().MatchString(selector) {
		rule.Weigh(found, true, rule.Doubt("no query reaches such an element"))
		found.Help = "leave it if the test is about this element, which no query reaches"
	} else if role != "" && !call.Receiver().Is(model.Call) {
		found.Help = "write `" + scope + ".get" + strings.TrimPrefix(call.CalleeName(), "querySelector") + "ByRole('" + role + "')`"
	}
}

func isNativeAction(pass *rule.Pass, member *model.Value) bool {
	if member.Name != "click" && member.Name != "select" && member.Name != "submit" || member.CalledBy() == nil {
		return false
	}
	// Upstream sees only an action chained to its query.
	return uses(pass).NodeOf(member.X).Query.Kind == tl.Query && (!pass.Compat || !member.X.Is(model.Ref))
}

func isTraversal(pass *rule.Pass, member *model.Value) bool {
	switch member.Name {
	case "activeElement", "childElementCount", "fullscreenElement", "pointerLockElement":
		return true
	case "children", "scripts", "rootNode":
	default:
		if one, list := tl.FindsNodes(member.Name); one || list || tl.IsRelative(member.Name) && strings.Contains(member.Name, "Element") {
			return true
		}
		if !tl.IsRelative(member.Name) {
			return false
		}
	}
	// Trees of data and React's props have the other names too.
	isData := member.Name == "children" && (member.X.Name == "props" && !member.X.Is(model.Member) || member.Parent.Is(model.Member) || member.Parent.Is(model.Index))
	return presumes(pass) && !isData || uses(pass).NodeOf(member.X).Is
}

func reportedElsewhere(pass *rule.Pass, member *model.Value) bool {
	if call := member.CalledBy(); call != nil {
		return pass.Runs(noContainer.ID) && containerOf(pass, call) != nil && searchesByMarkup(pass.File, call)
	}
	chain, asserted := expectation.Starting(pass, member.PassedTo())
	if !asserted {
		chain, asserted = expectation.Ending(pass, member.PassedTo())
	}
	return asserted && (member.Name == "activeElement" && chain.Compares() && pass.Runs("jest-dom/prefer-focus") ||
		member.Name == "firstChild" && chain.WantsNull() && pass.Runs("jest-dom/prefer-empty"))
}
