package run

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/base/testenv"
)

func readFrom(t testing.TB, root string) *Result {
	t.Helper()
	result, err := FromReports(t.Context(), optionsFor(root), []string{filepath.Join(root, "ci")})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestFromDropsNoReport(t *testing.T) {
	const (
		green = "-- ci/report.json --\n" + `{"numRuntimeErrorTestSuites":0,"testResults":[{"name":"a.test.js","assertionResults":[{"title":"floats","status":"passed"}]}]}` + "\n"
		red   = `<testsuite name="%s"><testcase name="floats"><failure>it sank</failure></testcase></testsuite>` + "\n"
	)
	for files, want := range map[string]Status{
		"-- ci/report.xml --\n" + fmt.Sprintf(red, "b.test.js"):        Fail,
		"-- ci/report.xml --\n" + fmt.Sprintf(red, "a.test.js"):        Fail,
		"-- ci/.kept/results --\n" + fmt.Sprintf(red, "b.test.js"):     Fail,
		"-- ci/junit.xml.2 --\nank</failure></testcase></testsuite>\n": Incomplete,
		"-- ci/index.html --\n<!doctype html><html><p>\n-- ci/app.css --\n{ margin: 0; padding: 0 }\n-- ci/data.js --\nshow({\"testResults\":[]})\n-- ci/empty.log --\n": Pass,
	} {
		if got := readFrom(t, testenv.Project(t, green+files)).Status; got != want {
			t.Errorf("%sgot %s, want %s", files, got, want)
		}
	}
	root := testenv.Project(t, green+"-- elsewhere/b.xml --\n"+fmt.Sprintf(red, "b.test.js"))
	for name, target := range map[string]string{"linked": "elsewhere", "loop": "ci"} {
		if err := os.Symlink(filepath.Join(root, target), filepath.Join(root, "ci", name)); err != nil {
			t.Skip("this system allows no links:", err)
		}
	}
	if got := readFrom(t, root).Summary; got != (Counts{Passed: 1, Failed: 1}) {
		t.Errorf("with a linked folder: got %+v", got)
	}
}

func TestARepeatedTestIsOneTestWithItsWorstOutcome(t *testing.T) {
	var events strings.Builder
	for _, action := range []string{"run", "pass", "run", "fail", "run", "pass"} {
		fmt.Fprintf(&events, `{"Action":%q,"Package":"dock","Test":"TestMoor"}`+"\n", action)
	}
	result := readFrom(t, testenv.Project(t, "-- ci/go.json --\n"+events.String()+`{"Action":"fail","Package":"dock"}`+"\n"))
	if result.Summary != (Counts{Failed: 1}) || result.Tests[0].Repetitions != 3 {
		t.Errorf("got %+v and %+v", result.Summary, result.Tests[0])
	}
}

// BenchmarkFromOneLargeFile reports how much longer ten times the tests take, a tenth of which fail.
func BenchmarkFromOneLargeFile(b *testing.B) {
	project := func(tests int) string {
		var code, cases strings.Builder
		for i := range tests {
			fmt.Fprintf(&code, "test('weighs crate %d', () => { expect(weigh(%[1]d)).toBe(1) })\n", i)
			fmt.Fprintf(&cases, `<testcase name="weighs crate %d">`, i)
			if i%10 == 0 {
				fmt.Fprintf(&cases, "<failure>AssertionError: expected 2 to be 1\n    at a.test.js:%d:40</failure>", i+1)
			}
			cases.WriteString("</testcase>\n")
		}
		return testenv.Project(b, "-- a.test.js --\n"+code.String()+"-- ci/r.xml --\n<testsuite name=\"a.test.js\">"+cases.String()+"</testsuite>\n")
	}
	roots, spent := []string{project(500), project(5000)}, [2]time.Duration{}
	for b.Loop() {
		for i, root := range roots {
			before := b.Elapsed()
			readFrom(b, root)
			spent[i] += b.Elapsed() - before
		}
	}
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "large/small")
}
