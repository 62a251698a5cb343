package golang

import (
	_ "embed"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

//go:embed harness.go.txt
var harness string

func (Language) Mark(file *model.File, ids map[uint32]string) (edits []rewrite.Edit) {
	parsed := parse(file.Source)
	for at, id := range ids {
		if statements := parsed.statementsFrom(source.Span{Lo: at, Hi: at + 1}); statements != nil {
			edits = append(edits, rewrite.Insert(offset(statements[0].Pos()), fmt.Sprintf("testvetNote(%q, %q); ", id, rewrite.Reached)))
		}
	}
	return edits
}

// Harness adds a file to the package.
func (Language) Harness(file *model.File, log string, overlay *runner.Overlay) {
	name := parse(file.Source).Name.Name
	overlay.Files[path.Join(path.Dir(file.Path()), "testvet_"+name+"_harness_test.go")] =
		[]byte(strings.NewReplacer("PACKAGE", name, `"LOG"`, strconv.Quote(log)).Replace(harness))
}
