package baseline

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
)

func accepted(file, fingerprint string) finding.Finding {
	return finding.Finding{Rule: "flaky/fixed-wait", Fingerprint: fingerprint, Location: finding.Location{File: file}}
}

func stored(t *testing.T, text string) string {
	root := t.TempDir()
	testenv.WriteFile(t, root, FileName, text)
	return filepath.Join(root, FileName)
}

func version1(t testing.TB) string {
	data, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestVersion1OpensHoweverItWasSaved(t *testing.T) {
	for _, encoding := range []source.Encoding{{}, {BOM: true}, {UTF16: binary.LittleEndian, BOM: true}} {
		loaded, err := Load(stored(t, string(encoding.Encode(strings.ReplaceAll(version1(t), "\n", "\r\n")))))
		if err != nil || !loaded.Has(new(accepted("", "bbbb"))) || loaded.Has(new(accepted("", "cccc"))) {
			t.Errorf("%+v: got %v, %v", encoding, loaded, err)
		}
	}
}

func TestTheLastEntryCanBeDeletedByHand(t *testing.T) {
	lines := strings.Split(version1(t), "\n")
	loaded, err := Load(stored(t, strings.Join(append(lines[:4], lines[5:]...), "\n")))
	if err != nil || len(loaded.entries) != 1 {
		t.Errorf("got %v, %v", loaded, err)
	}
}

func TestAMergeCanKeepBothLastEntries(t *testing.T) {
	loaded, err := Load(stored(t, strings.Replace(version1(t), `"aaaa"},`, `"aaaa"}`, 1)))
	if err != nil || len(loaded.entries) != 2 {
		t.Errorf("got %v, %v", loaded, err)
	}
}

func TestABadFileIsExplainedAndNeverOverwritten(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"version\": 1,\n\"findings\": [{} {}]}": "line 3 is not valid JSON",
		"{\n<<<<<<< HEAD\n":                          "merge conflict",
		`{"version": 2, "findings": {}}`:             "upgrade testvet",
		`{"name": "a package"}`:                      "not a testvet baseline",
	} {
		path := stored(t, text)
		_, err := Update(t.Context(), path, nil, func(Entry) bool { return true })
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(after) != text {
			t.Errorf("%q: got %v and %q, want %q", text, err, after, want)
		}
	}
}

func TestUpdateKeepsWhatWasNotJudged(t *testing.T) {
	path := stored(t, strings.Replace(version1(t), "aaaa", "gone", 1))
	count, err := Update(t.Context(), path, []finding.Finding{accepted("a.test.ts", "aaaa")}, func(e Entry) bool { return e.File == "a.test.ts" })
	if after, _ := os.ReadFile(path); count != 2 || err != nil || string(after) != version1(t) {
		t.Errorf("got %d, %v:\n%s", count, err, after)
	}
}

func TestUpdatesAtOnceLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), FileName)
	var updates sync.WaitGroup
	for i := range 6 {
		updates.Go(func() {
			if _, err := Update(t.Context(), path, []finding.Finding{accepted("a", strconv.Itoa(i))}, func(Entry) bool { return false }); err != nil {
				t.Error(err)
			}
		})
	}
	updates.Wait()
	if loaded, err := Load(path); err != nil || len(loaded.entries) != 6 {
		t.Errorf("got %v, %v", loaded, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(version1(f))
	f.Fuzz(func(t *testing.T, text string) {
		if loaded, err := parse(&source.File{Text: text}); (loaded == nil) == (err == nil) {
			t.Errorf("got %v and %v", loaded, err)
		}
	})
}
