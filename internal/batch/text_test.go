package batch_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/batch/batchreport"
	rendering "github.com/testvet/testvet/internal/report"
)

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	const markup = "<img src=x> [link](y) ]]> \x1b[2J \u202E ##[error] \\| {1}"
	options := stock(t, "no-crates", "# Stock count", "# "+markup+"\n\n::error::"+markup,
		"box, crate |", "box, crate, `"+markup+"` |\n\n## Notes\n\n| A |\n|-|\n| "+markup+" |")
	var screen bytes.Buffer
	options.Summaries, options.Stderr = &screen, &screen
	report := run(t, answering(options, "y\ny\ny\n"+strings.Repeat("fail\n", 40)+"y\n"))
	if err := rendering.WriteText(&screen, batchreport.Document(report)); err != nil {
		t.Fatal(err)
	}
	stored := func(name string) string { return readFile(t, options.Root, report.Folder, name) }
	onTerminal, inMarkdown := []string{"\x1b", "\u202E", "##[error]", "\n::error"}, []string{"<img", "[link]"}
	for name, text := range map[string]string{
		"the terminal": screen.String(), "the log": stored("4_execution_log.txt"),
		"1.md": stored("1_spec_analysis.md"), "2.md": stored("2_testcases.md"), "5.md": stored("5_final_report.md"),
	} {
		if !strings.Contains(text, "img src=x") {
			t.Errorf("%s lacks the text", name)
		}
		active := onTerminal
		if strings.HasSuffix(name, ".md") {
			active = append(onTerminal, inMarkdown...)
		}
		for _, part := range active {
			if strings.Contains(text, part) {
				t.Errorf("%s holds %q", name, part)
			}
		}
	}
	var junit struct {
		Suite struct {
			Name  string     `xml:"name,attr"`
			Cases []struct{} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(stored("5_report.junit.xml")), &junit); err != nil ||
		len(junit.Suite.Cases) != report.Totals.Cases || !strings.HasPrefix(junit.Suite.Name, "<img src=x> [link](y) ]]>") {
		t.Errorf("JUnit: %v, %q with %d cases", err, junit.Suite.Name, len(junit.Suite.Cases))
	}
	if text := stored("5_report.sarif"); !json.Valid([]byte(text)) || strings.Contains(text, " [link](y)") {
		t.Errorf("SARIF holds a link: %s", text)
	}
}
