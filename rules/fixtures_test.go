package rules_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/rules"
)

var (
	wantComment = regexp.MustCompile(`(?://|#|/\*) want ((?:"(?:[^"\\]|\\.)*" ?)+)`)
	quoted      = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// TestFixtures lints testdata/rules/<id> with that rule. A comment `want "regexp"` expects a finding
// to start on its line, and is matched against "level: message; help". Every other line expects none.
// FILE.fixed is what all fixes, safe or not, make of FILE. FILE.safe is what the safe ones alone
// make of it, and must exist if they change it; TESTVET_UPDATE=1 writes both.
func TestFixtures(t *testing.T) {
	for _, r := range rules.All() {
		t.Run(r.ID, func(t *testing.T) {
			t.Parallel()
			root := filepath.Join("..", "testdata", "rules", r.ID)
			names := filesUnder(t, root)
			wants, found := map[string][]*regexp.Regexp{}, []finding.Finding{}
			for _, name := range names {
				if strings.HasSuffix(name, ".fixed") || strings.HasSuffix(name, ".safe") {
					continue
				}
				src := read(t, root, name)
				addWants(t, wants, src)
				_, findings := check(t, r, root, src)
				found = append(found, findings...)
				if slices.Contains(names, name+".fixed") {
					testenv.Golden(t, filepath.Join(root, name+".fixed"), fixAll(t, r, root, src, true))
				}
				if slices.Contains(names, name+".safe") || slices.ContainsFunc(findings, hasFix(false)) {
					testenv.Golden(t, filepath.Join(root, name+".safe"), fixAll(t, r, root, src, false))
				}
			}
			if len(wants) == 0 {
				t.Errorf("%s expects no finding", root)
			}
			matchWants(t, wants, found)
		})
	}
}

func addWants(t *testing.T, wants map[string][]*regexp.Regexp, src *source.File) {
	t.Helper()
	for _, match := range wantComment.FindAllStringSubmatchIndex(src.Text, -1) {
		place := fmt.Sprintf("%s:%d", src.Path, src.LineOf(uint32(match[0])))
		for _, text := range quoted.FindAllString(src.Text[match[2]:match[3]], -1) {
			pattern, err := strconv.Unquote(text)
			if err != nil {
				pattern = text[1 : len(text)-1]
			}
			wants[place] = append(wants[place], regexp.MustCompile(pattern))
		}
	}
}

func matchWants(t *testing.T, wants map[string][]*regexp.Regexp, findings []finding.Finding) {
	t.Helper()
	for _, found := range findings {
		place := fmt.Sprintf("%s:%d", found.Location.File, found.Location.Start.Line)
		text := fmt.Sprintf("%s: %s; %s", found.Level, found.Message, found.Help)
		index := slices.IndexFunc(wants[place], func(want *regexp.Regexp) bool { return want.MatchString(text) })
		if index < 0 {
			t.Errorf("%s: unexpected %s", place, text)
			continue
		}
		wants[place] = slices.Delete(wants[place], index, index+1)
	}
	for place, missing := range wants {
		for _, want := range missing {
			t.Errorf("%s: no finding matches %q", place, want)
		}
	}
}

func hasFix(unsafe bool) func(finding.Finding) bool {
	return func(found finding.Finding) bool { return found.Fix != nil && (unsafe || found.Fix.Safe) }
}

// fixAll applies one fix at a time, and so checks that each leaves a file that parses.
func fixAll(t *testing.T, r *rule.Rule, root string, src *source.File, unsafe bool) string {
	t.Helper()
	for range 200 {
		_, findings := check(t, r, root, src)
		index := slices.IndexFunc(findings, hasFix(unsafe))
		if index < 0 {
			return src.Text
		}
		edits, text := slices.Clone(findings[index].Fix.Edits), src.Text
		slices.SortStableFunc(edits, func(a, b finding.Edit) int { return cmp.Compare(a.Location.Span.Lo, b.Location.Span.Lo) })
		for _, edit := range slices.Backward(edits) {
			text = text[:edit.Location.Span.Lo] + edit.Text + text[edit.Location.Span.Hi:]
		}
		src = &source.File{Path: src.Path, Text: text}
	}
	t.Fatalf("%s: the fixes do not settle", src.Path)
	return ""
}
