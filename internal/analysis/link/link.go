// Package link resolves the names in a lowered file, into its helpers too, and adds what rules read:
// roles, events and assertions. It knows no language: a model.Dialect supplies the tables.
package link

import (
	"iter"

	"github.com/testvet/testvet/internal/analysis/model"
)

// linker holds all that is learnt for one file, so that the helper files it reads stay unchanged.
type linker struct {
	file    *model.File
	dialect *model.Dialect
	helpers Helpers

	depth, steps int
	ownCalls     []callFacts
	otherCalls   map[*model.Value]*callFacts
	rows         map[model.Symbol]*model.API
	imports      map[importKey]*model.Value
	callers      map[*model.File]map[*model.Block]*model.Value
	summaries    map[*model.Block]*summary
	declared     map[*model.Value]*model.Block // by the declaring call
}

// NewResolver answers questions about a file without linking it, for a frontend that must look
// at the file to complete its Dialect.
func NewResolver(file *model.File) model.Resolver { return newLinker(file) }

func newLinker(file *model.File) *linker {
	return &linker{
		file:       file,
		dialect:    file.Dialect,
		ownCalls:   make([]callFacts, len(file.Root.Steps)),
		otherCalls: map[*model.Value]*callFacts{},
		rows:       map[model.Symbol]*model.API{},
		imports:    map[importKey]*model.Value{},
		callers:    map[*model.File]map[*model.Block]*model.Value{},
		summaries:  map[*model.Block]*summary{},
		declared:   map[*model.Value]*model.Block{},
	}
}

// File links a file that has its Dialect.
func File(file *model.File, helpers Helpers) {
	l := newLinker(file)
	l.helpers = helpers
	file.Resolver = l
	l.addSetup()
	l.assignRoles()
	for step := range steps(file.Root) {
		l.addEvents(step)
	}
	l.collectDeclarations()
	l.decodeAssertions()
	file.Linked = true
	if advise := file.Dialect.Advice; advise != nil {
		file.Dialect.Advice = remembered(advise)
	}
}

// remembered words each piece of advice once, since that may take a look at the whole file.
func remembered(advise func(model.Effect) string) func(model.Effect) string {
	known := map[model.Effect]string{}
	return func(effect model.Effect) string {
		if known[effect] == "" {
			known[effect] = advise(effect)
		}
		return known[effect]
	}
}

// steps yields those of a block's steps that can have effects: calls, throws, and assignments to more than a variable.
func steps(block *model.Block) iter.Seq[*model.Value] {
	return func(yield func(*model.Value) bool) {
		for _, step := range block.Steps {
			writes := step.Is(model.Assign) && !step.X.Is(model.Ref) && !step.X.Is(model.List)
			if (writes || step.Is(model.Call) || step.Is(model.Throw)) && !yield(step) {
				return
			}
		}
	}
}

// addSetup puts the runner's settings and the setup files around every test, as hooks of the file.
func (l *linker) addSetup() {
	root := l.file.Root
	for _, setting := range l.dialect.Settings {
		role := model.BeforeAll
		if setting.Has(model.Restore) {
			role = model.AfterEach
		}
		root.Hooks = append(root.Hooks, hookOf(root, role, []*model.Event{{API: *setting}}))
	}
	for _, setup := range l.dialect.Setup {
		summary := l.summary(setup.Root)
		root.Hooks = append(root.Hooks, hookOf(root, model.BeforeAll, summary.events))
		l.addHooks(root, summary.hooks)
	}
}

func (l *linker) addHooks(suite *model.Block, hooks []hookSummary) {
	for _, hook := range hooks {
		suite.Hooks = append(suite.Hooks, hookOf(suite, hook.role, hook.events))
	}
}

// hookOf makes a hook for events that are written in another place.
func hookOf(suite *model.Block, role model.Role, events []*model.Event) *model.Block {
	hook := &model.Block{Shape: model.Function, Role: role, File: suite.File, Parent: suite, Bodiless: true}
	for _, event := range events {
		own := *event
		own.In = hook
		hook.Add(&own)
	}
	return hook
}

func (l *linker) addEvents(step *model.Value) {
	in := step.In
	if declared := l.declaredBy(step); declared != nil {
		in = declared
		if declared.Bodiless && declared.Decl == step {
			l.record(l.namedCallbackEvents(step), in)
		}
	}
	l.record(l.events(step), in)
	if body := l.Body(step); body != nil && !in.IsStep() {
		if owner := in.Owner(); owner.Role == model.Suite || owner.Shape == model.Module {
			l.addHooks(owner, l.summary(body).hooks)
		}
	}
}

func (l *linker) record(events []*model.Event, in *model.Block) {
	if len(events) == 0 {
		return
	}
	owner := in.Owner()
	for _, event := range events {
		event.In = in
		owner.Add(event)
	}
	l.file.Events = append(l.file.Events, events...)
}
