package model

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/base/testid"
)

// Locator finds the declarations of the tests that a runner reported for one file.
type Locator struct {
	file    *File
	byName  map[string][]*Block // by the name that they are declared with, up to the first placeholder
	lengths []int               // of those keys
	exact   map[string]*Block   // nil if several have the name
}

// Locator indexes the file's tests.
func (f *File) Locator() *Locator {
	l := &Locator{file: f, byName: map[string][]*Block{}, exact: map[string]*Block{}}
	for _, test := range f.Tests {
		for _, declared := range declaredNames(test) {
			if other, taken := l.exact[declared]; taken && other != test {
				l.exact[declared] = nil
			} else if declared != "" {
				l.exact[declared] = test
			}
			head, _, _ := strings.Cut(declared, Unknown)
			l.byName[head], l.lengths = append(l.byName[head], test), append(l.lengths, len(head))
		}
	}
	slices.Sort(l.lengths)
	l.lengths = slices.Compact(l.lengths)
	return l
}

// Locate goes by line if that is inside a test, else by name: exactly, as a pattern, or as the
// longest declared prefix. A tie gives nil.
func (l *Locator) Locate(name string, line int) *Block {
	if text := l.file.Source; line > 0 && line <= text.LineCount() {
		if test := l.file.testOver(text.Line(line)); test != nil {
			return test
		}
	}
	reported := looseName(name)
	best, isExact := l.exact[reported]
	if isExact {
		return best
	}
	bestScore, scored := 0, map[*Block]bool{}
	for rest := reported; rest != ""; _, rest, _ = strings.Cut(rest, " ") {
		fitting, _ := slices.BinarySearch(l.lengths, len(rest)+1)
		for _, length := range l.lengths[:fitting] {
			for _, test := range l.byName[rest[:length]] {
				if scored[test] {
					continue
				}
				scored[test] = true
				if score := matchScore(test, reported); score > bestScore {
					best, bestScore = test, score
				} else if score == bestScore {
					best = nil
				}
			}
		}
	}
	return best
}

// declaredNames has two, since some runners leave the class out of a test's name.
func declaredNames(test *Block) []string {
	titles := test.Patterns()
	return slices.Compact([]string{looseName(strings.Join(titles, " ")), looseName(titles[len(titles)-1])})
}

func matchScore(test *Block, reported string) int {
	const pattern = 1 << 20
	best := 0
	for _, declared := range declaredNames(test) {
		switch {
		case declared == "":
		case strings.Contains(declared, Unknown) && MatchesPattern(declared, reported):
			best = max(best, pattern+len(declared))
		case MatchesPattern(declared+" "+Unknown, reported), MatchesPattern(Unknown+" "+declared, reported):
			best = max(best, len(declared))
		}
	}
	return best
}

var nameSeparators = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("_", " ", "/", " ", "::", " ", ":", " ", "#", " ")
})

func looseName(name string) string { return testid.Fold(nameSeparators().Replace(name)) }

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%[psdifjoOc#$]|\$[\w.#]*[\w#]`)
})

// Patterns is Titles with Unknown in place of the placeholders that a table of cases fills in.
// It has at least one element.
func (b *Block) Patterns() []string {
	titles := b.Titles()
	if len(titles) == 0 {
		return []string{""}
	}
	if b.Inherits(Parameterised) {
		for i, title := range titles {
			titles[i] = strings.ReplaceAll(placeholder().ReplaceAllString(title, Unknown), "%%", "%")
		}
	}
	return titles
}

// MatchesPattern reports whether text fits a pattern in which Unknown stands for any text.
func MatchesPattern(pattern, text string) bool {
	parts := strings.Split(pattern, Unknown)
	text, ok := strings.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return ok && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(text, parts[len(parts)-1])
}
