package classify

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
)

const (
	prerequisiteList = "@prerequisites"
	featureList      = "@feature-assertions"
)

// notes are the tags in the doc comments of a test, its suites and its file. The nearest wins.
type notes struct {
	story, feature string
	items          []marker
}

// marker is an item of a list. The zero value is none.
type marker struct {
	list, item string
	exact      bool // the failing step uses a selector or text that the item quotes
}

func (m marker) confidence() finding.Confidence {
	if m.exact {
		return finding.High
	}
	return finding.Medium
}

func (m marker) reason() string {
	return fmt.Sprintf("the failing step is listed under %s (%s)", m.list, shorten(m.item, 80))
}

// label returns what stands before the colon of "Checkout: a filled basket".
func (m marker) label() string {
	label, _, _ := strings.Cut(m.item, ": ")
	return shorten(strings.ToLower(label), 60)
}

func (e *evidence) docComment() notes {
	file := e.Sources.Model(e.File)
	if file == nil || !strings.Contains(file.Source.Text, "@") {
		return notes{}
	}
	var all notes
	for block := e.Declaration; block != nil; block = block.Parent {
		if block.Role == model.Test || block.Role == model.Suite {
			all.add(commentAbove(file, block.Extent().Lo))
		}
	}
	// A comment above the first suite or test, and not on it, speaks for the file.
	end := uint32(len(file.Source.Text))
	for _, block := range file.Blocks {
		if block.Role == model.Test || block.Role == model.Suite {
			end = block.Extent().Lo
			break
		}
	}
	var header []string
	for _, comment := range file.Comments {
		if comment.Hi <= end {
			header = append(header, file.Source.Slice(comment))
		}
	}
	all.add(strings.Replace(strings.Join(header, "\n"), ownComment(file, end), "", 1))
	return all
}

// ownComment returns the comment on the first test if later tests have tags of their own too.
// Otherwise it describes the whole file, as it often does when it follows the imports.
func ownComment(file *model.File, firstTest uint32) string {
	if rest := file.Source.Text[firstTest:]; strings.Contains(rest, prerequisiteList) || strings.Contains(rest, "@feature") {
		return commentAbove(file, firstTest)
	}
	return ""
}

// commentAbove returns the comments that only white space and attributes part from an offset.
func commentAbove(file *model.File, offset uint32) string {
	var parts []string
	for _, comment := range slices.Backward(file.Comments[:sort.Search(len(file.Comments), func(i int) bool { return file.Comments[i].Lo >= offset })]) {
		if comment.Hi > offset {
			continue
		}
		if gap := file.Source.Slice(source.Span{Lo: comment.Hi, Hi: offset}); !betweenCommentAndTest().MatchString(gap) {
			break
		}
		parts, offset = append(parts, file.Source.Slice(comment)), comment.Lo
	}
	slices.Reverse(parts)
	return strings.Join(parts, "\n")
}

var (
	betweenCommentAndTest = lazy.Regexp(`^(?:\s|#\[.*\]|\b(?:public|final|static|await)\b)*$`)
	bullet                = lazy.Regexp(`^(?:[-*+•]|\d+[.)])\s+`)
)

// add reads a comment's tags. It leaves those alone that a nearer comment has set.
func (n *notes) add(comment string) {
	hadLists, list := len(n.items) > 0, ""
	for line := range strings.Lines(comment) {
		line = strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(strings.TrimSpace(line), "*/"), "/*#"))
		if strings.HasPrefix(line, "@") {
			tag, rest, _ := strings.Cut(line, " ")
			list, line = "", strings.TrimSpace(rest)
			switch strings.TrimSuffix(strings.ToLower(tag), ":") {
			case "@story":
				n.story = cmp.Or(n.story, line)
			case "@feature":
				n.feature = cmp.Or(n.feature, line)
			case prerequisiteList, "@prerequisite":
				list = prerequisiteList
			case featureList, "@feature-assertion":
				list = featureList
			}
		}
		if item := bullet().ReplaceAllString(line, ""); item != "" && list != "" && !hadLists {
			n.items = append(n.items, marker{list: list, item: item})
		}
	}
}

// match returns the item that fits the failing step best. A tie between the lists decides nothing.
func (n *notes) match(e *evidence) marker {
	if len(n.items) == 0 {
		return marker{}
	}
	step := e.testCode() + "\n" + e.selector() + "\n" + strings.Join(e.Failure.Steps, "\n")
	best, scores := map[string]marker{}, map[string]int{}
	for _, item := range n.items {
		score := fit(item.item, step)
		if item.exact = score >= exactFit; score > scores[item.list] {
			best[item.list], scores[item.list] = item, score
		}
	}
	switch needed, checked := scores[prerequisiteList], scores[featureList]; {
	case checked > needed:
		return best[featureList]
	case needed > checked && (needed > 1 || e.ownLine() == 0 || e.checksLater()):
		return best[prerequisiteList] // one shared word does not outweigh being the test's last check
	}
	return marker{}
}

const exactFit = 100

var (
	quotedPart = lazy.Regexp(`"([^"]+)"|\B'([^']+)'|\x60([^\x60]+)\x60|(?:^|[\s(])([#./][a-zA-Z][\w/-]+|[a-z]\w*(?:-\w+)+)|=([\w-]+)\]`)
	wordPart   = lazy.Regexp(`\p{Lu}?\p{Ll}{3,}|\p{Lu}{4,}|\p{Lo}{2,}`)
)

// fit scores an item against a step: much for each selector or text that it quotes, one for each shared word.
func fit(item, step string) int {
	score := 0
	for _, match := range quotedPart().FindAllStringSubmatch(item, -1) {
		if holdsWhole(step, submatch(match)) {
			score += exactFit
		}
	}
	stepWords := keyWords(step)
	for _, word := range keyWords(item) {
		if slices.Contains(stepWords, word) {
			score++
		}
	}
	return score
}

// holdsWhole keeps "menu" from matching "menu-settings".
func holdsWhole(text, part string) bool {
	isName := func(c byte) bool {
		return c == '-' || c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
	}
	for from := 0; ; {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(part)
		if (start == 0 || !isName(part[0]) || !isName(text[start-1])) && (end == len(text) || !isName(text[end])) {
			return true
		}
		from = start + 1
	}
}

// keyWords returns the stems of a text's words, without those that any step or sentence has.
func keyWords(text string) []string {
	const common = " await page expect locator visible text role label test testid data click have with that this from then when must should" +
		" user button link name exact assert same equal true false contain first show open "
	var stems []string
	if loginWords().MatchString(text) || strings.Contains(strings.ToLower(text), "logged in") {
		stems = append(stems, "login")
	}
	for _, word := range wordPart().FindAllString(text, -1) {
		stem := strings.TrimSuffix(strings.ToLower(word), "s")
		if !strings.Contains(common, " "+stem+" ") && !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return stems
}
