package prove

import (
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// render makes edits, and then gives the file what its changes need. It returns nil if the result does not parse.
func (p *prover) render(f *file, changes []*change, edits []rewrite.Edit) *model.File {
	var needs []rewrite.Need
	for _, c := range changes {
		needs = append(needs, c.Needs...)
	}
	// What a removed helper used may be unused in its turn.
	const rounds = 3
	parsed := p.parse(rewrite.Apply(f.Source, edits))
	for round := 0; round < rounds && parsed != nil; round++ {
		if edits = f.language.Complete(f.File.File, parsed, needs); len(edits) == 0 {
			break
		}
		parsed = p.parse(rewrite.Apply(parsed.Source, edits))
	}
	return parsed
}

func (p *prover) parse(text *source.File) *model.File {
	if parsed, _ := p.project.Load(p.project.Tree.Record(), text); parsed != nil && len(parsed.Unparsed) == 0 {
		return parsed
	}
	return nil
}

const unparsable = "the changed file does not parse; this is a bug in testvet, so report it with the file"

// tally holds the ids of the marks at a file's assertions, for each of its tests in order.
type tally [][]string

// marksOf names the assertions that each test makes, itself or by calling a helper.
func marksOf(file *model.File) (ids map[uint32]string, byTest tally) {
	ids, byTest = map[uint32]string{}, make(tally, len(file.Tests))
	index := map[*model.Block]int{}
	for i, test := range file.Tests {
		index[test] = i
	}
	add := func(at *model.Value) {
		offset := at.Focus().Lo // the links of a chain start together
		before, test := file.Source.Text[:offset], file.TestAt(offset)
		if test != nil && ids[offset] == "" && strings.LastIndex(before, rewrite.ProbeStart) <= strings.LastIndex(before, rewrite.ProbeEnd) {
			ids[offset] = fmt.Sprint(strings.Map(plain, file.Path()), ":", offset)
			byTest[index[test]] = append(byTest[index[test]], ids[offset])
		}
	}
	for _, check := range file.Asserts {
		if check.Guard != nil && check.Subject != nil {
			add(check.Subject)
		} else {
			add(check.Start)
		}
	}
	for check := range file.With(model.Expect | model.Assert | model.Fail | model.Glances) {
		if check.At != nil && (check.At != check.Site || check.Has(model.Glances)) {
			add(check.At)
		}
	}
	return ids, byTest
}

// plain keeps an id the same in every language's string.
func plain(r rune) rune {
	if r <= ' ' || r > '~' || strings.ContainsRune(`"'\$`, r) {
		return 'a' + r%26
	}
	return r
}

// count returns how many assertions of the tests in a scope ran, and how many did not.
func (t tally) count(tests []*model.Block, scope *model.Block, notes rewrite.Notes) (ran, missed int) {
	for i, test := range tests {
		for _, id := range t[i] {
			switch {
			case !test.Within(scope):
			case notes.Has(id, rewrite.Reached):
				ran++
			default:
				missed++
			}
		}
	}
	return ran, missed
}
