package testinglibrary

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed preferpresencequeries.md
var preferPresenceQueriesPage string

var preferPresenceQueries = &rule.Rule{
	ID:         "testing-library/prefer-presence-queries",
	Summary:    "Query does not suit the assertion of presence or absence",
	Page:       preferPresenceQueriesPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Options:    func() any { return &presenceOptions{Presence: true, Absence: true} },
	Check:      checkPreferPresenceQueries,
}

type presenceOptions struct {
	Presence bool `yaml:"presence" json:"presence" doc:"Check assertions of presence."`
	Absence  bool `yaml:"absence" json:"absence" doc:"Check assertions of absence."`
}

func checkPreferPresenceQueries(pass *rule.Pass) {
	options := rule.Options[presenceOptions](pass)
	var safe []reportedQuery
	for query := range calls(pass, tl.Query) {
		chain, asserted := assertedOn(pass, query)
		present, aboutPresence := chain.Presence()
		aboutPresence = aboutPresence && asserted
		switch {
		case query.Variant == tl.Get && aboutPresence && !present && options.Absence:
			found := pass.Reportf(query.X.NameSpan(), "`%s` throws when nothing matches, so this assertion of absence cannot pass", query.Method)
			found.Help = "use `" + query.As(tl.Maybe) + "`"
			if !query.All && chain.Matcher != "toBeDefined" { // an empty list is not null, and null is defined
				found.Fix = rename(pass, tl.Maybe, query)
			}
		case query.Variant != tl.Maybe || !options.Presence:
		case uses(pass).Of(query.PassedTo()).Kind == tl.Within:
			found := pass.Reportf(query.X.NameSpan(), "`within` needs an element, and `%s` gives it `null` without saying what was missing", query.Method)
			found.Help, found.Fix = "use `"+query.As(tl.Get)+"`", rename(pass, tl.Get, query)
		case aboutPresence && present && !leftToFindBy(pass, query):
			if found, failsAlike := reportQueryForPresence(pass, query, chain); failsAlike {
				safe = append(safe, reportedQuery{query, found})
			}
		}
	}
	// The uses of one destructured query are fixed together, so that its name is not left unused.
	for _, group := range groupQueries(safe, func(query tl.Call) *model.Value { return cmp.Or(query.X.Var.Only(), query.Value) }) {
		if fix := rename(pass, tl.Get, group.queries...); fix != nil {
			// A custom query need not have the other variant.
			fix.Safe = group.queries[0].BuiltIn() && !slices.ContainsFunc(group.queries, func(query tl.Call) bool { return !rewrite.FailsUnseen(query.Value) })
			for _, found := range group.findings {
				found.Fix = fix
			}
		}
	}
}

func leftToFindBy(pass *rule.Pass, query tl.Call) bool {
	wait := uses(pass).Of(query.In.Func().Value.PassedTo())
	return !pass.Compat && awaitedPresence(pass, wait).Value == query.Value && pass.Runs(preferFindBy.ID)
}

// reportQueryForPresence leaves the fix to its caller where the assertion fails just when getBy would throw.
func reportQueryForPresence(pass *rule.Pass, query tl.Call, chain expectation.Chain) (found *finding.Finding, failsAlike bool) {
	wholeList := query.All && chain.Subject.Unawaited() == query.Value
	cannotFail := wholeList && chain.Matcher != "toBeInTheDocument" || chain.Matcher == "toBeDefined" && !query.All || query.All && chain.Matcher == "toBeNull"
	if !cannotFail {
		found = pass.Reportf(query.X.NameSpan(), "when the element is missing, `%s` only gives `null`, where `%s` shows the page", query.Method, query.As(tl.Get))
		found.Help = "use `" + query.As(tl.Get) + "` to assert presence"
		rule.Weigh(found, !pass.Compat, sameOutcome)
		return found, true
	}
	if !pass.Compat && !query.All && pass.Runs("design/tautology") {
		return nil, false
	}
	found = pass.Reportf(query.X.NameSpan(), "this assertion passes even when `%s` finds nothing", query.Method)
	found.Help, found.Fix = "use `"+query.As(tl.Get)+"`, which throws", rename(pass, tl.Get, query)
	return found, false
}
