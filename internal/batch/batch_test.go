package batch_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/batch"
	"github.com/testvet/testvet/internal/batch/batchreport"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/sarif"
)

func optionsFor(folder string) batch.Options {
	return batch.Options{
		Spec: filepath.Join(folder, "SPEC.md"), Root: folder, WorkingDir: folder, Until: batch.Report, Seed: 1,
		Workers: 4, Timeout: time.Minute, Summaries: io.Discard, Stderr: io.Discard,
		Pages: batch.Pages{
			Analysis: batchreport.Analysis, Cases: batchreport.Cases, Log: batchreport.Log, Final: batchreport.Final, JUnit: batchreport.JUnit,
			SARIF: func(w io.Writer, r *outcome.Report) error {
				return sarif.Write(w, sarif.Options{}, batchreport.Findings(r))
			},
		},
	}
}

// stock writes the stock job's specification into a folder with an awkward name. Edits are pairs of old and new text.
func stock(t *testing.T, fault string, edits ...string) batch.Options {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(t.TempDir(), "在庫 $(x) #1")
	testenv.WriteFile(t, folder, "SPEC.md", strings.NewReplacer(edits...).Replace(fmt.Sprintf(stockSpec, fault, filepath.ToSlash(program))))
	testenv.WriteFile(t, folder, "schema.sql", stockSchema)
	return optionsFor(folder)
}

