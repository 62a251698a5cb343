package adapters_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/adapters"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
)

// Each test in these projects is named after the one condition that fails it. Those named sound look like them, and never fail.
func TestRunnersImposeConditions(t *testing.T) {
	for _, c := range []struct{ name, project, script, modules, programs string }{
		{name: "go", project: "go"},
		{name: "phpunit", project: "phpunit"},
		{name: "phpunit11", project: "phpunit", programs: "phpunit11/bin"},
		{name: "pytest", project: "pytest", programs: "conda/pytest/bin"},
		{name: "jest", project: "node", script: "jest", modules: "runners"},
		{name: "vitest", project: "node", script: "vitest run --globals", modules: "runners"},
		{name: "vitest5", project: "node", script: "vitest run --globals --pool=vmThreads", modules: "newest", programs: "conda/nodejs/bin"},
		{name: "mocha", project: "node", script: "mocha --timeout 20000", modules: "runners"},
		{name: "node:test", project: "node", script: "node --test test/all.test.js"},
		{name: "playwright", project: "playwright", script: "playwright test", modules: "runners"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("CHROMIUM", testenv.Program(t, "chromium"))
			t.Setenv("PATH", filepath.Join(testenv.Tools(t), c.programs)+string(os.PathListSeparator)+os.Getenv("PATH"))
			t.Setenv("TZ", "UTC")
			t.Setenv("LC_ALL", "C.UTF-8")
			archive, err := os.ReadFile("testdata/conditions/" + c.project + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			root := testenv.Project(t, string(archive))
			if c.script != "" {
				testenv.WriteFile(t, root, "package.json", `{"scripts": {"test": "`+c.script+`"}}`)
			}
			if c.modules != "" {
				if err := os.Symlink(testenv.NodeModules(t, c.modules), filepath.Join(root, "node_modules")); err != nil {
					t.Fatal(err)
				}
			}
			jobs, _, err := adapters.Plan(t.Context(), runner.Request{Root: root})
			if err != nil || len(jobs) != 1 {
				t.Fatalf("planned %d jobs: %v", len(jobs), err)
			}
			defer runner.Finish(t.Context(), jobs, nil)
			place, _, _ := strings.Cut(strings.TrimPrefix(string(archive), "The first draw or request is at "), "\n")
			checkConditions(t, jobs[0], place)
		})
	}
}

func checkConditions(t *testing.T, job *runner.Job, place string) {
	builds := runner.NewBuilds(t.TempDir())
	for i, texts := range [][]string{
		{"clock=second 1", "repeat=twice", "random=high"},
		{
			"timezone=Pacific/Pago_Pago", "locale=de_DE", "clock=date 2080-02-29T12:00:00Z", "random=low", "random=map 1", "order=reverse",
			"timing=timer 600ms", "timing=file 600ms", "timing=net 600ms", "timing=work 600ms", "timing=sleep 600ms", "schedule=unlock 600ms", "schedule=go 600ms",
		},
	} {
		traceFile := filepath.Join(t.TempDir(), "trace")
		one := runner.Trial{Builds: builds, Limit: 5 * time.Minute, Conditions: []condition.Condition{condition.Of(condition.Observe, traceFile)}}
		imposed := map[string]bool{}
		for _, text := range texts {
			if c, err := condition.Parse(text); err != nil {
				t.Fatal(err)
			} else if imposed[string(c.How)] = job.Lacks(c.How) == ""; imposed[string(c.How)] {
				one.Conditions = append(one.Conditions, c)
			}
		}
		if imposed["twice"] {
			one.Repeat = 2
		}
		outcome := trial.Run(t.Context(), job, one)
		failures := map[string][]results.Failure{}
		for _, attempt := range outcome.Report.Attempts {
			name := strings.TrimPrefix(strings.ToLower(attempt.ID.Name), "test")
			name = strings.TrimPrefix(strings.TrimPrefix(name, "_"), "all > ")
			failures[name] = append(failures[name], attempt.Failures...)
		}
		if len(failures) < 3 || len(outcome.Report.Errors) > 0 {
			t.Fatalf("trial %d ran %d tests: %v\n%s", i, len(failures), outcome.Report.Errors, outcome.Console)
		}
		for name, found := range failures {

			if imposed[name] && len(found) == 0 || strings.HasPrefix(name, "sound") && len(found) > 0 {
				t.Errorf("under %v, %s has the failures %v", texts, name, found)
			}
		}
		events := condition.ReadTrace(traceFile)
		if !slices.ContainsFunc(events, func(e condition.Event) bool { return e.Detail == place && e.Test != "" }) {
			t.Errorf("no test reaches %s in %v", place, events)
		}
	}
}
