// Package repair gets right trees from grammars that reject or misread some valid code. It shows
// the parser a masked copy in which that code is spelled in a way it knows. Spans in the tree that
// it returns always refer to the original text.
package repair

import "github.com/testvet/testvet/internal/analysis/syntax"

// ParseFunc parses one version of a file's text.
type ParseFunc func(text string) (*syntax.Tree, error)

// maxRounds bounds the parses of one file. Fixing one misparse can uncover the next.
const maxRounds = 5

// converge parses text, then again under the masks that find adds, until it adds none.
func converge(text string, parse ParseFunc, find func(*masking) error) (*syntax.Tree, error) {
	m := &masking{text: text, parse: parse}
	for round := 1; ; round++ {
		tree, err := m.parseWith(m.masks)
		if err != nil || round == maxRounds {
			return tree, err
		}
		m.tree, m.literals = tree, nil
		known := len(m.masks)
		if err := find(m); err != nil {
			return nil, err
		}
		if len(m.masks) == known {
			return tree, nil
		}
	}
}
