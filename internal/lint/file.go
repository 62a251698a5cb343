package lint

import (
	"fmt"
	"slices"

	"github.com/testvet/testvet/analyzers"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/golang/driver"
	"github.com/testvet/testvet/internal/lang/project"
	"github.com/testvet/testvet/internal/lint/cache"
	"github.com/testvet/testvet/internal/workspace"
)

// FileResult is what the analysis of one file gave.
type FileResult struct {
	Path     string
	IsTest   bool
	Tests    int
	Findings []finding.Finding // sorted; some may be in another file, such as a stored snapshot
	Notices  []finding.Notice
	Counts   map[string]int       // the rules' tallies; nil if the result came from the cache
	Asked    []workspace.Question // what the result rests on besides the file; set by Linter.File only
	// These count the findings that were hidden.
	Ignored, Baselined, Unchanged int

	basis       *workspace.Basis
	parsed      bool
	hiddenRules []string // those with a finding that is hidden as unchanged
}

// lintTarget returns nil for most files that are not tests.
func (l *Linter) lintTarget(files *workspace.View, at target, kept *cache.Cache) (result *FileResult) {
	defer func() {
		if cause := recover(); cause != nil {
			result = failed(at.path, fmt.Errorf("its analysis crashed (%v); this is a bug in testvet, so report it with the file", cause))
		}
	}()
	verdict := l.classify(files, at)
	if verdict == lang.NotTest {
		return nil
	}
	src, err := l.read(at.path)
	if err != nil {
		return failed(at.path, err)
	}
	result = l.analyzeOrRecall(files, src, kept)
	if verdict == lang.Maybe && result.Tests == 0 && result.parsed {
		return nil
	}
	l.applyBaseline(result)
	return result
}

func failed(path string, cause error) *FileResult {
	return &FileResult{Path: path, Notices: []finding.Notice{{File: path, Message: "not analysed: " + cause.Error()}}}
}

func (l *Linter) analyzeOrRecall(files *workspace.View, src *source.File, kept *cache.Cache) *FileResult {
	if kept == nil {
		return l.analyze(files, src)
	}
	digest := workspace.Digest(src.Text)
	if hit, basis := kept.Get(src.Path, digest); basis != nil {
		return &FileResult{Path: src.Path, IsTest: hit.IsTest, Tests: hit.Tests, Findings: hit.Findings, Ignored: hit.Ignored, parsed: true, basis: basis}
	}
	files = l.Project.Tree.Record() // the verdict is never cached, so what it asked stays off the record
	result := l.analyze(files, src)
	if len(result.Notices) == 0 { // a notice can come from the moment, as a timeout does
		kept.Put(src.Path, digest, files.Basis(),
			cache.Result{IsTest: result.IsTest, Tests: result.Tests, Ignored: result.Ignored, Findings: result.Findings})
	}
	return result
}

// analyze runs the rules on one text, and applies its ignore comments.
func (l *Linter) analyze(files *workspace.View, src *source.File) *FileResult {
	file, err := l.Project.Load(files, src)
	if err != nil {
		return failed(src.Path, err)
	}
	if file == nil {
		return &FileResult{Path: src.Path, parsed: true}
	}
	enabled := l.rulesFor(src.Path)
	ran, err := l.runRules(file, enabled)
	if err != nil {
		return failed(src.Path, err)
	}
	if l.options.Visit != nil {
		l.options.Visit(file)
	} else {
		defer file.Recycle()
	}
	result := &FileResult{
		Path: src.Path, IsTest: file.Lang != model.Snapshots, Tests: len(file.Tests), parsed: len(file.Unparsed) == 0,
		Findings: ran.Findings, Notices: append(ran.Notices, project.Notices(file)...), Counts: ran.Counts, basis: files.Basis(),
	}
	if !l.options.KeepIgnored {
		l.applyIgnores(result, file, enabled)
	}
	finding.Sort(result.Findings)
	setFingerprints(result.Findings, files, src)
	return result
}

// runRules sends Go through the analyzer that go vet and golangci-lint run.
func (l *Linter) runRules(file *model.File, enabled []rule.Enabled) (rule.Result, error) {
	if file.Lang == model.Go {
		return driver.Run(analyzers.Analyzer, driver.Job{File: file, Rules: enabled, Compat: l.selection.Compat()})
	}
	return rule.Run(file, enabled, l.selection.Compat()), nil
}

func setFingerprints(findings []finding.Finding, files *workspace.View, src *source.File) {
	for len(findings) > 0 {
		text, end := src, 1
		path := findings[0].Location.File
		for end < len(findings) && findings[end].Location.File == path {
			end++
		}
		if path != src.Path {
			if other, err := files.Read(path); err == nil {
				text = other
			}
		}
		finding.SetFingerprints(findings[:end], text)
		findings = findings[end:]
	}
}

func (l *Linter) applyBaseline(result *FileResult) {
	if l.options.Baseline != nil {
		result.Baselined = result.drop(l.options.Baseline.Has)
	}
}

// drop removes findings and returns their number. It leaves the old list, which the cache may hold, as it was.
func (r *FileResult) drop(hidden func(*finding.Finding) bool) int {
	before := len(r.Findings)
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(found finding.Finding) bool { return hidden(&found) })
	return before - len(r.Findings)
}
