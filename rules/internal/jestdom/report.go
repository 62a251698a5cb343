package jestdom

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

// better is the assertion to write: expect(element).not.matcher(args).
type better struct {
	element       *model.Value
	not           bool
	matcher, args string
	fix           fixKind
}

type fixKind uint8

const (
	noFix fixKind = iota // any rewrite would be likely to change the result
	unsafeFix
	safeFix // given that element is certain to be a node and the matchers are registered
)

func safeIf(condition bool) fixKind {
	if condition {
		return safeFix
	}
	return unsafeFix
}

func (b better) report(pass *rule.Pass, chain expectation.Chain, span source.Span, message string) {
	call := b.matcher + "(" + b.args + ")"
	if b.not {
		call = "not." + call
	}
	found := pass.Reportf(span, "%s", message)
	found.Help = "use `" + b.matcher + "`"
	if b.fix != noFix && len(call) <= 60 && !strings.ContainsAny(call, "`\r\n") {
		found.Help = "assert `" + call + "` on the element"
	}
	available, node := rule.Shared(pass, findLibrary), nodeOf(pass, b.element)
	accepted := isHTML(node.Query) || b.not && b.matcher == "toBeInTheDocument"
	if takesNode := chain.Matcher == "toHaveAttribute" || chain.Matcher == "toBeDisabled" || chain.Matcher == "toBeEnabled"; takesNode {
		node, available.loaded, accepted = tl.Node{Is: true, Certain: true}, true, true
	}
	if !accepted && available.math {
		return
	}
	if b.fix == noFix || !node.Is || !available.installed || rewrite.HasComment(pass.File, chain.End.Span) {
		return
	}
	edits := []finding.Edit{pass.Edit(source.Span{Lo: chain.Start.Span.Hi, Hi: chain.End.Span.Hi}, "."+call)}
	if b.element != chain.Subject {
		edits = append(edits, pass.Edit(rewrite.Operand(chain.Subject).Span(), rewrite.Argument(b.element)))
	}
	safe := b.fix == safeFix && node.Certain && accepted && available.loaded && rewrite.FailsUnseen(chain.End)
	found.Fix = &finding.Fix{Title: "Use " + b.matcher, Edits: edits, Safe: safe}
}
