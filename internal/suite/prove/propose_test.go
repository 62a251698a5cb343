package prove

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/lint"
)

// TestProposals holds what is proposed for each project in testdata, and what is refused before anything runs, to a golden file.
func TestProposals(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			text, err := os.ReadFile(archive)
			if err != nil {
				t.Fatal(err)
			}
			testenv.Golden(t, strings.TrimSuffix(archive, "txtar")+"golden", proposals(t, testenv.Project(t, string(text))))
		})
	}
}

func proposals(t *testing.T, root string) string {
	linter, err := lint.New(lint.Options{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	linted, err := linter.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	p := &prover{project: linter.Project}
	for _, one := range linted.Files {
		text, err := source.Read(filepath.Join(root, one.Path), one.Path, source.MaxCodeSize)
		if err != nil {
			t.Fatal(err)
		}
		f := propose(linter.Project, text, one.Findings, 0)
		for _, found := range f.Findings {
			fmt.Fprintf(&out, "== %s: %s\n", found.Test.Name, found.Rule)
			for _, reason := range f.Refusals[found] {
				fmt.Fprintln(&out, "refused:", reason)
			}
			for _, c := range f.changes {
				if c.Findings[0] == found {
					out.WriteString(c.Title + "\n" + changedLines(t, p, c))
				}
			}
		}
	}
	return out.String()
}

func changedLines(t *testing.T, p *prover, c *change) string {
	after := p.render(c.file, []*change{c}, c.Edits)
	if after == nil {
		t.Fatalf("%s does not parse after: %s", c.file.Path(), c.Title)
	}
	patch, _ := udiff.ToUnified("", "", c.file.Source.Text, udiff.Lines(c.file.Source.Text, after.Source.Text), 0)
	var lines strings.Builder
	for line := range strings.Lines(patch) {
		if !strings.HasPrefix(line, "@@") && !strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "+++") {
			lines.WriteString(line)
		}
	}
	return lines.String()
}
