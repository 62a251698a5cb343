package stack

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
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

func (r *Repository) workflows() []string {
	var found []string
	for _, prefix := range []string{
		".github/workflows/", ".github/actions/", ".gitea/workflows/", ".forgejo/workflows/", ".gitlab-ci", ".gitlab/ci/", ".circleci/",
		".buildkite/", ".travis", "azure-pipelines", "bitbucket-pipelines", ".drone", ".woodpecker",
	} {
		for _, file := range r.Starting(prefix) {
			if extension := path.Ext(file); extension == ".yml" || extension == ".yaml" {
				found = append(found, file)
			}
		}
	}
	return found
}

func (r *Repository) readYAML(file string) (map[string]any, bool) {
	text, ok := r.Read(file)
	var data map[string]any
	if ok && yaml.Unmarshal([]byte(text), &data) != nil {
		r.notice(file, "it is not valid YAML, so what it runs is unknown; check its syntax")
		return nil, false
	}
	return data, ok
}

func (r *Repository) readWorkflows() {
	for _, file := range r.workflows() {
		if data, ok := r.readYAML(file); ok {
			r.readSteps(data, command{workflow: file, dir: "."})
		}
	}
}

// readSteps relies on what CI systems share: commands are under a few well-known keys.
func (r *Repository) readSteps(data any, in command) {
	if list, ok := data.([]any); ok {
		for _, item := range list {
			r.readSteps(item, in)
		}
	}
	fields, _ := data.(map[string]any)
	for _, dir := range []any{dig(fields, "defaults", "run", "working-directory"), fields["working-directory"], fields["workingDirectory"]} {
		if dir, ok := dir.(string); ok && !strings.Contains(dir, "$") {
			in.dir = path.Clean(dir)
		}
	}
	in.tolerated = in.tolerated || fields["continue-on-error"] == true || fields["allow_failure"] == true || fields["continueOnError"] == true
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains([]string{"run", "script", "command", "commands", "bash", "uses", "test-script", "args"}, key) {
			newShell(r).run(script(fields[key]), in)
		}
		r.readSteps(fields[key], in)
	}
}

func script(data any) string {
	list, isList := data.([]any)
	if !isList {
		text, _ := data.(string)
		return text
	}
	lines := make([]string, len(list))
	for i, item := range list {
		lines[i] = script(item)
	}
	return strings.Join(lines, "\n")
}

func dig(data any, keys ...string) any {
	for _, key := range keys {
		fields, _ := data.(map[string]any)
		data = fields[key]
	}
	return data
}

// Runner is what a package's runner configuration means for the commands in CI.
type Runner struct {
	AlwaysCovers bool // coverage needs no flag
	Standalone   bool // no configuration further up lists it as a project
}

// CI reports how the workflows run the package's tests.
func (p *Package) CI(runner Runner) CI {
	r := p.repository
	ci := CI{Workflows: r.workflows(), Unread: r.Starting("Jenkinsfile")}
	for _, notice := range r.Notices {
		if slices.Contains(ci.Workflows, notice.File) {
			ci.Unread = append(slices.Clip(ci.Unread), notice.File)
		}
	}
	// Beside a run of its own, a run further up is that of another package.
	apart := runner.Standalone && slices.ContainsFunc(r.commands, func(run command) bool { return run.dir == p.Dir && runsTests(run.words) })
	uploads := false
	for _, run := range r.commands {
		line := strings.Join(run.words, " ")
		uploads = uploads || strings.Contains(line, "codecov")
		if runsLint(run.words) {
			ci.Lints = run.workflow
		}
		if !Within(p.Dir, run.dir) || apart && run.dir != p.Dir || !runsTests(run.words) {
			continue
		}
		ci.Tests = cmp.Or(ci.Tests, run.workflow)
		if covers(run.words, runner.AlwaysCovers) && (ci.Coverage == "" || ci.Tolerated) {
			ci.Coverage, ci.Tolerated = run.workflow, run.tolerated
			ci.Threshold = strings.Contains(line, "--coverage.thresholds") || strings.Contains(line, "--coverageThreshold") || strings.Contains(line, "--check-coverage")
		}
	}
	if uploads && ci.Coverage != "" {
		ci.Codecov = r.codecovGate()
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

func (r *Repository) codecovGate() string {
	for _, file := range []string{"codecov.yml", ".codecov.yml", "codecov.yaml", ".codecov.yaml", ".github/codecov.yml"} {
		data, _ := r.readYAML(file)
		statuses, _ := dig(data, "coverage", "status", "project").(map[string]any)
		for _, status := range statuses {
			if dig(status, "target") != nil && dig(status, "informational") != true {
				return file
			}
		}
	}
	return ""
}
