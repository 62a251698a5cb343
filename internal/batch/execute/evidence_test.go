package execute

import (
	"testing"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/spec"
)

func TestAPrefixIsNotClearedByTheSameLettersElsewhere(t *testing.T) {
	s, err := spec.Parse(&source.File{Path: "SPEC.md", Text: "## Job\n- Command: j {input}\n## Outputs\n|Field|Type|\n|-|-|\n|code|string|\n" +
		"## Inputs\n|Field|Type|Constraints|\n|-|-|-|\n|code|string|pattern `(CL|MX)-[A-Z]{2}`|"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	known := (&executor{spec: s}).gather(nil)
	known.learn(oracle.Judge(s, []string{"CL-MX"}, spec.None))
	if culprit, _ := known.culprit([]*oracle.Verdict{oracle.Judge(s, []string{"MX-CL"}, spec.None)}); culprit.requirement != "IF-001" {
		t.Errorf("got %+v", culprit)
	}
}
