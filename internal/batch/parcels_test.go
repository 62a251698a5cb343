package batch_test

import (
	"os"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/batch"
)

// parcels copies the PHP job with its Japanese specification. Edits are pairs of old and new text.
func parcels(t testing.TB, fault string, edits ...string) batch.Options {
	t.Helper()
	testenv.Program(t, "php")
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/parcels")); err != nil {
		t.Fatal(err)
	}
	replacer := strings.NewReplacer(append(edits, "`php ", "`JOB_FAULT="+fault+" php ")...)
	testenv.WriteFile(t, folder, "SPEC.md", replacer.Replace(readFile(t, folder, "SPEC.md")))
	return optionsFor(folder)
}

func TestParcelsJobPasses(t *testing.T) {
	options := parcels(t, "none")
	report := run(t, options)
	if automatic := report.Levels[0]; automatic.Passed != automatic.Cases || len(report.Problems) > 0 {
		t.Errorf("totals %+v, failures %v, problems %v", automatic, causes(report), report.Problems)
	}
	if page := readFile(t, options.Root, report.Folder, "5_final_report.md"); !strings.Contains(page, "| ID | テスト名 | 結果 |") {
		t.Error("the report is not in the specification's language")
	}
}

// Each line of FAULTS is a fault's name, and the start of the line of the specification that it breaks.
func TestPlantedFaultsAreTracedToTheirLine(t *testing.T) {
	lines := strings.Split(readFile(t, "testdata/parcels/SPEC.md"), "\n")
	for entry := range strings.Lines(readFile(t, "testdata/parcels/FAULTS")) {
		fault, broken, _ := strings.Cut(strings.TrimSpace(entry), "\t")
		t.Run(fault, func(t *testing.T) {
			report := run(t, parcels(t, fault))
			if len(report.Failures) == 0 {
				t.Fatal("no case failed")
			}
			for _, group := range report.Failures {
				if line := lines[group.Requirement.Line-1]; !strings.HasPrefix(line, broken) {
					t.Errorf("%v point at %q, want %q: %+v", group.Cases, line, broken, group.Example)
				}
			}
		})
	}
}

// BenchmarkOverhead gives all the time of a run that is not spent in the job, as a share of the time that is.
func BenchmarkOverhead(b *testing.B) {
	options := parcels(b, "none")
	options.Workers = 1
	var inJob float64
	for b.Loop() {
		inJob += run(b, options).JobSeconds
	}
	b.ReportMetric(b.Elapsed().Seconds()/inJob-1, "overhead/job")
}
