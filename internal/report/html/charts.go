package html

import (
	"fmt"
	"math"
	"strings"

	"github.com/testvet/testvet/internal/report"
)

type outcome struct {
	letter             byte
	class, glyph, name string
}

// A glyph repeats each colour, for those who cannot tell the colours apart.
var outcomes = [...]outcome{
	{'.', "p", "", "passed"},
	{'F', "f", "✕", "failed"},
	{'R', "r", "↻", "passed on retry"},
	{'E', "e", "E", "environment failure"},
	{'s', "s", "–", "skipped"},
	{' ', "n", "", "not run"},
}

func outcomeOf(letter byte) outcome {
	for _, known := range outcomes {
		if known.letter == letter {
			return known
		}
	}
	return outcomes[len(outcomes)-1]
}

func (m *markup) heatMap(heat report.HeatMap) {
	m.add(`<p class="legend">`)
	for _, o := range outcomes {
		m.add(`<span><i class="%s" aria-hidden="true">%s</i> %s</span>`, o.class, o.glyph, o.name)
	}
	m.add(`</p><p class="muted">Oldest run first. Arrow keys move between cells.</p>`)
	m.add(`<div class="scroll"><table id="heat" role="grid" aria-label="Tests by runs"><thead><tr>`)
	m.add(`<th scope="col">Test</th><th scope="col">Verdict</th><th scope="col">Passed</th>`)
	for i, run := range heat.Runs {
		m.add(`<th scope="col" class="run" aria-label="%s" title="%[1]s">`, run)
		if i == 0 || (i+1)%5 == 0 {
			m.add("%d", i+1)
		}
		m.add("</th>")
	}
	m.add("</tr></thead><tbody>\n")
	for _, test := range heat.Tests {
		m.add(`<tr data-item><th scope="row">%s <small>%s</small></th><td class="word %s">%s</td><td class="word">%s</td>`,
			test.Name, test.File, test.Verdict.Tone, test.Verdict.Value, test.Rate)
		for _, letter := range []byte(test.Outcomes) {
			o := outcomeOf(letter)
			m.add(`<td class="c" aria-label="%s"><i class="%s">%s</i></td>`, o.name, o.class, o.glyph)
		}
		m.add("</tr>\n")
	}
	m.add(`</tbody></table></div><p id="cell" class="muted" aria-live="polite"></p>`)
}

// plot maps runs and percentages to the chart's coordinates.
type plot struct {
	count     int
	low, high float64
}

func (p plot) x(index int) float64 {
	if p.count == 1 {
		return 440
	}
	return 50 + 780*float64(index)/float64(p.count-1)
}

func (p plot) y(percent float64) float64 { return 175 - 160*(percent-p.low)/(p.high-p.low) }

func newPlot(points report.Trend) plot {
	low, high := 100.0, 0.0
	for _, point := range points {
		low, high = min(low, point.Lines), max(high, point.Lines)
		if point.Branches != nil {
			low, high = min(low, *point.Branches), max(high, *point.Branches)
		}
	}
	return plot{len(points), max(0, math.Floor((low-1)/10)*10), min(100, math.Ceil((high+1)/10)*10)}
}

func (m *markup) trend(points report.Trend) {
	p, first, last := newPlot(points), points[0], points[len(points)-1]
	m.add(`<svg viewBox="0 0 960 205" role="img" aria-label="Line coverage went from %.1f%% to %.1f%%">`, first.Lines, last.Lines)
	for _, percent := range []float64{p.low, (p.low + p.high) / 2, p.high} {
		m.add(`<path class="grid" d="M50 %.1fH830"/><text x="42" y="%.1f" text-anchor="end">%.0f%%</text>`, p.y(percent), p.y(percent)+4, percent)
	}
	m.add(`<text class="when" x="50" y="198">%s</text><text class="when" x="830" y="198" text-anchor="end">%s</text>`, first.Run, last.Run)
	m.series(p, points, "lines", func(point report.CoveragePoint) *float64 { return &point.Lines })
	m.series(p, points, "branches", func(point report.CoveragePoint) *float64 { return point.Branches })
	m.add(`</svg><details><summary>The figures</summary>`)
	m.table(points.Table())
	m.add("</details>")
}

func (m *markup) series(p plot, points report.Trend, name string, value func(report.CoveragePoint) *float64) {
	var line strings.Builder
	m.add(`<g class="%s">`, name)
	for i, point := range points {
		if percent := value(point); percent != nil {
			fmt.Fprintf(&line, "%.1f,%.1f ", p.x(i), p.y(*percent))
			m.add(`<circle cx="%.1f" cy="%.1f" r="3"><title>%s: %.2f%% of %s</title></circle>`, p.x(i), p.y(*percent), point.Run, *percent, name)
		}
	}
	m.add(`<polyline points="%s"/>`, line.String())
	last := points[len(points)-1]
	if percent := value(last); percent != nil {
		y := p.y(*percent)
		if gap := y - p.y(last.Lines); name != "lines" && math.Abs(gap) < 14 {
			y = p.y(last.Lines) + math.Copysign(14, gap) // clear of the other label
		}
		m.add(`<text x="840" y="%.1f">%s %.1f%%</text>`, y+4, name, *percent)
	}
	m.add("</g>")
}
