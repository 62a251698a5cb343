package jestdom

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
)

func nodeOf(pass *rule.Pass, v *model.Value) tl.Node { return rule.Shared(pass, tl.Decode).NodeOf(v) }

// mayBeNode is for the checks that upstream makes of any object.
func mayBeNode(pass *rule.Pass, v *model.Value) bool {
	return v != nil && (pass.Compat || nodeOf(pass, v).Is)
}

// isQueried is for the checks that upstream makes of a query's result alone.
func isQueried(pass *rule.Pass, v *model.Value) bool {
	node := nodeOf(pass, v)
	for pass.Compat && v.Is(model.Member) && tl.IsRelative(v.Name) {
		v = v.X
	}
	return node.Is && (!pass.Compat || nodeOf(pass, v).Query.Kind == tl.Query)
}

// ownerOf returns x of x.name, or nil. With x?.name it is nil too, since no matcher accepts a missing x.
func ownerOf(v *model.Value, name string) *model.Value {
	if !v.Is(model.Member) || v.Name != name || strings.Contains(v.File().Source.Text[v.X.Span.Hi:v.Span.Hi], "?.") {
		return nil
	}
	return v.X
}

// calledOn returns x of x.method(argument), or nil.
func calledOn(v *model.Value, method string) *model.Value {
	if !v.Is(model.Call) || len(v.Args) != 1 {
		return nil
	}
	return ownerOf(v.X, method)
}

// named returns the name that toHaveAttribute or toHaveProperty is asked about, or "".
func named(chain expectation.Chain) string {
	if (chain.Matcher == "toHaveAttribute" || chain.Matcher == "toHaveProperty") && chain.Arg(0).Is(model.String) {
		return chain.Arg(0).Name
	}
	return ""
}

func isEmptyString(v *model.Value) bool { return v.Is(model.String) && v.Name == "" }

// roleOf returns the role that a query asks for, or "".
func roleOf(query tl.Call) string {
	if query.By != "Role" || len(query.QueryArgs()) == 0 || !query.QueryArgs()[0].Is(model.String) {
		return ""
	}
	return query.QueryArgs()[0].Name
}

// findsField reports whether a query is of a kind that finds form controls.
func findsField(query tl.Call) bool {
	return query.By == "LabelText" || query.By == "PlaceholderText" || query.By == "DisplayValue"
}

// isHTML reports whether a query shows that its element is HTML's or SVG's. The matchers throw on any other, such as MathML's.
func isHTML(query tl.Call) bool {
	role := roleOf(query)
	return role != "" && role != "math" && role != "generic" || query.By == "PlaceholderText" || query.By == "DisplayValue" || query.By == "AltText"
}
