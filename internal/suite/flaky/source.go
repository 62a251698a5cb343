package flaky

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/suite/locate"
)

// isRisk reports whether a rule finds something that can make a test flaky: the flaky family, and
// the rules about work that is not awaited or a page that is read only once.
func isRisk(rule string) bool {
	family, name, _ := strings.Cut(rule, "/")
	return family == "flaky" || slices.Contains([]string{
		"await-async-events", "await-async-queries", "await-async-utils", "no-wait-for-side-effects",
		"missing-playwright-await", "prefer-web-first-assertions", "no-networkidle", "no-wait-for-navigation",
		"valid-expect-in-promise", "require-awaited-expect-poll", "unsafe-to-chain-command",
	}, name)
}

// locate finds each test's source file, and for all but the stable ones their declaration.
func (a *Analysis) locate(ctx context.Context, index *locate.Index) {
	byFile := slices.SortedFunc(slices.Values(a.Tests), func(a, b *Test) int { return cmp.Compare(a.ID.File, b.ID.File) })
	for _, test := range byFile {
		for _, one := range []*Test{test, test.Polluter, test.DependsOn} {
			if one != nil {
				one.locate(ctx, index)
			}
		}
		if trigger := test.Trigger; trigger != nil {
			trigger.Text = strings.TrimSpace(index.Line(trigger.Source.File, trigger.Source.Start.Line))
		}
	}
}

func (t *Test) locate(ctx context.Context, index *locate.Index) {
	if t.ID.File == "" {
		t.ID.File = index.Search(ctx, t.ID.Name)
	}
	file, line := index.File(t.ID)
	t.Location = finding.Location{File: file, Start: source.Position{Line: line}}
	if t.Verdict == Stable || t.Verdict == Skipped {
		return
	}
	if _, declaration := index.Test(t.ID, 0); declaration != nil {
		t.Location = finding.Locate(declaration.File.Source, declaration.NameSpan)
	}
}

// flaggedFiles returns the files in which to look for causes.
func (a *Analysis) flaggedFiles() []string {
	var files []string
	for _, test := range a.With(Flaky, Suspect) {
		for _, one := range []*Test{test, test.Polluter} {
			if one != nil && one.Location.Start.Line > 0 {
				files = append(files, one.Location.File)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// explain gives each flagged test the risks that lie inside it, its hooks or its polluter.
func (a *Analysis) explain(index *locate.Index, risks []finding.Finding) {
	byFile := map[string][]finding.Finding{}
	for _, risk := range risks {
		byFile[risk.Location.File] = append(byFile[risk.Location.File], risk)
	}
	for _, test := range a.With(Flaky, Suspect) {
		for _, one := range []*Test{test.Polluter, test} {
			if one == nil || byFile[one.Location.File] == nil {
				continue
			}
			_, declaration := index.Test(one.ID, 0)
			for _, risk := range locate.Inside(byFile[one.Location.File], declaration) {
				if !slices.ContainsFunc(test.Causes, func(f finding.Finding) bool { return f.Rule == risk.Rule && f.Location == risk.Location }) {
					test.Causes = append(test.Causes, risk)
				}
			}
		}
	}
}

// IsEnvironment reports whether the environment explains each failed try of an attempt.
func IsEnvironment(attempt *results.Attempt) bool {
	tries := slices.Concat(attempt.Retries, attempt.Failures[:min(1, len(attempt.Failures))])
	return !slices.ContainsFunc(tries, func(failure results.Failure) bool {
		_, explained := classify.Environment(failure)
		return !explained
	})
}

// Names chooses tests by parts of their names. Empty, it chooses all.
type Names []string

// Match reports whether a test's name holds one of the parts.
func (n Names) Match(name string) bool {
	return len(n) == 0 || slices.ContainsFunc(n, func(part string) bool { return strings.Contains(Loosely(name), Loosely(part)) })
}

// IsCalled reports whether a test has a whole name, with or without its suites, or is a subtest or a data set of one that has.
func IsCalled(name, whole string) bool {
	return Loosely(name) == Loosely(whole) || strings.HasSuffix(name, " > "+whole) || strings.HasPrefix(name, strings.ReplaceAll(whole, " ", "_")+"/") ||
		strings.HasPrefix(name, whole+" with data set ") || strings.HasPrefix(name, whole+"[")
}

// preferExact drops the tests whose names only hold a part that is another test's whole name.
func (n Names) preferExact(tests map[string]*Test) {
	var exact, loose Names
	for _, part := range n {
		if slices.ContainsFunc(slices.Collect(maps.Values(tests)), func(test *Test) bool { return IsCalled(test.ID.Name, part) }) {
			exact = append(exact, part)
		} else {
			loose = append(loose, part)
		}
	}
	maps.DeleteFunc(tests, func(_ string, test *Test) bool {
		return len(exact) > 0 && test.ID.Name != OutsideTests && (len(loose) == 0 || !loose.Match(test.ID.Name)) &&
			!slices.ContainsFunc(exact, func(whole string) bool { return IsCalled(test.ID.Name, whole) })
	})
}

// Loosely spells a name without what runners change in it, and without letter case.
func Loosely(name string) string {
	return testid.Fold(strings.Map(func(r rune) rune {
		if r == '_' || r == '/' || r == ':' {
			return ' '
		}
		return unicode.ToLower(r)
	}, name))
}
