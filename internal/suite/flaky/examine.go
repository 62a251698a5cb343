package flaky

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/suite/history"
	"github.com/testvet/testvet/internal/suite/locate"
	"github.com/testvet/testvet/internal/workspace"
)

// Request says what to examine.
type Request struct {
	Root      string // absolute
	Config    *config.Config
	Paths     []string // relative to Root; none means all
	Names     Names
	Folders   []string // of reports; absolute
	Threshold float64
	Hunt      *Hunt // stands in for the stored history, which may be of older code
}

// Hunt is what a hunt found.
type Hunt struct {
	Runs    []history.Run
	Trails  map[string]Trail  // by the key of each test that failed
	Rulings map[string]Ruling // by the key of each test that its runs do not show all of
	Probe   *Coverage
	Notices []finding.Notice
}

// Examine gathers the evidence, judges it, and looks in the source for causes. It writes nothing.
func Examine(ctx context.Context, request Request) (*Analysis, error) {
	index := locate.New(request.Root)
	all := newTally(request.includes(index))
	if err := request.gather(ctx, all); err != nil {
		return nil, err
	}
	request.Names.preferExact(all.byKey)
	analysis := all.judge(request.Threshold)
	if err := analysis.Doubt(); err != nil && len(analysis.Tests) == 0 {
		return nil, err
	}
	if request.Hunt != nil {
		analysis.Notices = append(analysis.Notices, request.Hunt.Notices...)
		analysis.Probe = request.Hunt.Probe
		for _, test := range analysis.Tests {
			test.Trail = request.Hunt.Trails[test.ID.Key()]
		}
	} else if len(analysis.Tests) == 0 {
		return analysis, request.scan(ctx, analysis)
	}
	analysis.locate(ctx, index)
	files := analysis.flaggedFiles()
	if len(files) == 0 {
		return analysis, nil
	}
	// A finding that is ignored or in the baseline can still be why a test fails.
	risks, err := request.lint(ctx, files, true)
	if err != nil {
		return nil, err
	}
	analysis.explain(index, risks.Findings)
	analysis.Notices = append(analysis.Notices, risks.Notices...)
	return analysis, nil
}

// Doubt says why there is no verdict, and is nil if there is one.
func (a *Analysis) Doubt() error {
	if a.Verdict() != NoVerdict {
		return nil
	}
	const most = 10
	unread := a.unread
	lines := []string{"there is no verdict, since this history cannot be read; replace or remove it:"}
	for _, notice := range unread[:min(len(unread), most)] {
		lines = append(lines, notice.File+": "+strings.TrimPrefix(notice.Message, leftOut))
	}
	if len(unread) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(unread)-most))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// Recent judges the last runs in the history of the project at root, without a look at the source.
func Recent(ctx context.Context, root string, runs int) (*Analysis, error) {
	all := newTally(nil)
	err := all.addRecorded(ctx, root, runs)
	return all.judge(DefaultThreshold), err
}

func (r *Request) includes(index *locate.Index) func(testid.ID) bool {
	if len(r.Paths)+len(r.Names) == 0 {
		return nil
	}
	return func(id testid.ID) bool {
		file, _ := index.File(id)
		return (id.Name == "" || r.Names.Match(id.Name)) &&
			(len(r.Paths) == 0 || slices.ContainsFunc(r.Paths, func(path string) bool { return workspace.Within(file, path) }))
	}
}

func (r *Request) gather(ctx context.Context, all *tally) error {
	folders := r.Folders
	if kept := filepath.Join(r.Root, qaFolder, "test-history"); r.Hunt == nil && holdsRecords(kept) {
		folders = append([]string{kept}, folders...)
	}
	reports := newImporter(r.Root, secret.Load(r.Root))
	for _, folder := range folders {
		if err := all.addReports(ctx, reports, folder); err != nil {
			return err
		}
	}
	if r.Hunt != nil {
		all.addHunt(r.Hunt)
		return nil
	}
	return all.addRecorded(ctx, r.Root, history.MaxRuns)
}

func (r *Request) scan(ctx context.Context, analysis *Analysis) error {
	risks, err := r.lint(ctx, r.Paths, false)
	if err != nil {
		return err
	}
	if risks.Files == 0 {
		lines := []string{"found neither a history of these tests nor a test file to scan; " +
			"record one with `testvet run` or `testvet flaky --runs N`, or pass reports with --history DIR"}
		for _, notice := range slices.Concat(analysis.Notices, risks.Notices) {
			lines = append(lines, notice.File+": "+notice.Message)
		}
		return errors.New(strings.Join(lines, "\n"))
	}
	risks.Findings = slices.DeleteFunc(risks.Findings, func(f finding.Finding) bool { return !r.Names.Match(f.Test.Name) })
	analysis.Scan, analysis.Evidence = &risks, []Evidence{{Kind: Source}}
	return nil
}

func (r *Request) lint(ctx context.Context, paths []string, keepIgnored bool) (finding.Report, error) {
	linter, err := lint.New(lint.Options{Root: r.Root, Config: r.Config, KeepIgnored: keepIgnored})
	if err != nil {
		return finding.Report{}, err
	}
	result, err := linter.Run(ctx, paths...)
	if err != nil {
		return finding.Report{}, err
	}
	risks := result.Report
	risks.Rules = slices.DeleteFunc(risks.Rules, func(rule finding.Rule) bool { return !isRisk(rule.ID) })
	risks.Findings = slices.DeleteFunc(risks.Findings, func(f finding.Finding) bool { return !isRisk(f.Rule) })
	return risks, nil
}

// ReportFolder returns where a written report belongs in the project at root.
func ReportFolder(root string) string {
	if folder := filepath.Join(root, qaFolder); isFolder(folder) {
		return folder
	}
	return root
}

// holdsRecords passes over a folder that only waits for them.
func holdsRecords(folder string) bool {
	entries, err := os.ReadDir(folder)
	return err != nil && isFolder(folder) ||
		slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name()[0] != '.' && filepath.Ext(entry.Name()) != ".md" })
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
