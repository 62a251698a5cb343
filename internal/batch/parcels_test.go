package batch_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/batch"
	"github.com/testvet/testvet/internal/batch/dataset"
)

// phpJob copies a job of testdata. Edits are pairs of old and new text.
func phpJob(t testing.TB, name, fault string, edits ...string) batch.Options {
	t.Helper()
	testenv.Program(t, "php")
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/"+name)); err != nil {
		t.Fatal(err)
	}
	// With only these extensions, PHP starts twice as fast.
	php := "php -n -d display_startup_errors=0 -d extension=pdo -d extension=pdo_sqlite -d extension=pdo_pgsql -d extension=iconv -d extension=mbstring "
	replacer := strings.NewReplacer(append(edits, "`php ", "`JOB_FAULT="+fault+" "+php)...)
	testenv.WriteFile(t, folder, "SPEC.md", replacer.Replace(readFile(t, folder, "SPEC.md")))
	return optionsFor(folder)
}

// parcels is the job with a Japanese specification.
func parcels(t testing.TB, fault string, edits ...string) batch.Options {
	t.Helper()
	return phpJob(t, "parcels", fault, edits...)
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

// To save time, each fault gets the full volume only if it is about the whole file, and the probes of only the fields that its line names.
func TestPlantedFaultsAreTracedToTheirLine(t *testing.T) {
	plantFaults(t, "parcels", func(t *testing.T, fault, line string) batch.Options {
		t.Helper()
		volume := "300"
		if strings.HasPrefix(line, "| 不正ファイル") || strings.HasPrefix(line, "| IN-") {
			volume = "3000"
		}
		return narrowed(t, parcels(t, fault, "3,000件", volume), line)
	})
}

// narrowed makes the cases, and drops the probes of the fields that a line does not name.
func narrowed(t *testing.T, options batch.Options, line string) batch.Options {
	t.Helper()
	options.Until = batch.Data
	options = resumed(options, run(t, options))
	data, err := dataset.Decode(readFile(t, options.Resume, "3_testdata.json"))
	if err != nil {
		t.Fatal(err)
	}
	data.Cases = slices.DeleteFunc(data.Cases, func(c *dataset.Case) bool { return !strings.Contains(line, c.Field) })
	fewer, err := data.Encode()
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, options.Resume, "3_testdata.json", string(fewer))
	return options
}

// plantFaults reads a job's FAULTS, which has on each line a fault's name and the start of the line of the specification that it breaks.
func plantFaults(t *testing.T, job string, prepare func(t *testing.T, fault, line string) batch.Options) {
	t.Helper()
	lines := strings.Split(readFile(t, "testdata", job, "SPEC.md"), "\n")
	for entry := range strings.Lines(readFile(t, "testdata", job, "FAULTS")) {
		fault, broken, _ := strings.Cut(strings.TrimSpace(entry), "\t")
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			report := run(t, prepare(t, fault, lines[slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, broken) })]))
			if len(report.Failures) == 0 {
				t.Fatal("no case failed")
			}
			for _, group := range report.Failures {
				if line := lines[group.Requirement.Line-1]; !strings.HasPrefix(line, broken) {
					t.Errorf("%v point at %q, want %q: %+v", group.Cases, line, broken, group.Example)
				}
			}
			checkCoverage(t, report)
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