func run(t testing.TB, options batch.Options) *outcome.Report {
	t.Helper()
	report, err := batch.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func readFile(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func causes(report *outcome.Report) []string {
	var all []string
	for _, group := range report.Failures {
		all = append(all, group.Requirement.ID+" "+string(group.Cause))
	}
	return all
}

func resumed(options batch.Options, report *outcome.Report) batch.Options {
	options.Spec, options.Resume, options.Until = "", filepath.Join(options.Root, report.Folder), batch.Report
	return options
}

func answering(options batch.Options, answers string) batch.Options {
	options.Prompter = terminal.NewPrompter(strings.NewReader(answers), io.Discard)
	return options
}

func TestACorrectJobPasses(t *testing.T) {
	t.Parallel()
	options := stock(t, "none", "## Tables", "## Interruptions\n|Action|Then|\n|-|-|\n|kill|a rerun gives the same database|\n## Tables")
	report := run(t, options)
	if automatic := report.Levels[0]; automatic.Passed != automatic.Cases || report.Levels[1].Skipped != report.Levels[1].Cases {
		t.Errorf("levels %+v, failures %v", report.Levels, causes(report))
	}
	if entries, _ := os.ReadDir(options.Root); len(entries) != 3 {
		t.Errorf("the job's folder was written to: %v", entries)
	}
	if log := readFile(t, options.Root, report.Folder, "4_execution_log.txt"); strings.Contains(log, "\x1b") || !strings.Contains(log, "left out") {
		t.Error("the log must hold the job's messages, without their escapes")
	}

	judged := run(t, answering(resumed(options, report), "pass\nfail\nstop\ny\n"))
	if got := judged.Levels[1]; got.Passed != 1 || got.Failed != 1 || judged.Levels[0].Passed != report.Levels[0].Passed {
		t.Errorf("after two verdicts: %+v", judged.Levels)
	}
}

func TestFailuresPointAtTheirLine(t *testing.T) {
	t.Parallel()
	for fault, want := range map[string][]string{
		"no-crates":    {"IF-002 valid-left-out"},
		"stops":        {"JOB-INVALID valid-left-out"},
		"stores-wrong": {"TB-001 wrong-rows"},
		"repeats":      {"JOB-RERUN not-idempotent"},
		"holds-grudge": {"JOB-INVALID valid-left-out"},
		"picky":        {"JOB-INVALID valid-left-out"},
		"prefix":       {"JOB-KEY wrong-rows"},
		"sorts":        {"JOB-OUTPUT wrong-order"},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			if got := causes(run(t, stock(t, fault))); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestAConditionThatIsTooWideIsBlamed(t *testing.T) {
	t.Parallel()
	for name, rest := range map[string]string{
		"otherwise":     "otherwise",
		"several rules": `unit == "box" and shelf < 5000 | items = 12 | |` + "\n" + `| BR-003 | unit == "box" and shelf >= 5000`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := stock(t, "stray-crates", `unit == "box"`, rest)
			if got := causes(run(t, options)); !slices.Equal(got, []string{"BR-002 wrong-value"}) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestRefusalsThatProseMayExplain(t *testing.T) {
	t.Parallel()
	got := causes(run(t, stock(t, "picky", "1..9999", "1..9999, with a valid check digit")))
	if len(got) == 0 || got[0] != "IF-001 prose-refused" {
		t.Errorf("got %v", got)
	}
}

func TestOutputInAnyOrder(t *testing.T) {
	t.Parallel()
	if got := causes(run(t, stock(t, "sorts", "| Output | CSV", "| Output | CSV, any order"))); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestAJobThatHangsIsRunOnce(t *testing.T) {
	t.Parallel()
	options := stock(t, "hangs")
	options.Timeout = 200 * time.Millisecond
	if report := run(t, options); report.Totals.Failed != 1 || report.Totals.Passed != 0 || report.Failures[0].Cause != outcome.Timeout {
		t.Errorf("totals %+v, failures %v", report.Totals, causes(report))
	}
}

func TestInterruptionCommandsNeedConsent(t *testing.T) {
	t.Parallel()
	testenv.Integration(t, "touch")
	marks := t.TempDir()
	options := stock(t, "none", "## Tables", fmt.Sprintf(
		"## Interruptions\n|Action|Then|Undo|\n|-|-|-|\n|`touch %[1]s/done`|a rerun gives the same database|`touch %[1]s/undone`|\n## Tables", marks))
	for _, c := range []struct {
		options batch.Options
		want    outcome.Status
		marks   int
	}{{options, outcome.Skip, 0}, {answering(options, "y\ny\ny\n\nstop\ny\n"), outcome.Skip, 0}, {answering(options, "y\ny\ny\ny\nstop\ny\n"), outcome.Pass, 2}} {
		report := run(t, c.options)
		result := report.Cases[slices.IndexFunc(report.Cases, func(r *outcome.Result) bool { return r.Requirement == "IN-001" })]
		if made, _ := os.ReadDir(marks); result.Status != c.want || len(made) != c.marks {
			t.Errorf("got %+v and %d marks, want %s and %d", result, len(made), c.want, c.marks)
		}
	}
}

func TestReviewBetweenPhases(t *testing.T) {
	t.Parallel()
	options := stock(t, "none")
	report := run(t, answering(options, "y\ny\nn\n"))
	if report.Phase != int(batch.Data) || len(report.Cases) != 0 {
		t.Fatalf("declining phase 4 gave phase %d", report.Phase)
	}
	options = resumed(options, report)
	data := readFile(t, options.Resume, "3_testdata.json")
	refused := func(ctx context.Context, want string) {
		t.Helper()
		if _, err := batch.Run(ctx, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	testenv.WriteFile(t, options.Resume, "3_testdata.json", strings.Replace(data, `"box"`, `"bag"`, 1))
	refused(t.Context(), "does not hold to the specification")
	testenv.WriteFile(t, options.Resume, "3_testdata.json", strings.Replace(data, "Ordinary records", "Reviewed", 1))

	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	refused(interrupted, "")
	if report = run(t, options); report.Cases[0].Name != "Reviewed" || report.Totals.Failed > 0 {
		t.Errorf("first case %+v, totals %+v", report.Cases[0], report.Totals)
	}
	testenv.WriteFile(t, options.Root, "SPEC.md", readFile(t, options.Root, "SPEC.md")+"\nMore.\n")
	refused(t.Context(), "has changed")
}

func TestARunOfVersion1Resumes(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/run-v1")); err != nil {
		t.Fatal(err)
	}
	report := run(t, resumed(optionsFor(folder), &outcome.Report{Folder: "run"}))
	testenv.Golden(t, "testdata/run-v1.golden.md", readFile(t, folder, report.Folder, "5_final_report.md"))
}

// The specification of run-v1-prose has look-ups, a total and rejects, which the release that stored it took for prose.
func TestStoredDataIsRunAsItWasRead(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "sh")
	for name, want := range map[string]outcome.Status{"run-v1-prose": outcome.Skip, "run-v1-master": outcome.Fail} { // the job stores no total
		folder := t.TempDir()
		if err := os.CopyFS(folder, os.DirFS("testdata/"+name)); err != nil {
			t.Fatal(err)
		}
		report := run(t, resumed(optionsFor(folder), &outcome.Report{Folder: "run"}))
		total := report.Requirements[len(report.Requirements)-1]
		if stored := strings.Count(readFile(t, folder, "run", "3_testdata.json"), `"id":"TC-`); len(report.Cases) != stored || total.ID != "BR-002" || total.Totals.Status() != want {
			t.Errorf("%s: %d of %d cases, and %s is %s, want %s", name, len(report.Cases), stored, total.ID, total.Totals.Status(), want)
		}
	}
}

func TestOnlyWhatWasComparedPasses(t *testing.T) {
	t.Parallel()
	report := run(t, stock(t, "none", "\n\n## Tables",
		"\n| BR-003 | always | weight = items * 2 | |\n| BR-004 | always | digest = sha3(unit) | |\n| BR-005 | always | The stock is audited | |\n"+
			"| BR-006 | unit == \"crate\" | A lorry is ordered | 3 |\n\n## Tables"))
	for _, row := range report.Requirements {
		if passes := row.Totals.Status() == outcome.Pass; strings.HasPrefix(row.ID, "BR-") && passes != (row.ID <= "BR-002") {
			t.Errorf("%s is %s", row.ID, row.Totals.Status())
		}
	}
	about := func(id string) *outcome.Result {
		return report.Cases[slices.IndexFunc(report.Cases, func(r *outcome.Result) bool { return r.Requirement == id })]
	}
	if shown := about("BR-005").Diff; strings.Contains(shown, "agrees") || !strings.Contains(shown, "Table stock (rows: 0 → 3):\n  shelf, items, source") {
		t.Errorf("the judge is shown %s", shown)
	}
	if handoff := about("BR-006"); handoff.Expected != "A lorry is ordered" || !strings.Contains(handoff.Instructions, "2. Run STOCK_JOB") ||
		!strings.Contains(handoff.Input, "unit=crate (cases/"+handoff.ID) {
		t.Errorf("handed off: %+v", handoff)
	}
}
