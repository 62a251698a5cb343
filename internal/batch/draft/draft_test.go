package draft

import (
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

func TestDrafts(t *testing.T) {
	for _, name := range []string{"meters", "nyukin"} {
		design, err := source.Read("testdata/"+name+".md", "design.md", spec.MaxSize)
		if err != nil {
			t.Fatal(err)
		}
		text, left, err := From(design, "SPEC.md", spec.LanguageOf(design.Text))
		if err != nil {
			t.Fatal(err)
		}
		testenv.Golden(t, "testdata/"+name+".golden.txt", text+"\n"+strings.Join(left, "\n")+"\n")
		if _, err := spec.Parse(&source.File{Text: text}, nil); err == nil {
			t.Errorf("%s: the draft can be run before it is filled in", name)
		}
	}
}

func FuzzFrom(f *testing.F) {
	f.Add("## Input\n|Field|Type|Pos|Notes|\n|a|S9(3)V9|1-4|1:a 2:b|\n## States\n|From|Event|To|\n|a|b|c|d|\n## CRUD\n|Table|Access|\n|t|CR|")
	f.Fuzz(func(t *testing.T, text string) {
		if draft, left, err := From(&source.File{Path: "design.md", Text: text}, "SPEC.md", wording.English); err == nil && (!strings.Contains(draft, todo) || len(left) == 0) {
			t.Errorf("nothing is left to fill in:\n%s", draft)
		}
	})
}
