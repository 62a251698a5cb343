package html

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/report"
)

const (
	maxFindings   = 10_000 // browsers crawl beyond this
	contextLines  = 2
	markedLines   = 6
	maxLineLength = 400
)

// filters stay hidden without JavaScript.
func (m *markup) filters(findings []finding.Finding) {
	m.add(`<form id="filters" role="search" hidden><label>Filter <input id="search" type="search" placeholder="file, test or text (press /)"></label>`)
	byLevel, byRule := map[finding.Level]int{}, map[string]int{}
	for i := range findings {
		byLevel[findings[i].Level]++
		byRule[findings[i].Rule]++
	}
	if len(findings) > 0 {
		m.add(`<label>Rule <select id="rule"><option value="">all</option>`)
		for _, rule := range slices.Sorted(maps.Keys(byRule)) {
			m.add(`<option value="%s">%[1]s (%d)</option>`, rule, byRule[rule])
		}
		m.add("</select></label>")
	}
	for level := finding.Error; level > finding.Off; level-- {
		if byLevel[level] > 0 {
			m.add(`<label><input type="checkbox" name="level" value="%s" checked> %s</label>`, level, report.Count(byLevel[level], level.String()))
		}
	}
	m.add(`<output id="shown" aria-live="polite"></output></form>` + "\n")
}

func (m *markup) findings(findings []finding.Finding, sources report.Sources) {
	if len(findings) == 0 {
		return
	}
	m.add("<section><h2>Findings</h2>\n")
	if len(findings) > maxFindings {
		m.add("<p>These are the worst %d of %d; <code>--format json</code> has all.</p>", maxFindings, len(findings))
	}
	findings = finding.WorstFirst(findings)
	var file *source.File
	for _, found := range findings[:min(len(findings), maxFindings)] {
		if file == nil || file.Path != found.Location.File {
			file = &source.File{Path: found.Location.File, Text: sources.Text(found.Location.File)}
		}
		m.finding(found, file)
	}
	m.add("</section>\n")
}

func (m *markup) finding(found finding.Finding, file *source.File) {
	headline, details, _ := strings.Cut(strings.TrimSpace(found.Message), "\n")
	m.add(`<article data-item data-level="%s" data-rule="%s" tabindex="-1"><h3><span class="level %s">%[1]s</span> %[4]s</h3>`,
		found.Level, found.Rule, toneOf(found.Level), m.prose(headline))
	m.add(`<p class="where"><code>%s</code> <span>%s</span> <span>%s</span></p>`, place(found.Location), found.Rule, found.Test.Name)
	if details != "" {
		m.add(`<pre class="details">%s</pre>`, details)
	}
	m.frame(found.Location, file)
	if found.Help != "" {
		m.add(`<p class="help"><b>Help</b> %s</p>`, m.prose(found.Help))
	}
	for _, related := range found.Related {
		m.add(`<p class="help"><b>See</b> <code>%s</code> %s</p>`, place(related.Location), m.prose(related.Message))
	}
	if found.Fix != nil {
		m.add(`<p class="help"><b>Fix</b> %s</p>`, m.prose(found.Fix.Title))
	}
	m.add("</article>\n")
}

func place(at finding.Location) string {
	if at.Start.Line == 0 {
		return at.File
	}
	return at.File + ":" + strconv.Itoa(at.Start.Line)
}

// frame shows a location among its neighbouring lines. One that has no columns marks its whole line.
func (m *markup) frame(at finding.Location, file *source.File) {
	if file.Text == "" || at.Start.Line < 1 || at.Start.Line > file.LineCount() {
		return
	}
	marked := file.Line(at.Start.Line)
	if at.Start.Column > 0 && at.End.Line >= at.Start.Line && at.End != at.Start {
		marked = source.Span{Lo: file.Offset(at.Start), Hi: file.Offset(at.End)}
	}
	last := min(max(at.Start.Line, at.End.Line), at.Start.Line+markedLines-1) + contextLines
	m.add(`<pre class="frame">`)
	for number := max(1, at.Start.Line-contextLines); number <= min(last, file.LineCount()); number++ {
		line := file.Line(number)
		line.Hi = min(line.Hi, line.Lo+maxLineLength)
		lo := min(max(marked.Lo, line.Lo), line.Hi)
		hi := min(max(marked.Hi, lo), line.Hi)
		m.add(`<span data-line="%d">%s`, number, file.Text[line.Lo:lo])
		if lo < hi {
			m.add("<mark>%s</mark>", file.Text[lo:hi])
		}
		m.add("%s</span>", file.Text[hi:line.Hi])
	}
	m.add("</pre>")
}
