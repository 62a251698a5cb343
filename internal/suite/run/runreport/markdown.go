package runreport

import (
	"fmt"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/suite/run"
)

type page struct{ strings.Builder }

func (p *page) heading(title string) { fmt.Fprintf(p, "\n## %s\n\n", title) }

// list writes the lines that are not empty, or else the fallback.
func (p *page) list(fallback string, lines ...string) {
	for _, line := range lines {
		if line != "" {
			fmt.Fprintf(p, "- %s\n", escape.Markdown(line))
			fallback = ""
		}
	}
	if fallback != "" {
		fmt.Fprintln(p, fallback)
	}
}

func (p *page) row(cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(p, "| %s ", escape.Markdown(cell))
	}
	fmt.Fprintln(p, "|")
}

func (p *page) header(cells ...string) {
	p.row(cells...)
	fmt.Fprintln(p, strings.Repeat("|---", len(cells))+"|")
}

// code writes a block whose fence is longer than any in the text.
func (p *page) code(text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	fmt.Fprintf(p, "\n%stext\n", fence)
	for line := range strings.Lines(text) {
		fmt.Fprintln(p, escape.Terminal(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	fmt.Fprintln(p, fence)
}

// markdown returns the report. The index quotes its first line.
func markdown(result *run.Result) string {
	sections := []struct {
		title string
		write func(*page, *run.Result)
	}{
		{"Summary", (*page).summary}, {"Tiers", (*page).tiers}, {"Coverage and gaps", (*page).coverage}, {"Failures by cause", (*page).failures},
		{"Fixes made and suggested", (*page).fixes}, {"Cycles", (*page).cycles}, {"Next steps", (*page).nextSteps},
	}
	var p page
	fmt.Fprintf(&p, "# %s, %s\n\n", result.Started.Format("2006-01-02 15:04"), escape.Markdown(headline(result)))
	for i, section := range sections {
		fmt.Fprintf(&p, "%d. [%s](#%s)\n", i+1, section.title, strings.ReplaceAll(strings.ToLower(section.title), " ", "-"))
	}
	for _, section := range sections {
		p.heading(section.title)
		section.write(&p, result)
	}
	return p.String()
}

func (p *page) summary(result *run.Result) {
	lines := []string{headline(result), fmt.Sprintf("Started %s, took %s", result.Started.Format(time.RFC3339), duration(result.DurationMS))}
	if result.Commit != "" {
		lines = append(lines, "Commit "+result.Commit+map[bool]string{true: ", with uncommitted changes"}[result.Dirty])
	}
	if linted := lintSummary(result); linted != "" {
		lines = append(lines, "Lint: "+strings.ReplaceAll(linted, "`", ""))
	}
	lines = append(lines, result.Stopped)
	for _, notice := range result.Notices {
		lines = append(lines, notice.File+": "+notice.Message)
	}
	p.list("", lines...)
}

func (p *page) tiers(result *run.Result) {
	p.header("Tier", "Status", "Tests", "Lines covered", "Time")
	for _, tier := range result.Tiers {
		p.row(string(tier.Tier), string(tier.Status), tierDetail(tier), tierCoverage(tier), duration(tier.DurationMS))
	}
	if result.Plan == nil {
		return
	}
	var plan strings.Builder
	_ = Plan(&plan, result.Plan, nil) // a Builder does not fail
	p.code(plan.String())
}

func (p *page) coverage(result *run.Result) {
	mutants := mutationLines(result)
	mutants[0] = "Mutation: " + mutants[0]
	p.list("", "Coverage: "+coverageSummary(result.Coverage))
	p.list("", coverageGaps(result.Coverage, 50)...)
	p.list("", mutants...)
}

func (p *page) failures(result *run.Result) {
	for i, cause := range result.Causes {
		first := cause.Failures[0]
		verdict := first.Classification
		fmt.Fprintf(p, "### %d. %s\n\n", i+1, escape.Markdown(cause.Message))
		p.list("", string(verdict.Type)+": "+verdictLine(verdict), fmt.Sprintf("Tier: %s; component: %s", cause.Tier, verdict.Component), cause.Known,
			strings.TrimSpace(fmt.Sprintf("Failed at %s:%d %s", verdict.FailedAt.File, verdict.FailedAt.Line, verdict.FailedAt.Code)),
			fmt.Sprintf("Fix, in the %s: %s", verdict.SuggestedFix.Change, verdict.SuggestedFix.Action))
		for _, test := range cause.Failures {
			p.list("", fmt.Sprintf("Test: %s (%s:%d)", test.Label(), test.File, test.Line))
			for _, found := range test.Findings {
				p.list("", fmt.Sprintf("Line %d, %s: %s", found.Line, found.Rule, found.Message))
			}
			for _, attachment := range test.Attachments {
				p.list("", "Attached "+attachment.Name+": "+attachment.File)
			}
		}
		p.code(first.Message)
		if first.Reproduce != "" {
			p.code(first.Reproduce)
		}
		fmt.Fprintln(p)
	}
	var retried []string
	for _, test := range result.Tests {
		if test.PassedOnRetry() {
			retried = append(retried, test.Retried().Message)
		}
	}
	p.list(map[bool]string{true: "None."}[len(result.Causes) == 0], retried...)
}

func (p *page) fixes(result *run.Result) {
	var lines []string
	for _, fix := range result.Fixes {
		lines = append(lines, "Made: "+fixLine(fix))
	}
	for _, suggestion := range result.Suggestions {
		lines = append(lines, "Suggested: "+suggestion)
	}
	p.list("None.", lines...)
}

func (p *page) cycles(result *run.Result) {
	if len(result.Cycles) == 0 {
		p.list("None: existing reports were read.")
		return
	}
	p.header("Cycle", "After", "Ran", "Failed")
	for _, cycle := range result.Cycles {
		p.row(fmt.Sprint(cycle.Number), cycle.After, fmt.Sprint(cycle.Ran), fmt.Sprint(cycle.Failed))
	}
}

func (p *page) nextSteps(result *run.Result) {
	steps := nextSteps(result)
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(step, "`", "")
	}
	p.list("None.", steps...)
}
