package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/suite/run"
	"github.com/testvet/testvet/internal/suite/run/runreport"
)

var errRunCancelled = errors.New("cancelled; no test was run")

// approve prints the plan, and on a terminal asks whether to go on with it.
func (f *runFlags) approve(command *cobra.Command, session *run.Session) error {
	for {
		plan, notices := session.Plan()
		if err := runreport.Plan(f.Log, plan, notices); err != nil {
			return err
		}
		fmt.Fprintln(f.Log)
		if f.yes || f.Prompter == nil {
			return nil
		}
		choice, err := f.Prompter.Choose(command.Context(), "Run this plan?", "proceed", "edit the tiers", "cancel")
		switch {
		case err != nil || choice == 2:
			return errRunCancelled
		case choice == 0:
			return nil
		}
		if err := f.editTiers(command.Context(), session); err != nil {
			return errRunCancelled
		}
	}
}

func (f *runFlags) editTiers(ctx context.Context, session *run.Session) error {
	for {
		answer, err := f.Prompter.Line(ctx, "Tiers to run, of unit, integration, e2e, mutation and contract (Enter keeps them):")
		if err != nil || answer == "" {
			return err
		}
		var tiers []runner.Tier
		for word := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(answer, ",", " "))) {
			tiers = append(tiers, runner.Tier(word))
		}
		if at := slices.IndexFunc(tiers, func(tier runner.Tier) bool { return !slices.Contains(runner.Tiers(), tier) }); at >= 0 {
			err = fmt.Errorf("%q is not a tier", tiers[at])
		} else if err = session.Choose(ctx, tiers); err == nil {
			return nil
		}
		fmt.Fprintln(f.Log, escape.Terminal(err.Error()))
	}
}
