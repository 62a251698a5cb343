package coverage

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// Each describes src/door.js: line 2 reached with one of its two branches, and line 5 in shut not reached.
var reports = map[string]string{
	"istanbul": `{"/ci/src/door.js": {
		"statementMap": {"0": {"start": {"line": 2}}, "1": {"start": {"line": 2}}, "2": {"start": {"line": 5, "column": null}}}, "s": {"0": 3, "1": 0, "2": 0},
		"fnMap": {"0": {"name": "open", "decl": {"start": {"line": 1}}}, "1": {"name": "shut", "decl": {"start": {"line": 4}}}}, "f": {"0": 3, "1": 0},
		"branchMap": {"0": {"loc": {"start": {"line": 2}}}}, "b": {"0": [0, 3]}}}`,
	"lcov": "TN:\r\nSF:src\\door.js\r\nFN:1,open\r\nFN:4,6,shut\r\nFNDA:3,open\r\nFNDA:0,shut\r\nDA:2,3,sum\r\nDA:5,0\r\nBRDA:2,0,0,-\r\nBRDA:2,0,1,3\r\nend_of_record\r\n",
	"clover": `<coverage><project><package><file name="/ci/src/door.js"><class><metrics conditionals="9"/></class>
		<line num="1" type="method" name="open" count="3"/><line num="2" type="stmt" count="3"/>
		<line num="4" type="method" name="shut" count="0"/><line num="5" type="stmt" count="0"/>
		<metrics conditionals="2" coveredconditionals="1"/></file></package></project></coverage>`,
	"cobertura": `<coverage><sources><source>/ci/src</source></sources><packages><package><classes><class filename="door.js"><methods>
		<method name="open"><lines><line number="1" hits="3"/></lines></method><method name="shut"><lines><line number="4" hits="0"/></lines></method>
		</methods><lines><line number="2" hits="3" condition-coverage="50% (1/2)"/><line number="5" hits="0"/></lines></class></classes></package></packages></coverage>`,
}

const goSource = `package door

func (d *Door) Open(wide bool) int {
	// A comment is no line of code.
	if wide {
		return 2
	}
	return 1
}

func Shut() { println() }
`

const goProfile = `mode: set
example.org/fleet/door/door.go:3.36,5.10 1 1
example.org/fleet/door/door.go:5.10,7.3 1 0
example.org/fleet/door/door.go:8.2,8.10 1 0
mode: set
example.org/fleet/door/door.go:8.2,8.10 1 1
example.org/fleet/door/door.go:11.13,11.26 1 0
`

func testProject(t testing.TB) *reportfile.Project {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{"src/door.js": {}, "go.mod": {Data: []byte("module example.org/fleet")}, "door/door.go": {Data: []byte(goSource)}})
	if err != nil {
		t.Fatal(err)
	}
	return reportfile.NewProject(root, "")
}

func mustParse(t *testing.T, text string) *Profile {
	profile, err := parse(text, testProject(t))
	if err != nil {
		t.Fatal(err)
	}
	return profile
}

func describe(profile *Profile) string {
	totals := profile.Totals()
	text := fmt.Sprint(totals.Lines, totals.Branches, totals.Functions)
	for _, file := range profile.Files() {
		text += fmt.Sprint(" ", file.Path, " ", file.UncoveredLines(), file.UncoveredFunctions())
	}
	return text
}

func TestFormatsAgree(t *testing.T) {
	const want = "&{1 2 50} &{1 2 50} &{1 2 50} src/door.js [5] [{shut 4}]"
	for format, text := range reports {
		if got := describe(mustParse(t, text)); got != want {
			t.Errorf("%s: got %s", format, got)
		}
	}
}

func TestGoProfile(t *testing.T) {
	profile := mustParse(t, goProfile)
	if got := describe(profile); got != "&{2 4 50} <nil> &{1 2 50} door/door.go [6 11] [{Shut 11}]" {
		t.Errorf("got %s", got)
	}
	if got := profile.Totals().Statements; *got != (Ratio{2, 4, 50}) {
		t.Errorf("got statements %v", got)
	}
}

func TestMergeCountsCodeOnce(t *testing.T) {
	shard := mustParse(t, "SF:src/door.js\nFN:4,shut\nFNDA:1,shut\nDA:2,0\nDA:5,1\nBRDA:2,0,0,1\nBRDA:2,0,1,0\nend_of_record")
	if got := describe(Merge(mustParse(t, reports["istanbul"]), nil, shard)); got != "&{2 2 100} &{2 2 100} &{2 2 100} src/door.js [] []" {
		t.Errorf("got %s", got)
	}
}

func TestUnmeasuredIsNull(t *testing.T) {
	summary := `{"total": {"lines": {"total": 3, "covered": 2}},
		"src/door.js": {"lines": {"total": 3, "covered": 2, "pct": 66.66}, "branches": {"total": 0, "covered": 0, "pct": "Unknown"}}}`
	got, err := json.Marshal(mustParse(t, summary).Totals())
	if want := `{"lines":{"covered":2,"total":3,"percent":66.66},"statements":null,"branches":null,"functions":null}`; string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	if merged := Merge(nil, nil); merged != nil || merged.Totals() != (Totals{}) {
		t.Errorf("got %v from nothing", merged)
	}
}

func TestDamagedReportsAreRefused(t *testing.T) {
	for format, text := range reports {
		if _, err := parse(text[:len(text)-20], testProject(t)); err == nil || !strings.Contains(err.Error(), "again") {
			t.Errorf("%s, cut short: got %v", format, err)
		}
	}
	for _, other := range []string{`{"testResults": []}`, `{"stats": {}}`, "<testsuites/>", "words"} {
		if _, err := parse(other, testProject(t)); !errors.Is(err, ErrUnknownFormat) {
			t.Errorf("%s: got %v", other, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	project := testProject(f)
	f.Add(goProfile)
	for _, text := range reports {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		profile, _ := parse(text, project)
		if once, twice := describe(Merge(profile)), describe(Merge(profile, profile)); once != twice {
			t.Errorf("merging a profile with itself changed %s to %s", once, twice)
		}
	})
}
