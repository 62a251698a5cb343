package testinglibrary

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed noglobalregexpflaginquery.md
var noGlobalRegexpFlagInQueryPage string

var noGlobalRegexpFlagInQuery = &rule.Rule{
	ID:         "testing-library/no-global-regexp-flag-in-query",
	Summary:    "Query uses a regular expression with the g flag",
	Page:       noGlobalRegexpFlagInQueryPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkNoGlobalRegexpFlagInQuery,
}

func checkNoGlobalRegexpFlagInQuery(pass *rule.Pass) {
	for query := range calls(pass, tl.Query) {
		for _, arg := range query.QueryArgs() {
			if !arg.Is(model.Record) {
				reportGlobalFlag(pass, query, arg)
				continue
			}
			for _, option := range arg.Args {
				reportGlobalFlag(pass, query, option.X)
			}
		}
	}
}

func reportGlobalFlag(pass *rule.Pass, query tl.Call, matcher *model.Value) {
	literal := matcher
	if matcher.Is(model.Ref) {
		literal = matcher.Var.Only()
	}
	var flags syntax.Node
	switch {
	case literal.CalleeName() == "RegExp" && literal.Arg(1).Is(model.String):
		flags = literal.Arg(1).Node()
	case literal != nil && literal.Node().Kind() == "regex":
		flags = literal.Node().Field("flags")
	}
	if !strings.Contains(flags.Text(), "g") {
		return
	}
	found := pass.Reportf(matcher.Span, "the `g` flag makes the expression remember its last match, so `%s` can miss an element", query.Method)
	found.Help = "remove the flag"
	if matcher.Is(model.Ref) && slices.ContainsFunc(matcher.Var.Reads, func(use *model.Value) bool { return !isQueryArgument(pass, use) }) {
		return // matchAll and replaceAll throw without the flag
	}
	found.Fix = rewrite.Unsafe("Remove the g flag", pass.Edit(flags.Span(), strings.ReplaceAll(flags.Text(), "g", "")))
}

func isQueryArgument(pass *rule.Pass, v *model.Value) bool {
	if v.Parent.Is(model.Field) {
		v = v.Parent.Parent
	}
	return decode(pass, v.PassedTo()).Kind == tl.Query
}
