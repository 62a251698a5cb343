// Package prove fixes findings, and keeps only the changes that it can prove by running them.
//
// The tests first run as they are (baseline.go). Each change is then watched, to show that its test can
// still fail (screen.go), and last run exactly as it would be saved (confirm.go). No file is written.
package prove

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang/project"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/adapters"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
	"github.com/testvet/testvet/internal/suite/prove/rewrite/golang"
	"github.com/testvet/testvet/internal/suite/prove/rewrite/js"
	"github.com/testvet/testvet/internal/suite/prove/rewrite/php"
)

// DefaultRuns is how often a changed test must pass, unless the user says otherwise.
const DefaultRuns = 5

// Request says what to fix.
type Request struct {
	Lint    lint.Options
	Plan    runner.Request // its paths are those to lint
	Runs    int
	Timeout time.Duration // of one runner process
	Say     func(step string)
}

var errInterrupted = errors.New("the proof was interrupted; no file has changed")

func languageOf(file *model.File) rewrite.Language {
	return map[model.Lang]rewrite.Language{model.Go: golang.Language{}, model.JS: js.Language{}, model.PHP: php.Language{}}[file.Lang]
}

// file is a test file for which something is proposed.
type file struct {
	*rewrite.File
	language rewrite.Language
	changes  []*change
	after    *source.File // with its proven changes

	unit     string            // what a report calls it: itself, or its package
	attempts []results.Attempt // of its tests, before
	tally    tally             // of its assertions, before
	tangled  bool              // its tests do not pass without each other

	formatter *formatter // nil until it is needed; without a name if none finds the file clean
	typeCheck string     // what has checked its types
}

// change is a proposal on its way through the proof.
type change struct {
	*rewrite.Change
	file  *file
	id    string
	mark  string // the id of the note that its code was reached, before
	state state
	tests []results.Attempt

	evidence   string // that its tests can still fail
	assertions int
	triggers   []string
}

type state uint8

const (
	open state = iota
	screened
	proven
	refused
)

func (c *change) refuse(reason string) {
	c.state = refused
	c.file.Refuse(reason, c.Findings...)
}

func (c *change) isRefused() bool { return c.state == refused }

// Run lints, proposes and proves.
func Run(ctx context.Context, request Request) (*Result, error) {
	var sources sync.Map
	request.Lint.Visit = func(file *model.File) { sources.Store(file.Path(), file.Source) }
	linter, err := lint.New(request.Lint)
	if err != nil {
		return nil, err
	}
	linted, err := linter.Run(ctx, request.Plan.Paths...)
	if err != nil {
		return nil, err
	}
	var files []*file
	for _, one := range linted.Files {
		if text, isRead := sources.Load(one.Path); isRead && len(one.Findings) > 0 {
			if f := propose(linter.Project, text.(*source.File), one.Findings, len(files)); f != nil {
				files = append(files, f)
			}
		}
	}
	result := &Result{Root: request.Lint.Root, Report: linted.Report, Runs: request.Runs}
	err = result.proveAll(ctx, request, linter.Project, runner.Those(files, func(f *file) bool { return len(f.changes) > 0 }))
	if ctx.Err() != nil {
		return nil, errInterrupted
	}
	result.collect(files, linted.Files)
	return result, err
}

// propose returns the file with its changes, the best first, or nil if it cannot be read.
func propose(in *project.Project, text *source.File, findings []finding.Finding, number int) *file {
	parsed, _ := in.Load(in.Tree.Record(), text) // lint has given the notice
	if parsed == nil {
		return nil
	}
	var own []*finding.Finding
	for i := range findings {
		if findings[i].Location.File == text.Path {
			own = append(own, &findings[i])
		}
	}
	f := &file{File: rewrite.NewFile(parsed, own), language: languageOf(parsed)}
	switch {
	case len(parsed.Unparsed) > 0:
		f.Refuse("the file has a syntax error", own...)
		return f
	case f.language == nil:
		f.Refuse("changes to this language cannot be tried without saving them", own...)
		return f
	}
	f.language.Propose(f.File)
	for _, found := range own {
		if found.Fix != nil {
			f.Offer(&rewrite.Change{Title: found.Fix.Title, Edits: rewrite.EditsOf(found.Fix)}, "", found)
		}
	}
	for i, proposed := range f.Changes {
		f.changes = append(f.changes, &change{Change: proposed, file: f, id: strconv.Itoa(number) + "-" + strconv.Itoa(i)})
	}
	return f
}

