package golang

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

// declareRepeatedCases declares a test for each row of a table that shares its name with another,
// so that they can be told apart. Other rows stay with the one t.Run that stands for them all.
func declareRepeatedCases(file *model.File) {
	for _, loop := range file.Blocks {
		if field := caseNameField(loop); field != "" {
			declareRepeated(loop, field)
		}
	}
}

// caseNameField returns "name" for `for _, row := range rows { t.Run(row.name, …) }`.
func caseNameField(loop *model.Block) string {
	if loop.Over == nil {
		return ""
	}
	for _, call := range loop.Calls {
		if title := call.Arg(0); call.In == loop && call.CalleeName() == "Run" && len(call.Args) == 2 && title.Is(model.Member) && title.X.Is(model.Ref) {
			if taken := flow.LastWrite(title.X).At; taken != nil && taken.Arg(0) == loop.Over && call.Args[1].Is(model.Func) && isTitle(title.Name) {
				return title.Name
			}
		}
	}
	return ""
}

// isTitle tells a field that names a case from an input that doubles as its label, and that may well repeat.
func isTitle(field string) bool {
	return lang.HasPrefix(strings.ToLower(field), "name desc title label test case scenario")
}

func declareRepeated(loop *model.Block, field string) {
	table := loop.Over
	if table.Is(model.Ref) {
		table = table.Var.Only()
	}
	if !table.Is(model.List) || !table.In.Within(loop.Func()) {
		return
	}
	var titles []*model.Value
	uses := map[string]int{}
	for _, row := range table.Args {
		for _, cell := range row.Args {
			if row.Is(model.Record) && cell.Is(model.Field) && cell.Name == field && cell.X.Is(model.String) {
				titles = append(titles, cell.X)
				uses[cell.X.Name]++
			}
		}
	}
	for _, title := range titles {
		if uses[title.Name] > 1 {
			loop.File.Blocks = append(loop.File.Blocks, &model.Block{
				Shape: model.Function, Role: model.Test, Bodiless: true, File: loop.File, Parent: loop,
				Name: title.Name, Span: title.Span, NameSpan: title.Span,
			})
		}
	}
}
