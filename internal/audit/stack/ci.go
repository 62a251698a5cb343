package stack

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/workspace"
)

// command is one simple command that a CI job runs, directly or through scripts.
type command struct {
	workflow  string
	dir       string
	words     []string
	tolerated bool // the job passes when it fails
}

// CI is what the workflows do with a package's tests.
type CI struct {
	Workflows []string // all that were found
	Tests     string   // a workflow that runs the tests
	Coverage  string   // one that runs them with coverage
	Tolerated bool     // but passes when that step fails
	Threshold bool     // the command itself sets a threshold
	Codecov   string   // the file in which Codecov, to which a workflow uploads, is told to fail a drop
	Lints     string   // a workflow that runs testvet
	Unread    []string
}

func (s *Stack) workflows() []string {
	var found []string
	for _, prefix := range []string{
		".github/workflows/", ".github/actions/", ".gitea/workflows/", ".forgejo/workflows/", ".gitlab-ci", ".gitlab/ci/", ".circleci/",
		".buildkite/", ".travis", "azure-pipelines", "bitbucket-pipelines", ".drone", ".woodpecker",
	} {
		for _, file := range s.tree.Starting(prefix) {
			if extension := path.Ext(file); extension == ".yml" || extension == ".yaml" {
				found = append(found, file)
			}
		}
	}
	return found
}

func (s *Stack) readYAML(file string) (data map[string]any) {
	if text, ok := s.read(file); ok && yaml.Unmarshal([]byte(text), &data) != nil {
		s.Files.Problem(file, "it is not valid YAML, so what it runs is unknown; check its syntax")
		return nil
	}
	return data
}

// readSteps relies on what CI systems share: commands are under a few well-known keys.
func (s *Stack) readSteps(data any, in command) {
	if list, ok := data.([]any); ok {
		for _, item := range list {
			s.readSteps(item, in)
		}
	}
	fields, _ := data.(map[string]any)
	for _, dir := range []any{workspace.Dig(fields, "defaults", "run", "working-directory"), fields["working-directory"], fields["workingDirectory"]} {
		if dir, ok := dir.(string); ok && !strings.Contains(dir, "$") {
			in.dir = path.Clean(dir)
		}
	}
	in.tolerated = in.tolerated || fields["continue-on-error"] == true || fields["allow_failure"] == true || fields["continueOnError"] == true
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains([]string{"run", "script", "command", "commands", "bash", "uses", "test-script", "args"}, key) {
			step{s, map[string]bool{}}.run(strings.Join(workspace.Strings(fields[key]), "\n"), in)
		}
		s.readSteps(fields[key], in)
	}
}

// Runner is what a package's runner configuration means for the commands in CI.
type Runner struct {
	AlwaysCovers bool // coverage needs no flag
	Standalone   bool // no configuration further up lists it as a project
}

// CI reports how the workflows run a package's tests.
func (s *Stack) CI(p *workspace.Package, runner Runner) CI {
	ci, problems := CI{Workflows: s.workflows(), Unread: s.tree.Starting("Jenkinsfile")}, s.Files.Problems()
	for _, workflow := range ci.Workflows {
		if problems[workflow] != "" {
			ci.Unread = append(ci.Unread, workflow)
		}
	}
	// Beside a run of its own, a run further up is that of another package.
	apart := runner.Standalone && slices.ContainsFunc(s.commands, func(run command) bool { return run.dir == p.Folder && runsTests(run.words) })
	uploads := false
	for _, run := range s.commands {
		line := strings.Join(run.words, " ")
		uploads = uploads || strings.Contains(line, "codecov")
		if runsLint(run.words) {
			ci.Lints = run.workflow
		}
		if !workspace.Within(p.Folder, run.dir) || apart && run.dir != p.Folder || !runsTests(run.words) {
			continue
		}
		ci.Tests = cmp.Or(ci.Tests, run.workflow)
		if covers(run.words, runner.AlwaysCovers) && (ci.Coverage == "" || ci.Tolerated) {
			ci.Coverage, ci.Tolerated = run.workflow, run.tolerated
			ci.Threshold = strings.Contains(line, "--coverage.thresholds") || strings.Contains(line, "--coverageThreshold") || strings.Contains(line, "--check-coverage")
		}
	}
	if uploads && ci.Coverage != "" {
		ci.Codecov = s.codecovGate()
	}
	return ci
}

// Main returns the workflow in which tests are most at home. There must be one.
func (ci CI) Main() string {
	for _, word := range []string{"test", "ci.", "main.", "check"} {
		if at := slices.IndexFunc(ci.Workflows, func(file string) bool { return strings.Contains(strings.ToLower(path.Base(file)), word) }); at >= 0 {
			return ci.Workflows[at]
		}
	}
	return ci.Workflows[0]
}

func runsLint(words []string) bool {
	at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(path.Base(word), "testvet") })
	others := []string{"audit", "run", "flaky", "debt", "batch"}
	return at >= 0 && !slices.Contains(words[:at], "install") && (at+1 == len(words) || !slices.Contains(others, words[at+1]))
}

func runsTests(words []string) bool {
	for i, word := range words {
		switch path.Base(word) {
		case "vitest", "jest", "jest.js", "vitest.mjs":
			return true
		case "react-scripts", "craco", "vp", "tsdx", "dts", "kcd-scripts", "razzle", "backstage-cli":
			return slices.Contains(words[i:], "test")
		case "nx": // its targets need no script
			return slices.Contains(strings.FieldsFunc(strings.Join(words[i:], " "), func(r rune) bool { return strings.ContainsRune(" ,=:", r) }), "test")
		}
	}
	return false
}

func covers(words []string, always bool) bool {
	for _, word := range words {
		switch word {
		case "--coverage", "--coverage=true", "--coverage.enabled", "--coverage.enabled=true", "--collectCoverage", "--collect-coverage", "--codeCoverage", "c8", "nyc":
			always = true
		case "--no-coverage", "--coverage=false", "--coverage.enabled=false":
			always = false
		}
	}
	return always
}

func (s *Stack) codecovGate() string {
	for _, file := range []string{"codecov.yml", ".codecov.yml", "codecov.yaml", ".codecov.yaml", ".github/codecov.yml"} {
		data := s.readYAML(file)
		statuses, _ := workspace.Dig(data, "coverage", "status", "project").(map[string]any)
		for _, status := range statuses {
			if workspace.Dig(status, "target") != nil && workspace.Dig(status, "informational") != true {
				return file
			}
		}
	}
	return ""
}
