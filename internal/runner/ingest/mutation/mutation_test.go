package mutation

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

var files = map[string]string{
	"stryker.json": `{"schemaVersion": "1.0", "files": {"src/door.ts": {"mutants": [
		{"status": "Killed"}, {"status": "Timeout"}, {"status": "CompileError"}, {"status": "Ignored"},
		{"status": "NoCoverage", "mutatorName": "Block", "location": {"start": {"line": 1}}},
		{"status": "Survived", "mutatorName": "Equality", "replacement": "a < b", "location": {"start": {"line": 7}}},
		{"status": "Survived", "mutatorName": "Literal", "location": {"start": {"line": 7}}}]}}}`,
	"infection.json": `{"stats": {"totalMutantsCount": 200, "killedCount": 1, "escapedCount": 199, "ignoredCount": 0, "msi": 0.5},
		"escaped": [{"diff": "+++ New\n-a + b\n+a - b", "mutator": {"mutatorName": "Plus", "originalFilePath": "/ci/src/Door.php", "originalStartLine": 3}}]}`,
	"go-mutesting.json": `{"stats": {"totalMutantsCount": 2, "killedCount": 1, "escapedCount": 1, "msi": 0.5}, "killed": null,
		"escaped": [{"mutator": {"mutatorName": "branch/if", "originalFilePath": "door.go", "originalStartLine": 4}}]}`,
	"nothing.json":                   `{"schemaVersion": "1.0", "files": {}}`,
	"mutants/mutmut-cicd-stats.json": `{"killed": 3, "survived": 1, "no_tests": 0, "timeout": 0, "total": 4}`,
	"mutants/door.py.meta":           `{"exit_code_by_key": {"door.x_shut__mutmut_1": 0, "door.x_shut__mutmut_2": 1, "door.x_shut__mutmut_3": null}}`,
	"door.py":                        "import os\n\ndef shut(door):\n    return 1\n",
	"src/Door.php":                   "",
}

func TestRead(t *testing.T) {
	root, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		"stryker.json":                   "stryker 40 [{src/door.ts 7 Equality a < b true} {src/door.ts 1 Block  false}]",
		"infection.json":                 "infection 0.5 [{src/Door.php 3 Plus a - b true}]",
		"go-mutesting.json":              "go-mutesting 50 [{door.go 4 branch/if  true}]",
		"mutants/mutmut-cicd-stats.json": "mutmut 75 [{door.py 3 door.x_shut__mutmut_1  true}]",
		"nothing.json":                   "stryker unmeasured []",
	} {
		report, err := Read(filepath.Join(root, file), root, "")
		if err != nil {
			t.Fatal(err)
		}
		var score any = "unmeasured"
		if report.Score != nil {
			score = *report.Score
		}
		if got := fmt.Sprintf("%s %v %v", report.Tool, score, report.Top(5)); got != want {
			t.Errorf("%s: got %s", file, got)
		}
	}
	if _, err := Read(filepath.Join(root, "door.py"), root, ""); !errors.Is(err, ErrUnknownFormat) {
		t.Errorf("got %v for a source file", err)
	}
}

func TestMergeWeighsByMutants(t *testing.T) {
	merged := Merge(&Report{Tool: "stryker", Killed: 9, Score: new(100.0)}, nil, &Report{Tool: "infection", Survived: 1, Score: new(0.0)})
	if *merged.Score != 90 || merged.Tool != "stryker, infection" || Merge(nil) != nil {
		t.Errorf("got %v from %s", *merged.Score, merged.Tool)
	}
}

func FuzzParse(f *testing.F) {
	project := reportfile.NewProject(f.TempDir(), "")
	for _, text := range files {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if report, err := parse(text, "", project); err == nil && len(report.Top(5)) > 5 {
			t.Errorf("got %d mutants", len(report.Top(5)))
		}
	})
}
