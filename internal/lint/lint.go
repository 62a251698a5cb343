// Package lint is the pipeline around the rules: it finds the tests, analyses them in parallel,
// and drops what ignore comments and the baseline hide.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/testvet/testvet/internal/analysis/link"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/lang/project"
	"github.com/testvet/testvet/internal/lint/baseline"
	"github.com/testvet/testvet/internal/lint/cache"
)

// Options are all optional but Root. Paths are slash-separated and relative to Root.
type Options struct {
	Root       string // absolute
	Config     *config.Config
	Preset     string
	EnableOnly []string
	// Rules, if not nil, run in place of those that the preset and the config select.
	Rules []rule.Enabled
	// Overlay holds text that stands in for files, such as an editor's unsaved buffers.
	Overlay             map[string]*source.File
	Baseline            *baseline.Baseline
	NewSince            *gitrepo.Changes // report only the findings that these brought
	KeepIgnored         bool             // report what ignore comments would hide
	ReportUnusedIgnores bool
	// Visit sees each test file's model, from several goroutines at once.
	Visit func(*model.File)
	// Cache is the folder of the result cache, or "" for none. Rules and Visit switch it off.
	Cache    string
	Workers  int // 0 means GOMAXPROCS
	Progress *terminal.Progress
}

// Linter is one look at a project: make a new one after files have changed. It is safe for concurrent use.
type Linter struct {
	Project *project.Project

	options   Options
	selection *config.Selection
}

// New reads nothing yet. It fails on an unknown preset or rule.
func New(options Options) (*Linter, error) {
	if options.Config == nil {
		options.Config = &config.Config{}
	}
	options.ReportUnusedIgnores = options.ReportUnusedIgnores || options.Config.ReportUnusedIgnores
	selection, err := options.Config.Select(options.Preset, options.EnableOnly)
	if err != nil {
		return nil, err
	}
	return newLinter(options, selection), nil
}

func newLinter(options Options, selection *config.Selection) *Linter {
	return &Linter{
		Project:   project.New(options.Root, project.Options{Overlay: options.Overlay, Helpers: link.Helpers(options.Config.Helpers)}),
		options:   options,
		selection: selection,
	}
}

// Result is a run's report, and what it is made of.
type Result struct {
	Report finding.Report
	Files  []*FileResult // the test files, and any other file with a finding or a notice
	Passed []string      // the files that were named, and are not tests or are excluded
	// These count the findings that are not in the report.
	Ignored, Baselined, Unchanged int
}

// Run lints files and folders; none means the root. The result does not depend on the number of
// workers. It fails if a path does not exist or ctx is cancelled, and never because of one file.
func (l *Linter) Run(ctx context.Context, paths ...string) (*Result, error) {
	found, err := l.discover(ctx, paths)
	if err != nil {
		return nil, err
	}
	old, err := l.before(ctx)
	if err != nil {
		return nil, err
	}
	kept := l.openCache(found)
	files := l.lintAll(ctx, found.targets, kept, old)
	if kept != nil {
		_ = kept.Save(found.lacks) // a read-only or full cache only costs time
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("stopped before all files were linted: %w", context.Cause(ctx))
	}
	result := &Result{}
	for i, file := range files {
		if file != nil && (file.IsTest || len(file.Findings)+len(file.Notices)+file.Ignored+file.Baselined+file.Unchanged > 0) {
			result.Files = append(result.Files, file)
		} else if found.targets[i].direct {
			result.Passed = append(result.Passed, found.targets[i].path)
		}
	}
	result.gather(found.notices)
	result.Report.Rules = l.describeRules()
	return result, nil
}

// lintAll returns the result of each target, or nothing once ctx is cancelled.
func (l *Linter) lintAll(ctx context.Context, targets []target, kept *cache.Cache, old *oldRevision) []*FileResult {
	l.options.Progress.Set("linting", 0, len(targets))
	heap := newHeapWatch()
	defer heap.stop(l.Project.Tree)
	lintOne := func(at *target) *FileResult {
		defer l.options.Progress.Step()
		if ctx.Err() != nil {
			return nil
		}
		file := l.lintTarget(l.Project.Tree.Record(), *at, kept)
		if file == nil {
			return nil
		}
		if old != nil {
			file.Unchanged = old.dropFrom(file)
		}
		heap.afterFile(l.Project.Tree)
		return file
	}
	workers, done := iter.Mapper[target, *FileResult]{MaxGoroutines: l.options.Workers}, make(chan []*FileResult, 1)
	go func() { done <- workers.Map(targets, lintOne) }()
	select {
	case files := <-done:
		return files
	case <-ctx.Done(): // a file's analysis cannot be interrupted, so it is left behind
		return nil
	}
}

// File lints one file as Run would on finding it. It never returns nil. Its text in the overlay may
// change between calls, unless a result has asked for it.
func (l *Linter) File(path string) *FileResult {
	files := l.Project.Tree.Record()
	result := cmp.Or(l.lintTarget(files, target{path: path}, nil), &FileResult{Path: path})
	result.Asked = files.Basis().Questions()
	return result
}

// openCache returns nil where the cache cannot be used, or would cost more to load than it saves.
func (l *Linter) openCache(found discovery) *cache.Cache {
	const fewFiles = 20
	o := l.options
	if o.Cache == "" || o.Rules != nil || o.Visit != nil || len(found.folders) == 0 && len(found.targets) <= fewFiles {
		return nil
	}
	return cache.Open(o.Cache, l.Project.Tree, o.Root, o.Config.File, o.Config.Text, o.Preset,
		strings.Join(o.EnableOnly, ","), fmt.Sprint(o.KeepIgnored, o.ReportUnusedIgnores))
}

func (l *Linter) rulesFor(path string) []rule.Enabled {
	if l.options.Rules != nil {
		return l.options.Rules
	}
	return l.selection.For(path)
}

func (l *Linter) describeRules() (described []finding.Rule) {
	for _, enabled := range l.options.Rules {
		described = append(described, enabled.Rule.Describe())
	}
	if l.options.Rules == nil {
		for _, r := range l.selection.Anywhere() {
			described = append(described, r.Describe())
		}
	}
	if l.options.ReportUnusedIgnores {
		described = append(described, UnusedIgnore())
	}
	return described
}

// gather fills the report from the files.
func (r *Result) gather(listingNotices []finding.Notice) {
	report := &r.Report
	notices := map[finding.Notice]bool{}
	for _, notice := range listingNotices {
		notices[notice] = true
	}
	count, elsewhere := 0, false
	for _, file := range r.Files {
		count += len(file.Findings)
	}
	report.Findings = make([]finding.Finding, 0, count)
	for _, file := range r.Files {
		report.Findings = append(report.Findings, file.Findings...)
		for i := range file.Findings {
			elsewhere = elsewhere || file.Findings[i].Location.File != file.Path
		}
		for _, notice := range file.Notices {
			notices[notice] = true // many tests can share one broken helper
		}
		if file.IsTest {
			report.Files++
		}
		report.Tests += file.Tests
		r.Ignored += file.Ignored
		r.Baselined += file.Baselined
		r.Unchanged += file.Unchanged
	}
	if elsewhere {
		finding.Sort(report.Findings)
		report.Findings = slices.CompactFunc(report.Findings, func(a, b finding.Finding) bool {
			return a.Location == b.Location && a.Rule == b.Rule && a.Message == b.Message
		})
	}
	report.Notices = slices.SortedFunc(maps.Keys(notices), func(a, b finding.Notice) int {
		return strings.Compare(a.File+"\x00"+a.Message, b.File+"\x00"+b.Message)
	})
}