func (r *Result) proveAll(ctx context.Context, request Request, in *project.Project, files []*file) error {
	if len(files) == 0 {
		return nil
	}
	jobs, notices, err := adapters.Plan(ctx, request.Plan)
	if err = cmp.Or(err, runner.Refusal(jobs)); err != nil {
		return err
	}
	defer runner.Finish(ctx, jobs, nil) // only the tests are evidence
	r.Report.Notices = append(r.Report.Notices, notices...)
	for _, job := range jobs {
		isOwn := func(f *file) bool { return slices.Contains(job.Files, f.Path()) && !job.Traits().Opaque }
		if own := runner.Those(files, isOwn); len(own) > 0 && ctx.Err() == nil {
			p := &prover{Request: request, project: in, job: job, files: own}
			p.prove(ctx)
			r.add(p)
			files = slices.DeleteFunc(files, isOwn)
		}
	}
	for _, c := range changesOf(files, open) {
		c.refuse("no runner that `testvet run` finds can run this file by itself")
	}
	return nil
}

// prover proves the changes to the files of one job.
type prover struct {
	Request
	project *project.Project
	job     *runner.Job
	files   []*file

	baseline
	after    map[string][]time.Duration // by a test's key
	checkers map[string]*typeChecker
	trouble  string // why the runner could not start
}

func (p *prover) prove(ctx context.Context) {
	p.after, p.checkers = map[string][]time.Duration{}, map[string]*typeChecker{}
	p.runBaseline(ctx)
	for ctx.Err() == nil {
		for wave := p.nextWave(); len(wave) > 0 && ctx.Err() == nil; wave = p.nextWave() {
			for _, c := range sift(ctx, p.screen, nil, wave) {
				c.state = screened
			}
		}
		batch := changesOf(p.files, screened)
		if len(batch) == 0 {
			break
		}
		for _, c := range sift(ctx, p.confirm, changesOf(p.files, proven), batch) {
			c.state = proven
		}
	}
}

// nextWave returns the best untried change for each finding, as far as they go together.
// Virtual time comes first and by itself, since what other tests leave running would count against it.
func (p *prover) nextWave() (wave []*change) {
	for _, virtual := range []bool{true, false} {
		for _, f := range p.files {
			chosen := changesOf([]*file{f}, screened, proven)
			for _, c := range f.changes {
				if c.state == open && c.Virtual == virtual && !slices.ContainsFunc(chosen, c.excludes) {
					chosen, wave = append(chosen, c), append(wave, c)
				}
			}
		}
		if len(wave) > 0 {
			break
		}
	}
	return wave
}

func (c *change) excludes(other *change) bool {
	return slices.ContainsFunc(c.Findings, other.fixes) || rewrite.Collide(c.Edits, other.Edits) ||
		c.Virtual && other.Virtual && c.Scope == other.Scope && c.Scope.Role == model.Test
}

func (c *change) fixes(found *finding.Finding) bool {
	return slices.Contains(c.Findings, found) || slices.Contains(c.Also, found)
}

func changesOf(files []*file, states ...state) (changes []*change) {
	for _, f := range files {
		changes = append(changes, runner.Those(f.changes, func(c *change) bool { return slices.Contains(states, c.state) })...)
	}
	return changes
}

func filesOf(changes []*change) (files []*file) {
	for _, c := range changes {
		if !slices.Contains(files, c.file) {
			files = append(files, c.file)
		}
	}
	return files
}

func (f *file) own(changes []*change) []*change {
	return runner.Those(changes, func(c *change) bool { return c.file == f })
}
