package sarif

import (
	"cmp"
	"maps"
	"strings"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/testvet/testvet/internal/base/finding"
)

const maxDescription = 1024

func newRun(options Options, report finding.Report) *gosarif.Run {
	driver := &gosarif.ToolComponent{Name: "testvet", Rules: []*gosarif.ReportingDescriptor{}}
	if options.Version != "" {
		driver.Version = &options.Version
	}
	indexes := map[string]uint{}
	indexOf := func(rule finding.Rule) uint {
		if _, listed := indexes[rule.ID]; !listed {
			indexes[rule.ID] = uint(len(driver.Rules))
			driver.Rules = append(driver.Rules, newRule(rule))
		}
		return indexes[rule.ID]
	}
	for _, rule := range report.Rules {
		indexOf(rule)
	}
	files := &sources{read: options.Source}
	results := make([]*gosarif.Result, len(report.Findings))
	for i, found := range report.Findings {
		results[i] = newResult(found, indexOf(finding.Rule{ID: found.Rule, Level: found.Level}), files)
	}
	run := &gosarif.Run{
		Tool:        gosarif.Tool{Driver: driver},
		Invocations: []*gosarif.Invocation{newInvocation(report)},
		ColumnKind:  "utf16CodeUnits",
		Results:     results,
	}
	run.Properties = gosarif.Properties{}
	if report.Files > 0 {
		run.Properties["files"], run.Properties["tests"] = report.Files, report.Tests
	}
	maps.Copy(run.Properties, report.Properties)
	return run
}

func newRule(rule finding.Rule) *gosarif.ReportingDescriptor {
	summary := cmp.Or(rule.Summary, rule.ID)
	page := cmp.Or(strings.TrimSpace(rule.Page), summary)
	family, _, _ := strings.Cut(rule.ID, "/")
	severity := level(rule.Level)
	if severity == "note" {
		severity = "recommendation"
	}
	properties := gosarif.Properties{"tags": []string{family}, "problem.severity": severity}
	if rule.Confidence != "" {
		properties["precision"] = rule.Confidence
	}
	return &gosarif.ReportingDescriptor{
		ID:                   rule.ID,
		ShortDescription:     gosarif.NewMultiformatMessageString(shorten(summary, maxDescription)),
		FullDescription:      gosarif.NewMultiformatMessageString(shorten(cmp.Or(firstParagraph(page), summary), maxDescription)),
		Help:                 gosarif.NewMultiformatMessageString(page).WithMarkdown(page),
		DefaultConfiguration: &gosarif.ReportingConfiguration{Level: level(rule.Level)},
		Properties:           properties,
	}
}

func newInvocation(report finding.Report) *gosarif.Invocation {
	invocation := &gosarif.Invocation{ExecutionSuccessful: new(!report.Incomplete)}
	for _, notice := range report.Notices {
		notification := &gosarif.Notification{Level: "warning", Message: gosarif.NewTextMessage(inert(notice.Message))}
		if report.Incomplete {
			notification.Level = "error"
		}
		if notice.File != "" {
			place := &gosarif.PhysicalLocation{ArtifactLocation: artifact(notice.File)}
			notification.Locations = []*gosarif.Location{{PhysicalLocation: place}}
		}
		invocation.ToolExecutionNotifications = append(invocation.ToolExecutionNotifications, notification)
	}
	return invocation
}

func level(of finding.Level) string { return max(of, finding.Note).String() }

// firstParagraph returns a Markdown page's first prose, on one line.
func firstParagraph(page string) string {
	var lines []string
	for line := range strings.Lines(page) {
		line = strings.TrimSpace(line)
		switch {
		case line != "" && line[0] != '#' && !strings.HasPrefix(line, "```"):
			lines = append(lines, line)
		case len(lines) > 0 || strings.HasPrefix(line, "```"):
			return strings.Join(lines, " ")
		}
	}
	return strings.Join(lines, " ")
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}
