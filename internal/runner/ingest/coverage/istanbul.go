package coverage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// istanbulFile is an entry of coverage-final.json or of coverage-summary.json.
type istanbulFile struct {
	Data         *istanbulFile // some versions wrap the entry
	StatementMap map[string]istanbulRange
	FnMap        map[string]struct {
		Name      string
		Decl, Loc istanbulRange
	}
	BranchMap map[string]struct {
		Line int
		Loc  istanbulRange
	}
	S, F map[string]float64
	B    map[string][]float64

	Lines, Statements, Branches, Functions *istanbulCount
}

type istanbulRange struct{ Start struct{ Line int } }

type istanbulCount struct{ Covered, Total int }

func (c *istanbulCount) ratio() *Ratio {
	if c == nil {
		return nil
	}
	return newRatio(c.Covered, c.Total)
}

func parseIstanbul(text string) (*Profile, error) {
	var entries map[string]istanbulFile
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
			return nil, fmt.Errorf("its JSON is damaged (%w); run the tool again", err)
		}
		return nil, ErrUnknownFormat
	}
	profile := newProfile()
	for path, outer := range entries {
		switch entry := cmp.Or(outer.Data, &outer); {
		case entry.StatementMap != nil:
			entry.fill(profile.file(path))
		case entry.Lines == nil:
			return nil, ErrUnknownFormat
		case path != "total":
			profile.file(path).summary = Totals{entry.Lines.ratio(), entry.Statements.ratio(), entry.Branches.ratio(), entry.Functions.ratio()}
		}
	}
	return profile, nil
}

func (e *istanbulFile) fill(file *File) {
	statements, branches := counter{}, counter{}
	for _, id := range inOrder(e.StatementMap) {
		line := e.StatementMap[id].Start.Line
		file.lines.add(line, e.S[id] > 0)
		file.statements.add(statements.next(line), e.S[id] > 0)
	}
	for id, function := range e.FnMap {
		file.functions.add(Function{function.Name, cmp.Or(function.Decl.Start.Line, function.Loc.Start.Line)}, e.F[id] > 0)
	}
	for _, id := range inOrder(e.BranchMap) {
		for _, count := range e.B[id] {
			file.branches.add(branches.next(cmp.Or(e.BranchMap[id].Loc.Start.Line, e.BranchMap[id].Line)), count > 0)
		}
	}
}

func inOrder[V any](byID map[string]V) []string {
	return slices.SortedFunc(maps.Keys(byID), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
}
