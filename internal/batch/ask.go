package batch

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

// askConsent returns the interruptions whose commands may run. Only a yes to the command itself,
// or the flag, allows one.
func (s *session) askConsent(ctx context.Context) (map[string]bool, error) {
	allowed := map[string]bool{}
	for _, in := range s.spec.Interruptions {
		if allowed[in.ID] = s.AllowInterruptions; len(in.Command.Args) == 0 || s.AllowInterruptions || s.Prompter == nil {
			continue
		}
		show := func(command spec.Command) string {
			return s.secrets.MaskCommand(escape.Shell(slices.Concat(command.Env, command.Args)...))
		}
		question := s.say("ask.command", in.ID, show(in.Command))
		if len(in.Undo.Args) > 0 {
			question = s.say("ask.command-undo", in.ID, show(in.Command), show(in.Undo))
		}
		var err error
		if allowed[in.ID], err = s.Prompter.Confirm(ctx, escape.Terminal(question), false); err != nil {
			return nil, err
		}
	}
	return allowed, nil
}

// firstRecords shows enough of a case's input to judge its log and output by.
func (s *session) firstRecords(c *dataset.Case) string {
	const shown = 12
	var out strings.Builder
	for _, file := range c.Runs[:min(len(c.Runs), 1)] {
		for i, record := range file.Records[:min(len(file.Records), shown)] {
			fmt.Fprintf(&out, "%3d  %s\n", i+1, wording.QuoteAll(record.Values))
		}
	}
	return out.String()
}

// askVerdicts shows each level 2 case that awaits a verdict, and records the answer.
func (s *session) askVerdicts(ctx context.Context) error {
	const later, pass, fail, stop = 0, 1, 2, 3
	for i, r := range s.results.Cases {
		if r.Reason != outcome.AwaitingVerdict {
			continue
		}
		evidence := fmt.Sprintf("\n%s %s (%s:%d)\n%s\n%s: %s (%s)\n%s\n%s\n%s", r.ID, r.Name, s.shownPath, r.Line, r.Instructions,
			s.say("column.input"), r.Input, relative(s.WorkingDir, filepath.Join(s.folder.path, casesFolder, r.ID)), s.firstRecords(s.plan.Data.Cases[i]), r.Log, r.Diff)
		for line := range strings.SplitSeq(evidence, "\n") {
			fmt.Fprintln(s.Stderr, escape.Terminal(line))
		}
		answer, err := s.Prompter.Choose(ctx, s.say("ask.verdict", r.ID), s.say("answer.later"), s.say("answer.pass"), s.say("answer.fail"), s.say("answer.stop"))
		switch {
		case err != nil || answer == stop:
			return err
		case answer == later:
		case answer == pass:
			r.Status, r.Reason, r.Error = outcome.Pass, "", ""
		case answer == fail:
			r.Status, r.Reason, r.Cause = outcome.Fail, "", outcome.JudgedWrong
			r.Error = s.say("error.at", s.say("cause."+string(r.Cause)), r.Requirement, r.Line)
		}
	}
	return nil
}
