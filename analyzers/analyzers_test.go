package analyzers_test

import (
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/testvet/testvet/analyzers"
)

func TestHonoursSettings(t *testing.T) {
	analyzer, err := analyzers.New(analyzers.Settings{Notes: true, SleepHelpers: []string{"Rest*"}, Disable: []string{"design/no-assertion"}})
	if err != nil {
		t.Fatal(err)
	}
	if err := analysis.Validate([]*analysis.Analyzer{analyzer}); err != nil {
		t.Fatal(err)
	}
	for _, result := range analysistest.Run(t, analysistest.TestData(), analyzer, "./...") {
		for _, diagnostic := range result.Diagnostics {
			if !strings.HasPrefix(diagnostic.Message, diagnostic.Category+": ") || len(diagnostic.Related) > 0 {
				t.Errorf("%+v does not suit golangci-lint", diagnostic)
			}
		}
	}
}

func TestAMistypedRuleIsRefused(t *testing.T) {
	_, err := analyzers.New(analyzers.Settings{Disable: []string{"flaky/fixed-wiat"}})
	if err == nil || !strings.Contains(err.Error(), `did you mean "flaky/fixed-wait"`) {
		t.Errorf("got %v", err)
	}
}

// Plugin builds of golangci-lint often have no C compiler.
func TestNeedsNoCgo(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", "./...", "../cmd/testvet-go").Output()
	if err != nil || strings.Contains(string(output), "tree-sitter") {
		t.Errorf("go list: %v\n%s", err, output)
	}
}
