// Package gotest runs `go test`.
package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
)

// Adapter is that of one module; the zero value finds them.
type Adapter struct {
	flags []string // GOFLAGS
	tags  []string // the user's, from GOFLAGS or the arguments
	race  bool     // the user asked for the race detector
	noCgo bool
}

func (Adapter) Name() runner.Name { return "go" }

func (a Adapter) Traits(string) runner.Traits {
	return runner.Traits{
		Isolation: runner.PerPackage, Shuffles: true, ExactNames: true, KeepsOrder: true, Races: !a.noCgo || runtime.GOOS == "darwin",
		Filters: []string{"-run", "-skip", "-list", "--run", "--skip", "-test.run", "-test.skip"},
	}
}

func (a Adapter) Detect(ctx context.Context, plan *runner.Planner) (tools []*runner.Tool) {
	manifests := plan.Tree.Named("go.mod")
	if len(manifests) == 0 {
		return nil
	}
	// `go env -w` sets these too.
	env := struct {
		Flags   string `json:"GOFLAGS"`
		Cgo     string `json:"CGO_ENABLED"`
		Version string `json:"GOVERSION"`
	}{Flags: os.Getenv("GOFLAGS")}
	if printed, err := (runner.Command{Args: []string{"go", "env", "-json", "GOFLAGS", "CGO_ENABLED", "GOVERSION"}}).Run(ctx, plan.Tree, runner.ListLimit); err == nil {
		_ = json.Unmarshal([]byte(printed), &env) // then the environment alone decides
	}
	a.flags = strings.Fields(env.Flags)
	inherited, _ := takeTags(a.flags)
	given, arguments := takeTags(plan.Args)
	a.tags, a.noCgo = slices.Concat(inherited, given), env.Cgo == "0"
	a.race = slices.Contains(slices.Concat(strings.Fields(env.Flags), arguments), "-race")
	for _, manifest := range manifests {
		tool := plan.NewTool(a, path.Dir(manifest), manifest, "go")
		tool.PackageManager, tool.CoverageTool, tool.Missing = "go modules", "go cover", runner.MissingProgram("go")
		tool.Program, tool.Args, tool.Version = []string{"go", "test"}, arguments, strings.TrimPrefix(env.Version, "go")
		tools = append(tools, tool)
	}
	return tools
}

// takeTags takes -tags out of arguments: a later one would replace the tier's, where they should add up.
func takeTags(arguments []string) (tags, rest []string) {
	for at := 0; at < len(arguments); at++ {
		name, value, joined := strings.Cut(arguments[at], "=")
		switch {
		case name == "-args":
			return tags, append(rest, arguments[at:]...)
		case name != "-tags" && name != "--tags":
			rest = append(rest, arguments[at])
			continue
		case !joined && at+1 < len(arguments):
			at++
			value = arguments[at]
		}
		tags = append(tags, strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	return tags, rest
}

func (a Adapter) buildContext(tags []string, race bool) build.Context {
	context := build.Default
	context.BuildTags, context.CgoEnabled = slices.Concat(tags, a.tags), !a.noCgo
	if race || a.race {
		context.BuildTags = append(context.BuildTags, "race")
	}
	return context
}

// buildTime is what a process gets beyond the limit, so that go's own alarm rings first: only that names the test.
const buildTime = 2 * time.Minute

func (a Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	if call, built := a.runBuilt(job, trial, out); built {
		return call
	}
	call := runner.Invocation{Args: slices.Clone(job.Program), Slack: buildTime}
	call.AddIf(out != "", "-json")
	call.AddIf(out != "" && (job.AtLeast("1.21") || !job.AtLeast("1")), "-fullpath") // an unknown version is a new one
	call.Add("-count=1")
	call.AddIf(out != "" && trial.Limit > 0, fmt.Sprint("-timeout=", trial.Limit))
	if tags := strings.Trim(strings.Join(append([]string{job.Tags()}, a.tags...), ","), ","); tags != "" {
		call.Add("-tags=" + tags)
	}
	call.AddIf(trial.Race, "-race")
	call.AddIf(trial.Seed != 0, fmt.Sprint("-shuffle=", trial.Seed))
	call.AddIf(trial.Workers > 0, fmt.Sprint("-p=", trial.Workers), fmt.Sprint("-parallel=", trial.Workers))
	if out != "" {
		call.Stdout = filepath.Join(out, "report.jsonl")
		call.Reports, call.Journal = []string{call.Stdout}, &runner.Journal{File: call.Stdout, Tally: tally}
	}
	if trial.Coverage {
		call.Coverage = filepath.Join(out, "coverage.out")
		call.Add("-coverprofile=" + call.Coverage)
	}
	call.Add(selection(job, job.Selection(trial))...)
	return call
}

func (a Adapter) Read(job *runner.Job, reading *runner.Reading) {
	if reading.Trial.Watch && reading.Invocation.Dir != "" {
		reading.Contained = onlyRead(filepath.Join(reading.Out, accessLog), job.Tree.Abs(reading.Invocation.Dir), reading.Report.Started)
	}
	reading.Excuse = func(m runner.Member) string {
		if (reading.Trial.Race || condition.Has(reading.Trial.Conditions, condition.Race)) && !builds(a.buildContext(strings.Split(m.Group, ","), true), m.File, job.Tree.Text(m.File)) {
			return "it is not built with the race detector"
		}
		return ""
	}
}

func tally(line []byte) (done, failed int) {
	has := func(text string) bool { return bytes.Contains(line, []byte(text)) }
	switch {
	case !has(`"Test":"`):
		return 0, 0
	case has(`"Action":"fail"`):
		return 1, 1
	case has(`"Action":"pass"`), has(`"Action":"skip"`):
		return 1, 0
	}
	return 0, 0
}
