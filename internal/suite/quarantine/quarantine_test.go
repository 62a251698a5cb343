package quarantine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/suite/flaky"
)

func fixture(t testing.TB) string {
	text, err := os.ReadFile("testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestVersion1OpensHoweverItWasSaved(t *testing.T) {
	clean := fixture(t)
	first, second, _ := strings.Cut(clean, "\n")
	renewedEarlier := strings.NewReplacer("2026-11-02", "2026-10-01", "2026-12-02", "2027-05-01").Replace(first)
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", " \r\n\r\n"), second + first, renewedEarlier + "\n" + clean + second} {
		root := t.TempDir()
		testenv.WriteFile(t, root, FileName, text)
		list, err := Load(root)
		if err == nil {
			err = list.Save(root)
		}
		if saved, _ := os.ReadFile(filepath.Join(root, FileName)); err != nil || string(saved) != clean {
			t.Errorf("%q: got %v and\n%s", text, err, saved)
		}
	}
}

func TestABadLineIsNamed(t *testing.T) {
	for says, slip := range map[string][2]string{
		":1: a merge left": {"{", "<<<<<<< HEAD\n{"}, "upgrade testvet": {`"version":1`, `"version":2,"more":1`}, `:2: "until" is "23.11.2026"`: {"2026-11-23", "23.11.2026"},
		`unknown field "expires"`: {"until", "expires"}, "text follows": {"}\n", "},\n"}, "an entry needs": {"TestRefund", " "},
	} {
		if _, err := parse(strings.Replace(fixture(t), slip[0], slip[1], 1)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestAnEntryHoldsThroughItsLastDayInUTC(t *testing.T) {
	entry, end := &Entry{Until: "2026-12-02"}, time.Date(2026, 12, 3, 9, 0, 0, 0, time.FixedZone("", 9*3600))
	if !entry.Holds(end.Add(-time.Second)) || entry.Holds(end) {
		t.Error("it does not end at midnight")
	}
}

func TestAFunctionCoversItsCasesAndNoLongerName(t *testing.T) {
	list := List{{File: "ATest.php", Name: "testPay"}, {File: "a.test.js", Name: "pay"}, {File: "a_test.go", Name: "TestPay"}}.sorted()
	for test, want := range map[string]bool{
		"a_test.go TestPay/cash": true, "a_test.go TestPayout": false, "ATest.php testPay with data set #1": true, "ATest.php testPay/x": false, "a.test.js pay/x": false,
	} {
		file, name, _ := strings.Cut(test, " ")
		picked, err := list.WithCases(name).Pick(name, ".")
		if (list.For(file, name) != nil) != want || (err == nil) != want || want && picked.File != file {
			t.Errorf("%s: got %v and %v", test, picked, err)
		}
	}
}

func TestOnlyFlakyTestsAreSuggested(t *testing.T) {
	calm := strings.Repeat(".", releaseAfter)
	for results, want := range map[string]string{"..R.": "add", "F.F.": "add", ".FF": "", "R.F": "", "R.FFF": "", "F" + calm: "release", "F" + calm[1:]: "add"} {
		records := Records{{Test: &flaky.Test{ID: testid.ID{Name: "TestA/b"}, Verdict: flaky.Flaky}, File: "a_test.go", Results: results}}
		got := ""
		for _, suggestion := range append(List{}.Additions(records), List{{File: "a_test.go", Name: "TestA"}}.Releases(records)...) {
			got += suggestion.Action
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", results, got, want)
		}
	}
}

func FuzzEveryEntryEnds(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, text string) {
		list, _ := parse(text)
		for _, entry := range list {
			if _, err := time.Parse(time.DateOnly, entry.Until); err != nil || list.For(entry.File, entry.Name) == nil {
				t.Errorf("got %+v", entry)
			}
		}
	})
}
