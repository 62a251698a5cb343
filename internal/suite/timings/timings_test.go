package timings

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
)

func TestVersion1Opens(t *testing.T) {
	table, err := Load("testdata/v1.json")
	if cost := table.Cost(); err != nil || cost("billing") != 9000 || cost("new.test.ts") != 400 {
		t.Errorf("got %v and %v", table, err)
	}
}

func TestAnotherFileIsRefusedAndAnEmptyOneIsNot(t *testing.T) {
	root := t.TempDir()
	for text, isRefused := range map[string]bool{"": false, "\r\n": false, `{"name": "shop"}`: true, `{"testvetTimings": 2}`: true, `{"testvetTimings": 1, "mill`: true} {
		testenv.WriteFile(t, root, "t.json", text)
		if _, err := Load(filepath.Join(root, "t.json")); (err != nil) != isRefused {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestTimeOutsideTheTestsIsSpread(t *testing.T) {
	got := Measure([]Sample{{"a", 1000, Table{"x": 100, "y": 300}}, {"a", 300, Table{"z": 0}}, {"b", 50, Table{"v": 40, "w": 40}}})
	if want := (Table{"x": 400, "y": 600, "z": 300, "v": 40, "w": 40}); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
