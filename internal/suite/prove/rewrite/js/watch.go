package js

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

//go:embed harness.cjs
var harness string

// watcher is what the harness gives a test file. It is on process, which Jest copies into its sandbox.
const watcher = "process.testvet"

func literal(text string) string {
	quoted, _ := json.Marshal(text) // a string always can
	return string(quoted)
}

// guarded adds to a statement that installs a fake clock, so that a loop which waits for it fails.
func guarded(install, id string) string {
	return fmt.Sprintf("%s; %s.guard(%q, Date.clock)", install, watcher, id)
}

// Mark also tells the harness which file runs, and keeps a transformer from checking the types of what it adds.
func (Language) Mark(file *model.File, ids map[uint32]string) []rewrite.Edit {
	edits := []rewrite.Edit{rewrite.Insert(file.Tree.Root().First().Span().Lo, "// @ts-nocheck\n"+watcher+".enter("+literal(file.Path())+");")}
	for at, id := range ids {
		note := fmt.Sprintf("%s.note(%q, %q)", watcher, id, rewrite.Reached)
		node := rewrite.NodeAt(file, at)
		if statement := statementOf(node); statement.Exists() {
			edits = append(edits, rewrite.Insert(statement.Span().Lo, ";"+note+";"))
			continue
		}
		for node.Parent().Exists() && node.Parent().Kind() != "arrow_function" {
			node = node.Parent()
		}
		if node.FieldName() == "body" && node.Kind() != "statement_block" {
			edits = append(edits, rewrite.Insert(node.Span().Lo, note+" ? 0 : ")) // it gives undefined
		}
	}
	return edits
}

func (Language) Harness(_ *model.File, log string, overlay *runner.Overlay) {
	overlay.Preload = strings.Replace(harness, "'LOG'", literal(log), 1)
}
