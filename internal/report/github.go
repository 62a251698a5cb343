package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/finding"
)

// annotationSize leaves room for the place, since the runner cuts a message at 4,096 characters.
const annotationSize = 3_700

var (
	githubLevels   = [...]string{finding.Note: "notice", finding.Warning: "warning", finding.Error: "error"}
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub writes workflow commands. GitHub shows only the first few, so the worst come first.
func GitHub(w io.Writer, report finding.Report) error {
	for _, found := range finding.WorstFirst(withNotices(report)) {
		properties := githubPlace(found.Location) + "title=" + githubProperty.Replace(found.Rule)
		// The job's log shows the message alone, so it repeats the place.
		found.Message = keepStart(found.Message, max(annotationSize-len(found.Help), annotationSize/4))
		message := strings.TrimPrefix(Place(found.Location)+": "+withHelp(&found, "\n"), ": ")
		if _, err := fmt.Fprintf(w, "::%s %s::%s\n", githubLevels[found.Level], properties, githubMessage(message)); err != nil {
			return err
		}
	}
	return nil
}

func githubPlace(at finding.Location) string {
	if at.File == "" || at.File == "." {
		return ""
	}
	text := "file=" + githubProperty.Replace(escape.Terminal(at.File)) + ","
	if at.Start.Line > 0 {
		text += fmt.Sprintf("line=%d,endLine=%d,", at.Start.Line, max(at.End.Line, at.Start.Line))
	}
	if at.Start.Column > 0 && at.End.Line == at.Start.Line {
		text += fmt.Sprintf("col=%d,endColumn=%d,", at.Start.Column, at.End.Column)
	}
	return text
}

func githubMessage(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(displayed(line), "%", "%25")
	}
	return strings.Join(lines, "%0A")
}
