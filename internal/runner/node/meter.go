package node

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/internal/workspace/script"
)

// meter is c8 or nyc, where a script starts its runner through one.
type meter struct {
	name     string
	at       int // in the tool's program
	config   string
	settings map[string]any // its flags over its config
	unread   bool           // it has settings that only it can work out
}

func meterOf(tool *runner.Tool) (m meter, found bool) {
	m.at = slices.IndexFunc(tool.Program, func(word string) bool { return script.ProgramName(word) == "c8" || script.ProgramName(word) == "nyc" })
	if m.at < 0 {
		return m, false
	}
	m.name, m.config = script.ProgramName(tool.Program[m.at]), path.Join(tool.Dir, "package.json")
	flags := runner.Grammar{Switches: []string{"--check-coverage", "--per-file", "--100", "--all"}, Aliases: map[string]string{"-o": "--reports-dir", "-c": "--config", "--nycrc-path": "--config"}}.Parse(tool.Program[m.at+1:])
	m.settings = map[string]any{}
	own, _ := tool.Tree.ManifestIn(tool.Dir).Fields[m.name].(map[string]any)
	maps.Copy(m.settings, own)
	rc := "." + m.name + "rc"
	if file := tool.Tree.Upward(tool.Dir, rc, rc+".json", ".nycrc", ".nycrc.json", ".nycrc.yml", ".nycrc.yaml"); file != "" {
		var read map[string]any
		if m.config = file; strings.HasPrefix(path.Ext(file), ".y") {
			m.unread = yaml.Unmarshal([]byte(tool.Tree.Text(file)), &read) != nil
		} else {
			read = tool.Tree.JSON(file)
		}
		maps.Copy(m.settings, read)
	}
	m.unread = m.unread || flags.Has("--config") || len(tool.Tree.In(tool.Dir, m.name+".config.*", "."+m.name+".config.*")) > 0 ||
		slices.ContainsFunc(workspace.Strings(m.settings["extends"]), func(base string) bool { return !strings.HasPrefix(base, "@istanbuljs/") })
	for key, value := range m.settings {
		if whole, is := value.(int); is {
			m.settings[key] = float64(whole)
		}
	}
	for _, key := range []string{"check-coverage", "per-file", "100", "lines", "statements", "branches", "functions", "reports-dir", "report-dir"} {
		value := flags.Value("--" + key)
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			m.settings[key] = number
		} else if flags.Has("--"+key) && (value == "" || value == "true") {
			m.settings[key] = true
		} else if value != "" {
			m.settings[key] = value
		}
	}
	return m, true
}

// FindMeter notes the coverage tool of a runner that has none of its own.
func FindMeter(tool *runner.Tool) {
	if m, found := meterOf(tool); found {
		tool.CoverageTool = m.name
	} else {
		tool.NoCoverage = "start it through c8 in the test script"
	}
}

// Metered returns the job's program, with its coverage tool set to report and not to judge.
// Thresholds that cannot be read are left to the tool, which then judges each tier by itself.
func Metered(call *runner.Invocation, job *runner.Job, trial runner.Trial) []string {
	m, found := meterOf(job.Tool)
	if !found {
		return job.Program
	}
	program, ours := slices.Clone(job.Program), []string{}
	if !m.unread || !trial.Coverage || job.Selection(trial).Narrowed {
		program = slices.DeleteFunc(program, func(word string) bool {
			return strings.TrimSuffix(word, "=true") == "--check-coverage" || word == "--100"
		})
		ours = append(ours, "--check-coverage=false")
	}
	if trial.Coverage {
		folder, _ := cmp.Or(m.settings["reports-dir"], m.settings["report-dir"]).(string)
		ours, call.Coverage = append(ours, "--reporter=json"), job.Tree.Abs(path.Join(job.Dir, cmp.Or(folder, "coverage"), "coverage-final.json"))
	}
	return slices.Insert(program, m.at+1, ours...)
}

// MeterThresholds returns those that the coverage tool would have checked.
func MeterThresholds(job *runner.Job, reading *runner.Reading) []coverage.Threshold {
	m, found := meterOf(job.Tool)
	switch {
	case !found || m.unread || reading.Invocation.Coverage == "":
		return nil
	case m.settings["100"] == true:
		maps.Copy(m.settings, map[string]any{"lines": 100.0, "statements": 100.0, "branches": 100.0, "functions": 100.0})
	case m.settings["check-coverage"] != true && m.settings["checkCoverage"] != true:
		return nil
	case m.settings["lines"] == nil:
		m.settings["lines"] = 90.0 // the default of both
	}
	return Thresholds(coverage.Threshold{Config: m.config, Include: ".", PerFile: m.settings["per-file"] == true || m.settings["perFile"] == true}, m.settings)
}

// Unmetered returns the tool without its coverage tool, which would clear the project's coverage folder for a mere listing.
func Unmetered(tool *runner.Tool) *runner.Tool {
	m, found := meterOf(tool)
	if !found {
		return tool
	}
	bare := *tool
	rest := tool.Program[m.at+1:]
	next := slices.IndexFunc(rest, script.IsLauncher) // it may set variables
	if next < 0 {
		next = len(rest) - 1
	}
	bare.Program = slices.Concat(tool.Program[:m.at], rest[next:])
	return &bare
}
