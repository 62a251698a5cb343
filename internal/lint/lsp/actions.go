package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

func (s *server) codeActions(ctx context.Context, params documentParams) any {
	actions := []codeAction{}
	doc := s.current(ctx, params.TextDocument.URI)
	if doc == nil {
		return actions
	}
	only := params.Context.Only
	if len(only) == 0 || asksFor(only, kindQuickFix) {
		// Editors send the cursor, which is often on a finding's line but not inside it.
		lines := textRange{position{Line: params.Range.Start.Line}, position{params.Range.End.Line, len(doc.text)}}
		actions = append(actions, doc.quickFixes(doc.findingsAt(lines))...)
	}
	if asksFor(only, kindFixAll) {
		if all := doc.fixAll(); len(all) > 0 {
			actions = append(actions, doc.action("Apply all safe testvet fixes", kindFixAll, all...))
		}
	}
	return actions
}

// asksFor knows that kinds nest: "source" and "source.fixAll" both ask for "source.fixAll.testvet".
func asksFor(only []string, kind string) bool {
	return slices.ContainsFunc(only, func(asked string) bool { return strings.HasPrefix(kind+".", asked+".") })
}

// quickFixes lists the findings' own fixes first, then the ways to ignore them.
func (d *document) quickFixes(findings []finding.Finding) []codeAction {
	file := &source.File{Path: d.path, Text: d.text}
	var fixes, ignores []codeAction
	for _, found := range findings {
		shown := []diagnostic{d.result.diagnosticOf(found)}
		if fix := found.Fix; fix != nil {
			action := d.action(fix.Title, kindQuickFix, editsOf(fix)...)
			action.Diagnostics, action.IsPreferred = shown, fix.Safe
			if !fix.Safe {
				action.Title += " (may change what the test checks)"
			}
			fixes = append(fixes, action)
		}
		for _, action := range []codeAction{
			d.action("Ignore "+found.Rule+" here", kindQuickFix, ignoreLine(file, found)),
			d.action("Ignore "+found.Rule+" in this file", kindQuickFix, ignoreFile(file, found)),
		} {
			action.Diagnostics = shown
			if !slices.ContainsFunc(ignores, func(other codeAction) bool {
				return slices.Equal(other.Edit.Changes[d.uri], action.Edit.Changes[d.uri])
			}) {
				ignores = append(ignores, action)
			}
		}
	}
	return append(fixes, ignores...)
}

// fixAll joins the safe fixes. One that collides with an earlier one waits for the next request.
func (d *document) fixAll() []textEdit {
	var all []textEdit
	collides := func(edit textEdit) bool {
		return slices.ContainsFunc(all, func(taken textEdit) bool { return taken.Range.touches(edit.Range) })
	}
	for _, found := range d.result.findings {
		if found.Fix == nil || !found.Fix.Safe {
			continue
		}
		// Two fixes may share an edit, such as the import that both need.
		edits := slices.DeleteFunc(editsOf(found.Fix), func(edit textEdit) bool { return slices.Contains(all, edit) })
		if !slices.ContainsFunc(edits, collides) {
			all = append(all, edits...)
		}
	}
	return all
}

func editsOf(fix *finding.Fix) []textEdit {
	edits := make([]textEdit, len(fix.Edits))
	for i, edit := range fix.Edits {
		edits[i] = textEdit{rangeOf(edit.Location), edit.Text}
	}
	return edits
}

func (d *document) action(title, kind string, edits ...textEdit) codeAction {
	return codeAction{Title: title, Kind: kind, Edit: workspaceEdit{map[string][]textEdit{d.uri: edits}}}
}
