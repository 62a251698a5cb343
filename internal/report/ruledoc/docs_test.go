package ruledoc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/rules"
)

const docs = "../../../docs"

// TestGeneratedDocsAreCurrent writes docs/rules and the config's schema under TESTVET_UPDATE=1.
func TestGeneratedDocsAreCurrent(t *testing.T) {
	var schema strings.Builder
	if err := report.WriteJSON(&schema, config.Schema()); err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, docs+"/testvet.schema.json", schema.String())
	testenv.Golden(t, docs+"/rules/README.md", index())
	current := map[string]bool{}
	for _, r := range rules.All() {
		path := filepath.Join(docs, "rules", r.ID+".md")
		current[path] = true
		testenv.Golden(t, path, Page(r))
	}
	pages, _ := filepath.Glob(docs + "/rules/*/*")
	for _, path := range pages {
		if !current[path] && (os.Getenv("TESTVET_UPDATE") != "1" || os.Remove(path) != nil) {
			t.Errorf("%s belongs to no rule; delete it", path)
		}
	}
}

// index returns the Markdown tables of all rules by family and language.
func index() string {
	var page strings.Builder
	page.WriteString("# Rules\n\n`testvet rules` lists these with the levels of your project, and `testvet explain ID` prints a page.\n" +
		"Every rule is in the preset `all`. This folder is generated from the rules' source, with\n" +
		"`TESTVET_UPDATE=1 go test ./internal/report/ruledoc`.\n")
	family := ""
	for _, r := range byFamily(rules.All()) {
		if next, _, _ := strings.Cut(r.ID, "/"); next != family {
			family = next
			fmt.Fprintf(&page, "\n## %s\n\n| Rule | Finds | Level | Presets | Fix | JS/TS | Go | PHP | GDScript |\n", family)
			page.WriteString("|---|---|---|---|:-:|:-:|:-:|:-:|:-:|\n")
		}
		named := presets(r)
		cells := []string{fmt.Sprintf("[%s](%[1]s.md)", r.ID), strings.ReplaceAll(r.Summary, "|", `\|`), r.Level.String(),
			strings.Join(named[:len(named)-1], ", "), tick(r.Fixable)}
		for _, lang := range rule.EveryLang {
			cells = append(cells, tick(r.AppliesTo(lang)))
		}
		fmt.Fprintf(&page, "| %s |\n", strings.Join(cells, " | "))
	}
	return page.String()
}

func tick(yes bool) string {
	if yes {
		return "✓"
	}
	return ""
}
