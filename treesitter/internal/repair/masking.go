package repair

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// mask overwrites text[lo:hi] with a text that is padded with blanks. If lo == hi, it inserts it.
type mask struct {
	lo, hi int
	with   string
}

// masking is the state of one file's repair.
type masking struct {
	text  string
	parse ParseFunc
	masks []mask
	seen  map[mask]bool

	tree     *syntax.Tree  // under masks
	literals []source.Span // of tree, found on first use
}

func (m *masking) add(lo, hi int, with string) {
	if m.seen == nil {
		m.seen = map[mask]bool{}
	}
	if k := (mask{lo, hi, with}); !m.seen[k] {
		m.seen[k] = true
		m.masks = append(m.masks, k)
	}
}

func (m *masking) overwrite(n syntax.Node, with string) {
	m.add(int(n.Span().Lo), int(n.Span().Hi), with)
}

func (m *masking) wrap(lo, hi int) {
	m.add(lo, lo, "(")
	m.add(hi, hi, ")")
}

// rewrite overwrites the first group of each match of a pattern.
type rewrite struct {
	pattern *regexp.Regexp
	with    string
}

func (m *masking) rewriteCode(rewrites []rewrite) {
	for _, r := range rewrites {
		for _, group := range m.findInCode(r.pattern) {
			m.add(group[0], group[1], r.with)
		}
	}
}

// findInCode returns the first group of each match, unless it starts in a string or a comment.
func (m *masking) findInCode(pattern *regexp.Regexp) (groups [][2]int) {
	for _, match := range pattern.FindAllStringSubmatchIndex(m.text, -1) {
		if m.isCode(match[2]) {
			groups = append(groups, [2]int{match[2], match[3]})
		}
	}
	return groups
}

// parseWith parses the text under masks.
func (m *masking) parseWith(masks []mask) (*syntax.Tree, error) {
	if len(masks) == 0 {
		return m.parse(m.text)
	}
	masked, inserted := apply(m.text, masks)
	tree, err := m.parse(masked)
	if err != nil {
		return nil, err
	}
	tree.Text = m.text
	if len(inserted) > 0 {
		original := func(offset uint32) uint32 { return offset - uint32(sort.SearchInts(inserted, int(offset))) }
		for i, entry := range tree.Entries {
			tree.Entries[i].Lo, tree.Entries[i].Hi = original(entry.Lo), original(entry.Hi)
		}
		for i, span := range tree.Errors {
			tree.Errors[i] = source.Span{Lo: original(span.Lo), Hi: original(span.Hi)}
		}
	}
	return tree, nil
}

// apply returns the masked text and the offsets in it of the inserted bytes.
// Of two masks that overlap, the outer one wins.
func apply(text string, masks []mask) (masked string, inserted []int) {
	masks = slices.Clone(masks)
	slices.SortStableFunc(masks, func(a, b mask) int {
		return cmp.Or(a.lo-b.lo, min(a.hi-a.lo, 1)-min(b.hi-b.lo, 1), b.hi-a.hi)
	})
	var out strings.Builder
	out.Grow(len(text) + len(masks))
	done := 0
	for _, k := range masks {
		if k.lo < done {
			continue
		}
		out.WriteString(text[done:k.lo])
		for i := 0; k.lo == k.hi && i < len(k.with); i++ {
			inserted = append(inserted, out.Len()+i)
		}
		out.WriteString(k.with)
		// Line breaks are blanked too: one left in `f<\nT\n>()` could end a statement.
		out.WriteString(strings.Repeat(" ", max(k.hi-k.lo-len(k.with), 0)))
		done = k.hi
	}
	out.WriteString(text[done:])
	return out.String(), inserted
}
