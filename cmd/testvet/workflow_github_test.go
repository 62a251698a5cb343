package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
)

const githubHeading = "### The gate on GitHub"

func TestGitHubWorkflowPassesActionlint(t *testing.T) {
	command := exec.Command(testenv.Program(t, "actionlint"))
	workflow := strings.ReplaceAll(workflowAfter(t, githubHeading, &object{}), "OWNER/testvet@main", "./")
	command.Dir = testenv.Project(t, "-- .git/HEAD --\n-- .github/workflows/tests.yml --\n"+workflow+"-- action.yml --\n"+readText(t, "../../action.yml"))
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("actionlint: %v\n%s", err, output)
	}
}

func TestGitHubWorkflow(t *testing.T) {
	var workflow struct {
		Jobs map[string]struct {
			If, Needs string
			Strategy  struct{ Matrix struct{ Index []string } }
			Steps     []object
		}
	}
	workflowAfter(t, githubHeading, &workflow)
	playThrough(t, func(p *pipeline) {
		for done := map[string]bool{"": true}; len(done) <= len(workflow.Jobs); {
			for name, job := range workflow.Jobs {
				if done[name] || !done[job.Needs] {
					continue
				}
				done[name] = true
				for _, index := range append(job.Strategy.Matrix.Index, "")[:max(len(job.Strategy.Matrix.Index), 1)] {
					context := contexts{"matrix.index": index, "github.run_id": fmt.Sprint(p.attempts), "github.run_attempt": "1", "github.event_name": "push"}
					if p.base != "" {
						context["github.base_ref"], context["github.event_name"] = "main", "pull_request"
					}
					if context.allows(job.If, !p.red[job.Needs]) && !p.githubSteps(p.TempDir(), job.Steps, context) {
						p.red[name] = true
					}
				}
			}
		}
	})
}

// contexts evaluates as much of GitHub's expressions as the workflow and the action use. "" is false.
type contexts map[string]string

var (
	placeholder = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)
	formatCall  = regexp.MustCompile(`^format\('(.*)', (.*)\)$`)
)

func (c contexts) value(expression string) string {
	truth := map[bool]string{true: "true"}
	if left, right, found := strings.Cut(expression, " && "); found {
		return map[bool]string{true: c.value(right)}[c.value(left) != ""]
	} else if left, right, found := strings.Cut(expression, " == "); found {
		return truth[c.value(left) == c.value(right)]
	} else if left, right, found := strings.Cut(expression, " != "); found {
		return truth[c.value(left) != c.value(right)]
	} else if call := formatCall.FindStringSubmatch(expression); call != nil {
		return strings.ReplaceAll(call[1], "{0}", c.value(call[2]))
	} else if strings.HasPrefix(expression, "'") {
		return strings.Trim(expression, "'")
	}
	return c[expression]
}

func (c contexts) fill(value any) string {
	if value == nil {
		return ""
	}
	return placeholder.ReplaceAllStringFunc(fmt.Sprint(value), func(text string) string { return c.value(strings.Trim(text, "${ }")) })
}

func (c contexts) allows(condition string, isGreen bool) bool {
	return condition == "${{ always() }}" || condition == "${{ !cancelled() }}" || isGreen && (condition == "" || c.value(condition) != "")
}

func (p *pipeline) githubSteps(folder string, steps []object, context contexts) bool {
	isGreen := true
	for _, step := range steps {
		if condition, _ := step["if"].(string); context.allows(condition, isGreen) {
			isGreen = p.githubStep(folder, step, context) && isGreen
		}
	}
	return isGreen
}

func (p *pipeline) githubStep(folder string, step object, context contexts) bool {
	with := map[string]string{}
	given, _ := step["with"].(object)
	for name, value := range given {
		with[name] = context.fill(value)
	}
	switch uses, _, _ := strings.Cut(context.fill(step["uses"]), "@"); uses {
	case "":
		return p.githubScript(folder, step, context)
	case "OWNER/testvet":
		inner, parsed := maps.Clone(context), readAction(p.T)
		for name, input := range parsed.Inputs {
			inner["inputs."+name] = input.Default
		}
		with["binary"] = "testvet"
		for name, value := range with {
			inner["inputs."+name] = value
		}
		return p.githubSteps(folder, parsed.Runs.Steps, inner)
	case "actions/checkout":
		p.checkOut(folder)
	case "actions/cache/save":
		p.caches = append(p.caches, [2]string{with["key"], p.pack(folder, with["path"])})
	case "actions/cache/restore":
		for _, saved := range slices.Backward(p.caches) {
			if strings.HasPrefix(saved[0], with["restore-keys"]) {
				p.unpack(saved[1], folder)
				break
			}
		}
	case "actions/upload-artifact":
		p.artifacts[with["name"]] = p.pack(folder, with["path"])
		if inside := filepath.Join(p.artifacts[with["name"]], with["path"]); path.Ext(with["path"]) == "" { // a folder gives its content
			p.artifacts[with["name"]] = inside
		}
	case "actions/download-artifact":
		for name, packed := range p.artifacts {
			if fits, _ := path.Match(with["name"]+with["pattern"], name); fits {
				p.unpack(packed, filepath.Join(folder, with["path"]))
			}
		}
	default:
		p.Fatalf("nothing stands in for %s", uses)
	}
	return true
}

func (p *pipeline) githubScript(folder string, step object, context contexts) bool {
	temp := p.TempDir()
	env := []string{"RUNNER_TEMP=" + temp, "GITHUB_OUTPUT=" + temp + "/outputs", "GITHUB_STEP_SUMMARY=" + temp + "/summary"}
	variables, _ := step["env"].(object)
	for name, value := range variables {
		env = append(env, name+"="+context.fill(value))
	}
	passed := p.shell(folder, context.fill(step["run"]), env...)
	outputs, _ := os.ReadFile(temp + "/outputs")
	for line := range strings.Lines(string(outputs)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		context[fmt.Sprint("steps.", step["id"], ".outputs.", name)] = value
	}
	summary, _ := os.ReadFile(temp + "/summary")
	p.summary += string(summary)
	return passed
}
