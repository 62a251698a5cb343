package runreport

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/run"
	"github.com/testvet/testvet/internal/suite/run/health"
)

// Plan writes what a run will do, for a person.
func Plan(w io.Writer, plan *run.Plan, notices []finding.Notice) error {
	return report.WriteText(w, report.Document{Body: append(planBlocks(plan), choices(plan.Changed), report.Notices(notices))})
}

func planBlocks(plan *run.Plan) []report.Block {
	var stacks, checks []report.Block
	for _, stack := range plan.Stacks {
		stacks = append(stacks, report.Line{report.Plain(stackLine(stack))})
	}
	for _, check := range plan.Health {
		line := check.Name + inFolder(check.Dir) + ": " + check.Detail
		if check.Fix != nil && !check.Fix.NeedsYes {
			line += "; --fix will " + check.Fix.Title
		}
		tone := map[health.Status]report.Tone{health.OK: report.Good, health.Problem: report.Doubt, health.Unknown: report.Muted}[check.Status]
		checks = append(checks, report.Line{report.Plain(fmt.Sprintf("%-7s ", check.Status)).In(tone), report.Prose(line)})
	}
	var steps report.Fields
	for _, step := range plan.Steps {
		steps.Add(string(step.Tier), report.Plain, stepLine(step))
		steps.Add("", report.Command, step.Command)
	}
	return []report.Block{
		report.Section{Title: "Stack", Blocks: stacks}, report.Section{Title: "Health", Blocks: checks},
		report.Section{Title: "Tiers", Blocks: []report.Block{steps}},
	}
}

func inFolder(dir string) string {
	if dir == "." {
		return ""
	}
	return " in " + dir
}

func stackLine(stack run.Stack) string {
	line := strings.TrimSpace(string(stack.Runner)+" "+stack.Version) + inFolder(stack.Dir)
	if stack.Stack != "" {
		line += " (" + strings.TrimSuffix(stack.Stack+", "+stack.PackageManager, ", ") + ")"
	}
	line += "; coverage: " + cmp.Or(stack.CoverageTool, "none")
	if stack.NoCoverage != "" {
		line += " (" + stack.NoCoverage + ")"
	}
	return line
}

func stepLine(step run.Step) string {
	var parts []string
	if len(step.Files) > 0 {
		parts = append(parts, report.Count(len(step.Files), "file"))
	}
	if step.Tests > 0 {
		parts = append(parts, report.Count(step.Tests, "test"))
	}
	if step.Note != "" {
		parts = append(parts, step.Note)
	}
	return strings.Trim(step.Runner+": "+strings.Join(parts, ", "), ": ")
}
