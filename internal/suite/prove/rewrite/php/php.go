// Package php rewrites tests in PHP.
package php

import (
	_ "embed"
	"fmt"
	"path"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
	"github.com/testvet/testvet/internal/workspace"
)

//go:embed harness.php
var harness string

// Language is PHP's.
type Language struct{}

type rewriter struct{ *rewrite.File }

func (Language) Propose(file *rewrite.File) {
	r := rewriter{file}
	for _, w := range file.Waits {
		if w.Finding != nil {
			change, refusal := r.poll(w)
			file.Offer(change, refusal, w.Finding)
		}
	}
	file.Each("flaky/wall-clock", model.Clock, r.freeze)
	file.Each("flaky/unseeded-random", model.Random, r.seed)
}

// Complete has nothing to do, since no change uses a name that has to be imported.
func (Language) Complete(_, _ *model.File, _ []rewrite.Need) []rewrite.Edit { return nil }

func (Language) Mark(file *model.File, ids map[uint32]string) (edits []rewrite.Edit) {
	for at, id := range ids {
		if statement := statementOf(rewrite.NodeAt(file, at)); statement.Exists() {
			edits = append(edits, rewrite.Insert(statement.Span().Lo, fmt.Sprintf(`\Testvet\note('%s', '%s'); `, id, rewrite.Reached)))
		}
	}
	return edits
}

func (Language) Harness(_ *model.File, log string, overlay *runner.Overlay) {
	overlay.Preload = strings.Replace(harness, "LOG", strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(log), 1)
}

// statementOf returns the innermost statement between braces that holds a node.
func statementOf(node syntax.Node) syntax.Node {
	for node.Exists() && node.Parent().Kind() != "compound_statement" {
		node = node.Parent()
	}
	return node
}

// first returns the change that gives the test around an event a first statement, or nil.
func (r rewriter) first(event *model.Event, title, statement string) *rewrite.Change {
	test := event.In.Enclosing(model.Test)
	if test == nil {
		return nil
	}
	body := rewrite.NodeAt(r.File.File, test.Span.Hi-1)
	if body.Kind() != "compound_statement" || !body.First().Exists() {
		return nil
	}
	at := rewrite.WithRemark(r.Source, source.Span{Hi: body.Span().Lo + 1}).Hi
	return &rewrite.Change{Title: title, Edits: []rewrite.Edit{rewrite.Insert(at, "\n"+rewrite.Indent(r.Source, body.First().Span().Lo)+statement+"\n")}}
}

func (r rewriter) freeze(reading *model.Event) (*rewrite.Change, string) {
	if !workspace.AtLeast(r.Outside.ComposerVersion(path.Dir(r.Path()), "laravel/framework"), "9.0.0") {
		return nil, "only Laravel's tests have a way to stop the clock that undoes itself"
	}
	if reading.In.Owner().Has(model.Sleep) || !strings.Contains(strings.ToLower(reading.Site.Source()), "now") {
		return nil, "`freezeTime` stops only Carbon's clock, and for good"
	}
	return r.first(reading, "Stop the clock", "$this->freezeTime();"), r.RefuseFreezing(reading.In.Enclosing(model.Test))
}

func (r rewriter) seed(draw *model.Event) (*rewrite.Change, string) {
	generator := draw.At.Receiver()
	isAtHand := generator != nil && (generator.Source() == "fake()" || strings.HasPrefix(generator.Source(), "$this->"))
	if !isAtHand || draw.Site != draw.At || !strings.Contains(draw.Instead, "seed(") {
		return nil, "only Faker is seeded; `mt_srand` would fix the draws of all later tests too"
	}
	return r.first(draw, "Seed Faker", generator.Source()+"->seed(1);"), ""
}
