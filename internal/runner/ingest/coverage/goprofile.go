package coverage

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"sort"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// maxBlockStatements bounds what a number in a report can make us allocate.
const maxBlockStatements = 10_000

func parseGo(text string, project *reportfile.Project) (*Profile, error) {
	// Profiles that were joined with cat repeat the first line.
	blocks := []string{"mode: count"}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "mode:") {
			blocks = append(blocks, line)
		}
	}
	parsed, err := cover.ParseProfilesFromReader(strings.NewReader(strings.Join(blocks, "\n")))
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w); run `go test -coverprofile` again", err)
	}
	profile := newProfile()
	for _, one := range parsed {
		file, statements := profile.file(project.GoPath(one.FileName)), counter{}
		for _, block := range one.Blocks {
			for range min(block.NumStmt, maxBlockStatements) {
				file.statements.add(statements.next(block.StartLine), block.Count > 0)
			}
		}
		addGoSource(file, one.Blocks, project.OSPath(file.Path))
	}
	return profile, nil
}

// addGoSource finds lines and functions, which a profile lacks: its blocks span comments and blank lines too.
func addGoSource(file *File, blocks []cover.ProfileBlock, osPath string) {
	text, err := source.ReadBytes(osPath, source.MaxCodeSize)
	if err != nil {
		return
	}
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, "", text, parser.SkipObjectResolution)
	if err != nil {
		return
	}
	for _, declaration := range tree.Decls {
		ast.Inspect(declaration, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt, *ast.LabeledStmt:
			case ast.Stmt:
				at := positions.PositionFor(node.Pos(), false)
				if block := blockAt(blocks, at); block != nil {
					file.lines.add(at.Line, block.Count > 0)
					if function, isFunction := declaration.(*ast.FuncDecl); isFunction {
						file.functions.add(Function{goName(function), positions.PositionFor(function.Pos(), false).Line}, block.Count > 0)
					}
				}
			}
			return true
		})
	}
}

func blockAt(blocks []cover.ProfileBlock, at token.Position) *cover.ProfileBlock {
	after := sort.Search(len(blocks), func(i int) bool {
		return blocks[i].StartLine > at.Line || blocks[i].StartLine == at.Line && blocks[i].StartCol > at.Column
	})
	if after == 0 || blocks[after-1].EndLine < at.Line {
		return nil
	}
	return &blocks[after-1]
}

func goName(function *ast.FuncDecl) string {
	if function.Recv.NumFields() == 0 {
		return function.Name.Name
	}
	return strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*") + "." + function.Name.Name
}
