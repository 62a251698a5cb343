package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/mutation"
	"github.com/testvet/testvet/internal/runner/mutate"
	"github.com/testvet/testvet/internal/workspace"
)

const noMutator = "no mutation tool is set up; testvet runs StrykerJS, Infection, go-mutesting and mutmut"

func (s *Session) mutators() []*mutate.Tool {
	return slices.DeleteFunc(mutate.Find(s.tree, s.Workers), func(tool *mutate.Tool) bool {
		return len(s.Paths) > 0 && !slices.ContainsFunc(s.Paths, func(asked string) bool {
			return workspace.Within(asked, tool.Dir) || workspace.Within(tool.Dir, asked)
		})
	})
}

func (s *Session) mutationSteps() []Step {
	var steps []Step
	for _, tool := range s.mutators() {
		var commands []string
		for _, command := range tool.Commands {
			commands = append(commands, command.String())
		}
		steps = append(steps, Step{Tier: runner.Mutation, Runner: tool.Name, Files: []string{}, Command: strings.Join(commands, "; "), Note: tool.Missing})
	}
	if len(steps) == 0 {
		return []Step{{Tier: runner.Mutation, Files: []string{}, Note: noMutator}}
	}
	return steps
}

func (s *Session) mutationTier(ctx context.Context) *TierResult {
	tools := s.mutators()
	if len(tools) == 0 {
		return &TierResult{Tier: runner.Mutation, Status: Skipped, Note: noMutator}
	}
	var problems []string
	unfinished := false
	for _, tool := range tools {
		progress := terminal.StartProgress(s.Log, "mutation, "+tool.Name, 0)
		if progress == nil {
			s.logf("mutation, %s: running", tool.Name)
		}
		report, err := tool.Execute(ctx, s.Timeout)
		progress.Stop()
		s.result.Mutation, unfinished = mutation.Merge(s.result.Mutation, report), unfinished || report == nil
		if err != nil {
			problems = append(problems, err.Error())
		}
		if tool.Notice != "" {
			s.notice(tool.Dir, "%s", tool.Notice)
		}
	}
	outcome := s.scoredTier()
	if len(problems) > 0 {
		outcome.Status, outcome.Note = Fail, strings.Join(problems, "; ")
	}
	if unfinished {
		outcome.Status, outcome.unfinished = Incomplete, true
	}
	return outcome
}

// scoredTier passes if there is a score at all: the tools have thresholds of their own.
func (s *Session) scoredTier() *TierResult {
	report := s.result.Mutation
	if report == nil || report.Score == nil {
		return &TierResult{Tier: runner.Mutation, Status: Incomplete, Note: "no mutant was tried"}
	}
	return &TierResult{Tier: runner.Mutation, Status: Pass, Note: fmt.Sprintf("score %.2f%%", *report.Score)}
}
