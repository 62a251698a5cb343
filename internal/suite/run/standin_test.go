package run

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// standIn is a runner whose tests are a function. Its process does nothing, and its report is written for it.
type standIn struct {
	tests   []string // as "file name", in order
	outcome func(test string, nth int) string
	args    []string
	opaque  bool

	ran map[string]int
}

// The outcomes besides a pass. All from halt on end the process.
const (
	fail   = "fail"
	skip   = "skip"
	vanish = "vanish"
	halt   = "halt"
	unload = "unload"
)

func (*standIn) Name() runner.Name { return "stand-in" }

func (s *standIn) Traits(string) runner.Traits {
	return runner.Traits{ExactNames: true, Opaque: s.opaque}
}

func (s *standIn) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	tool := plan.NewTool(s, ".", "", "")
	tool.Program, tool.Args = []string{"true"}, s.args
	return []*runner.Tool{tool}
}

func (s *standIn) List(context.Context, *runner.Tool, *runner.Planner) []runner.Member {
	return runner.MembersOf(runner.Distinct(s.tests, func(test string) string { return strings.Fields(test)[0] }), "")
}

func (s *standIn) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	call := runner.Invocation{Args: job.Program}
	if !filepath.IsAbs(out) {
		return call
	}
	chosen, xml := job.Selection(trial), "<testsuite>"
	for _, test := range s.tests {
		file, name := strings.Fields(test)[0], strings.Fields(test)[1]
		outcome := skip
		if !slices.Contains(chosen.Files, file) {
			continue
		} else if chosen.Tests == nil || slices.ContainsFunc(chosen.Tests, func(a results.Attempt) bool { return a.ID.Name == name }) {
			s.ran[test]++
			outcome = s.outcome(test, s.ran[test])
		}
		body := map[string]string{"": "", skip: "<skipped/>"}
		if _, known := body[outcome]; !known {
			body[outcome] = fmt.Sprintf(`<failure message="%s: expected 1 to be 2"/>`, outcome)
		}
		if outcome != vanish {
			xml += fmt.Sprintf(`<testcase file=%q name=%q time="%d">%s</testcase>`, file, name, len(file)*len(file), body[outcome])
		}
		if outcome == halt || outcome == unload {
			break
		}
	}
	call.Reports = []string{filepath.Join(out, "report.xml")}
	call.Helpers = map[string]string{call.Reports[0]: xml + "</testsuite>"}
	return call
}

func (*standIn) Read(_ *runner.Job, reading *runner.Reading) {
	for i := range reading.Report.Attempts {
		if attempt := &reading.Report.Attempts[i]; hasFailed(*attempt) && strings.HasPrefix(attempt.Failures[0].Message, unload) {
			attempt.ID.Name, attempt.Phase = "", results.Load
		}
	}
}

func optionsFor(root string) Options {
	return Options{Root: root, Config: &config.Config{}, Log: io.Discard, DebtFile: filepath.Join(root, "debt.json")}
}

func (s *standIn) project(t *testing.T) string {
	if _, err := exec.LookPath("true"); err != nil {
		t.Skip("the stand-in runner starts the program true:", err)
	}
	root := testenv.Project(t, "")
	for _, member := range s.List(t.Context(), nil, nil) {
		testenv.WriteFile(t, root, member.File, "")
	}
	return root
}

func (s *standIn) build(t *testing.T, options Options) *Result {
	t.Helper()
	s.ran = map[string]int{}
	session, err := newSession(t.Context(), options)
	if err == nil {
		session.planned, _, err = runner.Plan(t.Context(), []runner.Adapter{s}, runner.Request{Root: options.Root, Tree: session.tree, Secrets: session.secrets})
	}
	if err == nil {
		err = session.Choose(t.Context(), session.Tiers)
	}
	if err != nil {
		t.Fatal(err)
	}
	return session.Execute(t.Context())
}

// scripted reads "file name [label]: outcome,outcome". The last outcome goes on, and none is a pass.
func scripted(lines ...string) *standIn {
	s, outcomes := &standIn{}, map[string][]string{}
	for _, line := range lines {
		test, list, _ := strings.Cut(line, ": ")
		s.tests, outcomes[test] = append(s.tests, test), strings.Split(list, ",")
	}
	s.outcome = func(test string, nth int) string { return outcomes[test][min(nth, len(outcomes[test]))-1] }
	return s
}
