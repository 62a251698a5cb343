package runreport

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/run"
	"github.com/testvet/testvet/internal/suite/run/health"
)

// Plan writes what a run will do, for a person.
func Plan(w io.Writer, plan *run.Plan, notices []finding.Notice) error {
	style := terminal.StyleFor(w)
	var out strings.Builder
	section := func(title string, count int) {
		if count > 0 {
			fmt.Fprintln(&out, style.Bold(title))
		}
	}
	section("Stack", len(plan.Stacks))
	for _, stack := range plan.Stacks {
		fmt.Fprintf(&out, "  %s\n", escape.Terminal(stackLine(stack)))
	}
	section("Health", len(plan.Health))
	for _, check := range plan.Health {
		paint := map[health.Status]func(string) string{health.OK: style.Green, health.Problem: style.Yellow, health.Unknown: style.Dim}[check.Status]
		line := check.Name + inFolder(check.Dir) + ": " + check.Detail
		if check.Fix != nil && !check.Fix.NeedsYes {
			line += "; --fix will " + check.Fix.Title
		}
		fmt.Fprintf(&out, "  %s %s\n", paint(fmt.Sprintf("%-7s", check.Status)), escape.Terminal(line))
	}
	section("Tiers", len(plan.Steps))
	for _, step := range plan.Steps {
		fmt.Fprintf(&out, "  %-11s  %s\n", step.Tier, escape.Terminal(stepLine(step)))
		if step.Command != "" {
			fmt.Fprintf(&out, "    %s\n", style.Dim(escape.Terminal(step.Command)))
		}
	}
	if _, err := io.WriteString(w, out.String()); err != nil {
		return err
	}
	report.NewPrinter(w, "").Notices(notices)
	return nil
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
