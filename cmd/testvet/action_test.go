package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/base/testenv"
)

type object = map[string]any

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []object }
}

func readAction(t *testing.T) action {
	t.Helper()
	text, err := os.ReadFile("../../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	var parsed action
	if err := yaml.Unmarshal(text, &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

// actionlint checks the metadata of an action that a workflow uses, but not the action's steps,
// so the workflow both uses the action and holds a copy of its steps.
func TestActionPassesActionlint(t *testing.T) {
	actionlint := testenv.Program(t, "actionlint")
	parsed := readAction(t)
	declared, given := object{}, object{}
	for name, input := range parsed.Inputs {
		declared[name] = object{"type": "string", "default": input.Default}
		given[name] = input.Default
	}
	workflow, err := yaml.Marshal(object{
		"on": object{"workflow_call": object{"inputs": declared}},
		"jobs": object{
			"steps": object{"runs-on": "ubuntu-latest", "steps": parsed.Runs.Steps},
			"use":   object{"runs-on": "ubuntu-latest", "steps": []object{{"uses": "./", "with": given}}},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	repository := t.TempDir()
	metadata, readErr := os.ReadFile("../../action.yml")
	if err := errors.Join(readErr,
		os.MkdirAll(filepath.Join(repository, ".git"), 0o755),
		os.MkdirAll(filepath.Join(repository, ".github", "workflows"), 0o755),
		os.WriteFile(filepath.Join(repository, ".github", "workflows", "ci.yml"), workflow, 0o644),
		os.WriteFile(filepath.Join(repository, "action.yml"), metadata, 0o644),
	); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(actionlint)
	command.Dir = repository
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("actionlint: %v\n%s", err, output)
	}
}

func TestActionLintStep(t *testing.T) {
	bash := testenv.Program(t, "bash")
	parsed := readAction(t)
	for _, test := range []struct {
		name          string
		inputs        map[string]string
		prints, omits string
		status        string // the step's output; empty if the step must fail
	}{
		{name: "findings wait for the upload", prints: "kettle.test.ts:7", status: "1"},
		{name: "annotations replace the upload", inputs: map[string]string{"upload": "false"}, prints: "::warning file=kettle.test.ts", status: "1"},
		{name: "fail-on", inputs: map[string]string{"fail-on": "error"}, prints: "flaky/fixed-wait", status: "0"},
		{name: "paths", inputs: map[string]string{"paths": "kettle.test.ts\n\n"}, prints: "kettle.test.ts", omits: "kettle_test.go", status: "1"},
		{name: "args", inputs: map[string]string{"args": "--enable-only\ndesign/no-assertion"}, omits: "fixed-wait", status: "0"},
		{name: "a path stays text", inputs: map[string]string{"paths": "no such $(folder)"}, prints: "no such $(folder)"},
	} {
		t.Run(test.name, func(t *testing.T) {
			project, temp := t.TempDir(), t.TempDir()
			if err := os.CopyFS(project, os.DirFS("../../testdata/hosts/sample")); err != nil {
				t.Fatal(err)
			}
			parsed.Inputs["binary"] = struct{ Default string }{"testvet"}
			script, env := parsed.step(t, "lint", test.inputs)
			command := exec.Command(bash, "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
			command.Dir = project
			command.Env = append(append(os.Environ(), env...), "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+temp+"/outputs", "TESTVET_CACHE="+temp)
			printed, err := command.CombinedOutput()
			if (err != nil) != (test.status == "") || !strings.Contains(string(printed), test.prints) ||
				test.omits != "" && strings.Contains(string(printed), test.omits) {
				t.Fatalf("the step ended with %v and printed:\n%s", err, printed)
			}
			if test.status == "" {
				return
			}
			outputs, _ := os.ReadFile(temp + "/outputs")
			path, status, _ := strings.Cut(strings.TrimPrefix(string(outputs), "sarif-file="), "\nstatus=")
			if log, _ := os.ReadFile(path); status != test.status+"\n" || !strings.Contains(string(log), "2.1.0") {
				t.Errorf("want status %s and a SARIF log, got:\n%s", test.status, outputs)
			}
		})
	}
}

// step returns a step's script, and its environment with the inputs filled in.
func (a action) step(t *testing.T, id string, inputs map[string]string) (script string, env []string) {
	t.Helper()
	for _, step := range a.Runs.Steps {
		if step["id"] != id {
			continue
		}
		for variable, expression := range step["env"].(object) {
			name := strings.TrimPrefix(strings.Trim(expression.(string), "${ }"), "inputs.")
			value, given := inputs[name]
			if !given {
				value = a.Inputs[name].Default
			}
			env = append(env, variable+"="+value)
		}
		return step["run"].(string), env
	}
	t.Fatalf("action.yml has no step %q", id)
	return "", nil
}
