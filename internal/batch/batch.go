// Package batch takes a batch job from its specification to a report, in five phases that each
// leave their files in one folder.
package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/batch/cases"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/wording"
)

// Phase is one of the five steps, counted from 1.
type Phase int

// The phases.
const (
	Analysis Phase = iota + 1
	Cases
	Data
	Execution
	Report
)

// PhaseNames are the names of the phases, in order.
func PhaseNames() []string { return []string{"analysis", "cases", "data", "execution", "report"} }

// ParsePhase reads a phase's number or name.
func ParsePhase(text string) (Phase, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	for i, name := range PhaseNames() {
		if text == name || text == fmt.Sprint(i+1) {
			return Phase(i + 1), nil
		}
	}
	return 0, fmt.Errorf("unknown phase %q; use 1 to 5, or %s", text, strings.Join(PhaseNames(), ", "))
}

// Options says what to run. All paths are absolute.
type Options struct {
	Spec             string // or else Resume
	Resume           string // the folder of an earlier run
	Root, WorkingDir string // reports name paths from Root; the terminal, from WorkingDir
	Until            Phase
	Seed             uint64
	Language         wording.Language // empty for the specification's own

	Workers            int
	Timeout            time.Duration
	DatabaseURL        string
	AllowInterruptions bool

	Prompter          *terminal.Prompter // nil if nobody is there to answer
	Summaries, Stderr io.Writer
	Pages             Pages
}

// Pages write the documents of the run's folder.
type Pages struct {
	Analysis, Cases   func(w io.Writer, plan *cases.Plan, specPath string) error
	Log, Final, JUnit func(w io.Writer, report *outcome.Report) error
	SARIF             func(w io.Writer, report *outcome.Report) error
}

// session is one invocation.
type session struct {
	Options
	*subject
	id      string
	secrets *secret.Masker
	folder  *folder
	plan    *cases.Plan
	results *outcome.Results
}

// Run carries out the phases that are due, and returns what is known after the last of them.
func Run(ctx context.Context, options Options) (*outcome.Report, error) {
	s := &session{Options: options}
	report, err := s.run(ctx)
	if err != nil && s.secrets.Mask(err.Error()) != err.Error() {
		err = errors.New(s.secrets.Mask(err.Error()))
	}
	return report, err
}

func (s *session) run(ctx context.Context) (*outcome.Report, error) {
	err := s.open(ctx)
	if s.folder != nil {
		defer s.folder.close()
	}
	if err != nil && ctx.Err() != nil {
		return nil, errors.New("interrupted before any phase; start again")
	} else if err != nil {
		return nil, err
	}
	phases := []func(context.Context) error{s.analyse, s.listCases, s.writeData, s.execute, s.writeReport}
	for phase := s.folder.Phase + 1; phase <= s.Until; phase++ {
		err := phases[phase-1](ctx)
		if err == nil {
			err = s.folder.finish(phase)
		}
		goOn := true
		if err == nil && phase < s.Until && s.Prompter != nil {
			goOn, err = s.Prompter.Confirm(ctx, s.say("ask.go-on", int(phase+1), wording.T(fmt.Sprint("phase.", phase+1))), true)
		}
		if ctx.Err() != nil {
			return nil, fmt.Errorf("interrupted; go on with `%s`", s.resumeCommand())
		}
		if err != nil && s.folder.Phase > 0 {
			return nil, fmt.Errorf("%w\nthen go on with `%s`", err, s.resumeCommand())
		} else if err != nil {
			return nil, err
		}
		if !goOn {
			break
		}
	}
	if s.folder.Phase < Report {
		s.print(s.say("summary.resume", s.resumeCommand()))
	}
	return s.report(), nil
}

func (s *session) resumeCommand() string {
	return escape.Shell("testvet", "batch", "--resume", relative(s.WorkingDir, s.folder.path))
}

func (s *session) say(key string, args ...any) string { return s.plan.Language.Say(key, args...) }

func (s *session) print(line string) { fmt.Fprintln(s.Summaries, escape.Terminal(line)) }

func (s *session) summarise(phase Phase, summary, file string) {
	title := fmt.Sprintf("%d/%d %s", phase, Report, s.say(fmt.Sprint("phase.", phase)))
	style := terminal.StyleFor(s.Summaries)
	fmt.Fprintf(s.Summaries, "%s: %s %s\n", style.Bold(title), escape.Terminal(summary), style.Dim("→ "+file))
}

func (s *session) report() *outcome.Report {
	report := outcome.NewReport(s.plan, s.results)
	report.Spec, report.Folder, report.Phase = s.reportedPath, relative(s.Root, s.folder.path), int(s.folder.Phase)
	return report
}
