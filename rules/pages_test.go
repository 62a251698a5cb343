package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/rules"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\\n(.*?)^```$")

// exampleProject is what every example can count on.
var exampleProject = map[string]string{
	"package.json": `{"devDependencies": {"vitest": "*", "@testing-library/react": "*",
		"@testing-library/user-event": "^14", "@testing-library/jest-dom": "*"}}`,
	"go.mod":        "module example.com/shop\n\ngo 1.25\n",
	"composer.json": "{}",
	"project.godot": "config_version=5\n",
}

var exampleNames = map[string]string{
	"js": "example%d.test.js", "jsx": "example%d.test.jsx", "ts": "example%d.test.ts", "tsx": "example%d.test.tsx",
	"go": "example%d/example_test.go", "php": "tests/Example%dTest.php", "gdscript": "test/test_example%d.gd",
}

// TestPages lints the examples of each page: every test file under Bad has a finding, and none under Good.
// A block's info string is its language, and then its path if that matters.
func TestPages(t *testing.T) {
	for _, r := range rules.All() {
		t.Run(r.ID, func(t *testing.T) {
			t.Parallel()
			if r.Summary == "" || r.Confidence == "" || len(r.Langs) == 0 || section(r.Page, "Why") == "" {
				t.Error("a rule needs a summary, a confidence, languages and a page that says why")
			}
			checkExamples(t, r, "Bad")
			checkExamples(t, r, "Good")
		})
	}
}

func section(page, heading string) string {
	_, after, _ := strings.Cut(page, "\n## "+heading+"\n")
	text, _, _ := strings.Cut(after, "\n## ")
	return text
}

func checkExamples(t *testing.T, r *rule.Rule, heading string) {
	t.Helper()
	root := t.TempDir()
	write := func(name, text string) {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range exampleProject {
		write(name, text)
	}
	for index, block := range fencedBlock.FindAllStringSubmatch(section(r.Page, heading), -1) {
		if block[2] == "" {
			block[2] = fmt.Sprintf(exampleNames[block[1]], index)
		}
		write(block[2], block[3])
	}
	tests := 0
	for _, name := range filesUnder(t, root) {
		file, findings := check(t, r, root, read(t, root, name))
		if file == nil || file.Lang == model.Snapshots && len(findings) == 0 {
			continue
		}
		if tests++; (len(findings) > 0) != (heading == "Bad") {
			t.Errorf("%s example %s has findings %+v", heading, name, findings)
		}
	}
	if tests == 0 {
		t.Errorf("no test file under %s", heading)
	}
}

func TestIDsAndAliasesAreUnique(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range rules.All() {
		for _, id := range append([]string{r.ID}, r.Aliases...) {
			if seen[id] {
				t.Errorf("%s names two rules", id)
			}
			seen[id] = true
		}
	}
}
