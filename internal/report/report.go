// Package report holds the document that commands build, and writes it and findings: one file for each format.
package report

import (
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/base/source"
)

// Sources finds the text that findings point into.
type Sources struct {
	Root    string
	Overlay map[string]string // text that stands in for a file, by its path
	secrets func() *secret.Masker
}

// MaskedSources returns the files of the project at root without its secrets, which a test may spell out.
func MaskedSources(root string) Sources {
	return Sources{Root: root, secrets: sync.OnceValue(func() *secret.Masker { return secret.Load(root) })}
}

// Text returns "" for a file that cannot be read: a report then does without its code.
func (s Sources) Text(path string) string {
	if text, ok := s.Overlay[path]; ok {
		return text
	}
	file, err := source.Read(filepath.Join(s.Root, filepath.FromSlash(path)), path, source.MaxCodeSize)
	if err != nil {
		return ""
	}
	if s.secrets != nil {
		return s.secrets().MaskCode(file.Text)
	}
	return file.Text
}

// Count spells a number of things, as in "1 file" and "1,024 files".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "ch"):
		noun += "es"
	case strings.HasSuffix(noun, "ry"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return number(n) + " " + noun
}

func number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// totals is what the summaries add up.
type totals struct {
	byLevel     [finding.Error + 1]int
	safeFixes   int
	unsafeFixes int
	waits       int
	waited      time.Duration
}

func total(findings []finding.Finding) (sum totals) {
	for i := range findings {
		found := &findings[i]
		sum.byLevel[found.Level]++
		if found.Wait > 0 {
			sum.waits++
			sum.waited += found.Wait
		}
		if found.Fix != nil && found.Fix.Safe {
			sum.safeFixes++
		} else if found.Fix != nil {
			sum.unsafeFixes++
		}
	}
	return sum
}

// withHelp is for formats that have a single text field.
func withHelp(found *finding.Finding, separator string) string {
	if found.Help == "" {
		return found.Message
	}
	return found.Message + separator + "help: " + found.Help
}

// Place spells a location as editors and terminals link it.
func Place(at finding.Location) string {
	text := at.File
	if at.Start.Line > 0 {
		text += ":" + strconv.Itoa(at.Start.Line)
		if at.Start.Column > 0 {
			text += ":" + strconv.Itoa(at.Start.Column)
		}
	}
	return text
}

// noticeRule stands where a format wants a rule's id for a notice.
const noticeRule = "testvet/notice"

// withNotices serves the formats that have no place for notices but among the findings.
func withNotices(report finding.Report) []finding.Finding {
	all := make([]finding.Finding, 0, len(report.Findings)+len(report.Notices))
	all = append(all, report.Findings...)
	for _, notice := range report.Notices {
		all = append(all, finding.Finding{
			Rule:        noticeRule,
			Level:       finding.Note,
			Message:     notice.Message,
			Location:    finding.Location{File: notice.File},
			Fingerprint: finding.Fingerprint(noticeRule, notice.File, notice.Message),
		})
	}
	return all
}
