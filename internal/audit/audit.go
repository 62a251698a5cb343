// Package audit grades a React project's tests. It takes findings and counts from the lint
// engine, reads the project's configuration, and ranks what to do about the gaps.
package audit

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/workspace"
)

// Run audits a folder. It writes nothing there.
func Run(ctx context.Context, options Options) (report *Report, err error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	root := rootOf(options.Dir, options.WorkingDir)
	relative, err := filepath.Rel(root, options.Dir)
	if err != nil {
		return nil, err
	}
	report = &Report{ID: newUUID(), Started: time.Now(), Options: options, Root: root, Dir: filepath.ToSlash(relative), Target: identify(ctx, root)}
	tree := root
	if options.Worktree {
		var remove func() error
		if tree, remove, err = checkOut(ctx, root); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, remove()) }()
	}
	report.Graph, report.Notices = readGraph(root, report.Dir) // it is seldom committed
	g := &gatherer{report: report, root: tree, home: root, graded: map[*workspace.Package]*tools{}, owners: map[string]*workspace.Package{}}
	s, err := g.gather(ctx)
	if err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("stopped before the audit was complete: %w", context.Cause(ctx))
	}
	report.fill(s, g)
	return report, nil
}

func (r *Report) fill(s *subject, g *gatherer) {
	s.suite = s.describe()
	results := s.grade()
	r.Suite, r.Checks = s.suite, s.publishAll(results)
	r.Recommendations = s.recommend(results, r.Checks)
	r.EndToEnd, r.Run, r.ComponentLibrary = s.endToEnd, s.run, componentLibrary(s.packages)
	most := -1
	for _, p := range s.packages {
		part := s.only(p, g.owner)
		if p.runner != "" && part.suite.Tests > most {
			most, r.Runner = part.suite.Tests, &Tool{p.runner, Text(p.version())}
		}
		if len(s.packages) > 1 {
			r.Packages = append(r.Packages, PackageRow{p.Folder, p.runner, part.suite, tally(part.publishAll(part.grade()), "")})
		}
	}
	if len(s.packages) == 0 {
		r.NotApplicable = reasonNoProject
	}
	problems := g.stack.Files.Problems()
	for _, file := range slices.Sorted(maps.Keys(problems)) {
		r.notice(finding.Notice{File: file, Message: problems[file]})
	}
	r.Finished = time.Now()
}

// notice adds those that are new.
func (r *Report) notice(notices ...finding.Notice) {
	for _, notice := range notices {
		if !slices.Contains(r.Notices, notice) {
			r.Notices = append(r.Notices, notice)
		}
	}
}

func (s *subject) publishAll(results []graded) []Check {
	checks := make([]Check, len(results))
	for i := range results {
		checks[i] = s.publish(&results[i])
	}
	return checks
}

// rootOf returns the top of the repository. Outside git, that is the package or the monorepo around
// it, or the working folder if that is a package further up.
func rootOf(dir, workingDir string) string {
	root, inGit := gitrepo.Root(dir)
	if inGit {
		return root
	}
	root = workspace.Top(dir)
	if below, err := filepath.Rel(workingDir, root); err == nil && filepath.IsLocal(below) {
		if workspace.NewTree(workingDir, nil).IsFile("package.json") {
			return workingDir
		}
	}
	return root
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
