package report

import (
	"encoding/xml"
	"io"

	"github.com/testvet/testvet/internal/base/finding"
)

type checkstyleLog struct {
	XMLName xml.Name         `xml:"checkstyle"`
	Version string           `xml:"version,attr"`
	Files   []checkstyleFile `xml:"file"`
}

type checkstyleFile struct {
	Name   string            `xml:"name,attr"`
	Errors []checkstyleError `xml:"error"`
}

type checkstyleError struct {
	Line     int    `xml:"line,attr"`
	Column   int    `xml:"column,attr,omitempty"`
	Severity string `xml:"severity,attr"`
	Message  string `xml:"message,attr"`
	Source   string `xml:"source,attr"`
}

var checkstyleSeverities = [...]string{finding.Note: "info", finding.Warning: "warning", finding.Error: "error"}

// Checkstyle writes the XML that Jenkins and many review bots read.
func Checkstyle(w io.Writer, report finding.Report) error {
	log := checkstyleLog{Version: "5.0"}
	for _, findings := range grouped(withNotices(report), func(found finding.Finding) string { return found.Location.File }) {
		file := checkstyleFile{Name: findings[0].Location.File}
		for _, found := range findings {
			file.Errors = append(file.Errors, checkstyleError{
				Line:     max(found.Location.Start.Line, 1),
				Column:   found.Location.Start.Column,
				Severity: checkstyleSeverities[found.Level],
				Message:  withHelp(&found, "; "),
				Source:   found.Rule,
			})
		}
		log.Files = append(log.Files, file)
	}
	return writeXML(w, log)
}

// grouped groups findings, keeping the order in which the files first appear.
func grouped[T any](all []T, key func(T) string) (groups [][]T) {
	indexes := map[string]int{}
	for _, one := range all {
		index, seen := indexes[key(one)]
		if !seen {
			index = len(groups)
			indexes[key(one)], groups = index, append(groups, nil)
		}
		groups[index] = append(groups[index], one)
	}
	return groups
}

func writeXML(w io.Writer, document any) error {
	body, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(body)+"\n")
	return err
}
