package model

import (
	"regexp"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/base/testid"
)

// Locate finds the declaration of a test that a runner reported, by line if that is inside one,
// else by name: exactly, as a pattern, or as the longest declared prefix. A tie gives nil.
func (f *File) Locate(name string, line int) *Block {
	if line > 0 && line <= f.Source.LineCount() {
		if test := f.testOver(f.Source.Line(line)); test != nil {
			return test
		}
	}
	var best *Block
	bestScore, reported := 0, looseName(name)
	for _, test := range f.Tests {
		switch score := matchScore(test, reported); {
		case score > bestScore:
			best, bestScore = test, score
		case score == bestScore:
			best = nil
		}
	}
	return best
}

func matchScore(test *Block, reported string) int {
	const exact, pattern = 2 << 20, 1 << 20
	titles, best := test.Patterns(), 0
	// Some runners leave the class out of a test's name.
	for _, declared := range []string{looseName(strings.Join(titles, " ")), looseName(titles[len(titles)-1])} {
		switch {
		case declared == "":
		case declared == reported:
			best = max(best, exact+len(declared))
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
