package results

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected parts of testdata/reports.txtar")

func testRoot(t testing.TB) Options {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"go.mod": {Data: []byte("module example.org/fleet\n")}, "e2e/gate.spec.ts": {}, "tests/test_door.py": {}, "tests/LockTest.php": {},
	})
	if err != nil {
		t.Fatal(err)
	}
	return Options{Root: root}
}

func samples(t testing.TB) *txtar.Archive {
	archive, err := txtar.ParseFile("testdata/reports.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func describe(report *Report) string {
	var out strings.Builder
	failures := func(label string, all []Failure) {
		for _, f := range all {
			fmt.Fprintf(&out, "  %s %q", label, f.Message)
			for _, frame := range f.Stack {
				fmt.Fprintf(&out, " %s:%d", frame.File, frame.Line)
			}
			fmt.Fprintln(&out, strings.TrimRight(map[bool]string{true: " timed out"}[f.TimedOut]+" "+strings.Join(f.Steps, "/"), " "))
		}
	}
	fmt.Fprintf(&out, "runner=%s commit=%s warnings=%q\n", report.Runner, report.Commit, report.Warnings)
	failures("error", report.Errors)
	for _, a := range report.Attempts {
		state := fmt.Sprint(a.Status, " ", a.Phase, map[bool]string{true: " unfinished"}[a.Unfinished])
		fmt.Fprintf(&out, "%s:%d %q [%s] %s\n", a.ID.File, a.Line, a.ID.Name, a.ID.Variant, strings.Join(strings.Fields(state), " "))
		failures("failure", a.Failures)
		failures("retry", a.Retries)
		if a.Output != "" {
			fmt.Fprintf(&out, "  output %q\n", a.Output)
		}
		for _, attachment := range a.Attachments {
			fmt.Fprintln(&out, "  attachment", attachment.Path)
		}
	}
	return out.String()
}

// Each report in the archive is followed by what it must read as, however it was saved.
func TestReports(t *testing.T) {
	options, archive := testRoot(t), samples(t)
	for i := 0; i < len(archive.Files); i += 2 {
		sample, want := archive.Files[i], &archive.Files[i+1]
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(sample.Data)
		if err != nil {
			t.Fatal(err)
		}
		for form, saved := range map[string]string{
			"clean":  string(sample.Data),
			"CR":     strings.ReplaceAll(string(sample.Data), "\n", "\r"),
			"CRLF":   strings.ReplaceAll(string(sample.Data), "\n", "\r\n"),
			"BOM":    "\ufeff" + string(sample.Data),
			"UTF-16": string(utf16),
			"banner": "> fleet@1.0.0 test\n{ logged: 1 }\n\n" + string(sample.Data),
		} {
			report, err := Parse([]byte(saved), options)
			if err != nil {
				t.Errorf("%s, %s: %v", sample.Name, form, err)
			} else if *update {
				want.Data = []byte(describe(report))
			} else if diff := cmp.Diff(string(want.Data), describe(report)); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", sample.Name, form, diff)
			}
		}
	}
	if *update {
		if err := os.WriteFile("testdata/reports.txtar", txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestMergeCompletesVitestJSON(t *testing.T) {
	options, reports := testRoot(t), map[string]*Report{}
	for _, file := range samples(t).Files {
		reports[file.Name], _ = Parse(file.Data, options)
	}
	merged := reports["vitest.json"]
	Merge(merged, reports["vitest.xml"])
	got := describe(merged)
	for _, want := range []string{
		`test/door.test.ts:9 "door > is slow" [] failed` + "\n" + `  failure "Error: Test timed out in 50ms."`,
		`test/lock.test.ts:4 "lock > turns" [] failed setup` + "\n" + `  failure "Error: no key"`,
		`test/lock.test.ts:0 "lock > jams" [] skipped`,
		`retry "Error: stuck"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("missing %s in:\n%s", want, got)
		}
	}
	if strings.Contains(got, vitestHidesHookError) || len(merged.Attempts) != 5 {
		t.Errorf("a failure is listed twice:\n%s", got)
	}
}

func TestReadSaysWhatIsWrong(t *testing.T) {
	for content, want := range map[string]string{
		"":                                  "it is empty",
		"PHP Fatal error":                   "it is not JUnit XML",
		`{"name": "a package"}`:             "it is not JUnit XML",
		`<?xml version="1.0"?><coverage/>`:  "it is not JUnit XML",
		`{"testResults": [{"name": "a"`:     "it ends in the middle",
		`{"testResults": [{"name": "a"}} x`: "its JSON is damaged",
	} {
		file := filepath.Join(t.TempDir(), "report")
		if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := Read(file, Options{})
		if err == nil || !strings.Contains(err.Error(), file+": "+want) || errors.Is(err, ErrUnknownFormat) != strings.Contains(want, "JUnit") {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestAPHPCrashIsTheFailureOfItsFile(t *testing.T) {
	report, err := Parse([]byte("PHP Parse error:  syntax error in /fleet/tests/DoorTest.php on line 8\n"), Options{Root: "/fleet"})
	if err != nil {
		t.Fatal(err)
	}
	if want := `tests/DoorTest.php:0 "" [] failed load`; !strings.Contains(describe(report), want) {
		t.Errorf("missing %s in:\n%s", want, describe(report))
	}
}

func TestParseFailureFindsTheLineOfAPHPParseError(t *testing.T) {
	failure := ParseFailure(`PHP Parse error:  syntax error, unexpected ";" in /fleet/tests/DoorTest.php on line 8`, Options{Root: "/fleet"})
	if diff := cmp.Diff([]Frame{{File: "tests/DoorTest.php", Line: 8}}, failure.Stack); diff != "" {
		t.Error(diff)
	}
}

func FuzzParse(f *testing.F) {
	reader := NewReader(testRoot(f))
	for i, file := range samples(f).Files {
		if i%2 == 0 {
			f.Add(string(file.Data))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		report, err := reader.parse(text)
		if err != nil {
			return
		}
		for _, attempt := range report.Attempts {
			if (attempt.Status == Failed) != (len(attempt.Failures) > 0) {
				t.Errorf("status %s with %d failures", attempt.Status, len(attempt.Failures))
			}
		}
		Merge(report, &Report{Attempts: report.Attempts[:len(report.Attempts)/2]})
	})
}

func TestMergeKnowsANameThatXMLCannotHold(t *testing.T) {
	fromJSON, fromXML := titled("a.test.js", "is \x1b[1mbold"), titled("a.test.js", "is [1mbold")
	fromJSON.fail(said("short"))
	fromXML.fail(said("with its cause"))
	report := &Report{Attempts: []Attempt{fromJSON}}
	Merge(report, &Report{Attempts: []Attempt{fromXML}})
	if len(report.Attempts) != 1 || report.Attempts[0].Failures[0].Message != "with its cause" {
		t.Errorf("got %s", describe(report))
	}
}

func TestSettleAddsWhatOnlyTheConsoleTells(t *testing.T) {
	const class = `<testsuite name="LockTest" file="tests/LockTest.php"/>`
	for _, test := range []struct {
		failed        bool
		console, want string
	}{
		{false, "", `tests/LockTest.php:0 "" [] skipped`},
		{true, "There was 1 error:\n\n1) LockTest\nException: no key\n\ntests/LockTest.php:4\n\nERRORS!", `failed setup` + "\n" + `  failure "Exception: no key" tests/LockTest.php:4`},
		{true, "There was 1 PHPUnit error:\n\n1) LockTest::testTurns\nThe data provider is invalid\n\n--", `tests/LockTest.php:0 "testTurns" [] failed setup`},
		{true, "⎯⎯ Unhandled Rejection ⎯⎯\nError: adrift\n ❯ e2e/gate.spec.ts:2:1\n⎯⎯⎯\n1 failed", `error "Unhandled Rejection\nError: adrift" e2e/gate.spec.ts:2`},
	} {
		options := testRoot(t)
		report, err := Parse([]byte(class), options)
		if err != nil {
			t.Fatal(err)
		}
		if report.Settle(test.failed, test.console, options); !strings.Contains(describe(report), test.want) || len(report.Attempts) != 1 {
			t.Errorf("missing %s in:\n%s", test.want, describe(report))
		}
	}
}

func TestNoPartOfARedReportPasses(t *testing.T) {
	options := testRoot(t)
	for _, whole := range []string{
		`<?xml version="1.0"?>` + "\n" + `<testsuites><testsuite name="a"><testcase name="x"><failure/></testcase></testsuite>` + "\n" + `<testsuite name="b"><testcase name="y"/></testsuite></testsuites>`,
		`{"numTotalTests":2,"testResults":[{"name":"a","assertionResults":[{"title":"x","status":"failed"},{"ancestorTitles":[],"title":"y","status":"passed"}]}]}`,
	} {
		lost := strings.Index(whole, "fail") + 1
		for _, part := range []string{whole[:1], whole[:4], whole[:22], whole[:lost], whole[lost:]} {
			if report, err := Parse([]byte(part), options); errors.Is(err, ErrUnknownFormat) || err == nil && !report.Partial {
				t.Errorf("%s: got %v, %v", part, report, err)
			}
		}
	}
}
