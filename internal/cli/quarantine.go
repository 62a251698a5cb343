package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/locate"
	"github.com/testvet/testvet/internal/suite/owners"
	"github.com/testvet/testvet/internal/suite/quarantine"
	"github.com/testvet/testvet/internal/suite/quarantine/quarantinereport"
	"github.com/testvet/testvet/internal/workspace"
)

func newQuarantineCommand() *cobra.Command {
	command := newQuarantineListCommand()
	command.Use, command.Short = "quarantine", "Keep flaky tests from failing the build, until a date"
	command.Long = "A quarantined test still runs, but its failure does not fail `testvet run` until its entry ends.\n" +
		"The entries are in " + quarantine.FileName + ", which you commit. Without a subcommand, this lists them."
	command.Example = "  testvet quarantine\n  testvet quarantine add --test 'cart > pays' --reason 'races the mock server' src/cart.test.ts"
	command.AddCommand(newQuarantineListCommand(), newQuarantineAddCommand(), newQuarantineRemoveCommand())
	return command
}

func newQuarantineListCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "list", Short: "List the entries, and what the history suggests to add or release", Args: noArguments,
		Example: "  testvet quarantine list\n  testvet quarantine list --format json",
	}
	output := addOutputFlags(command, "text", "json")
	command.RunE = func(command *cobra.Command, _ []string) error {
		place, list, err := openQuarantine(command, nil, false)
		if err != nil {
			return err
		}
		records, err := quarantine.Recent(command.Context(), place.root, locate.New(place.root))
		if err != nil {
			return err
		}
		listing := quarantinereport.New(list, records, time.Now())
		secret.Load(place.root).Apply(listing)
		return output.write(command, writers{
			"text": func(w io.Writer) error { return report.WriteText(w, listing.Document()) },
			"json": func(w io.Writer) error { return report.WriteJSON(w, listing) },
		})
	}
	return command
}

func openQuarantine(command *cobra.Command, paths []string, mustExist bool) (place located, list quarantine.List, err error) {
	if len(paths) > 1 {
		return place, nil, errors.New("give one path at most, and put quotes around a name or reason that has spaces")
	}
	if place, err = locatePaths(command, paths, mustExist); err == nil {
		list, err = quarantine.Load(place.root)
	}
	return place, list, err
}

type quarantineFlags struct {
	name, reason, until string
	owners              []string
	days                int
}

func newQuarantineAddCommand() *cobra.Command {
	f := &quarantineFlags{}
	command := &cobra.Command{
		Use: "add --test NAME --reason TEXT [PATH]", Short: "Quarantine a test, or renew its entry", RunE: f.add,
		Example: "  testvet quarantine add --test TestRefund --reason 'times out under load' --days 14 billing",
	}
	flags := command.Flags()
	flags.StringVar(&f.name, "test", "", "the test's `NAME`, in full or its own title")
	flags.StringVar(&f.reason, "reason", "", "why, as `TEXT` for those who review and fix it")
	flags.IntVar(&f.days, "days", quarantine.DefaultDays, "end the entry after `N` days")
	flags.StringVar(&f.until, "until", "", "end the entry after this `DATE`, as YYYY-MM-DD")
	flags.StringArrayVar(&f.owners, "owner", nil, "the `NAME` of who fixes it, in place of those in CODEOWNERS; may be repeated")
	command.MarkFlagsMutuallyExclusive("days", "until")
	addConfigFlag(command)
	return command
}

func (f *quarantineFlags) check(now time.Time) error {
	const mostDays = 3650
	if strings.TrimSpace(f.name) == "" || strings.TrimSpace(f.reason) == "" {
		return errors.New("say which test and why, as in --test 'cart > pays' --reason 'races the mock server'")
	}
	if f.days < 1 || f.days > mostDays {
		return fmt.Errorf("--days takes a number from 1 to %d", mostDays)
	}
	if f.until == "" {
		f.until = quarantine.Day(now.UTC().AddDate(0, 0, f.days))
	}
	if _, err := time.Parse(time.DateOnly, f.until); err != nil || f.until < quarantine.Day(now) {
		return fmt.Errorf("--until takes a day from today on, such as %s", quarantine.Day(now.AddDate(0, 0, quarantine.DefaultDays)))
	}
	return nil
}

func (f *quarantineFlags) add(command *cobra.Command, paths []string) error {
	now := time.Now()
	if err := f.check(now); err != nil {
		return err
	}
	place, list, err := openQuarantine(command, paths, true)
	if err != nil {
		return err
	}
	entry, err := f.find(command, place)
	if err != nil {
		return err
	}
	if f.owners == nil {
		f.owners = owners.Load(workspace.NewTree(place.root, nil)).Of(entry.File)
	}
	entry.Reason, entry.Owners = secret.Load(place.root).Mask(f.reason), append([]string{}, f.owners...)
	entry.Added, entry.Until = quarantine.Day(now), f.until
	if err := list.With(entry).Save(place.root); err != nil {
		return err
	}
	owned, written := "owned by "+strings.Join(entry.Owners, " "), quarantine.FileName
	if len(entry.Owners) == 0 {
		owned = "without an owner (add one to CODEOWNERS, or give --owner)"
	}
	changed, err := quarantine.MergeByUnion(place.root)
	if changed {
		written += ", and .gitattributes, which now lets git merge it without conflicts"
	}
	fmt.Fprintln(command.OutOrStdout(), escape.Terminal(fmt.Sprintf("%s in %s is quarantined until %s, %s. Commit %s.", entry.Name, entry.File, entry.Until, owned, written)))
	return err
}

// find takes a name on trust in a file that it is given, since a name may be made as the tests run.
func (f *quarantineFlags) find(command *cobra.Command, place located) (*quarantine.Entry, error) {
	settings, err := loadConfig(command, place.root, place.configDir)
	if err != nil {
		return nil, err
	}
	under, index := place.paths[0], locate.New(place.root)
	records, err := quarantine.Recent(command.Context(), place.root, index)
	if err != nil {
		return nil, err
	}
	known, err := quarantine.Declared(command.Context(), place.root, settings, under, records)
	if err != nil {
		return nil, err
	}
	entry, err := known.WithCases(f.name).Pick(f.name, under)
	switch _, isUnknown := errors.AsType[*quarantine.NotFound](err); {
	case isUnknown && !isFolder(filepath.Join(place.root, under)):
		fmt.Fprintln(command.ErrOrStderr(), escape.Terminal(fmt.Sprintf("testvet: warning: in the source and the history, %v", err)))
		return &quarantine.Entry{File: under, Name: f.name}, nil
	case isUnknown:
		return nil, fmt.Errorf("%w\nif its name is made as it runs, run it once with `testvet run`, or give its file", err)
	}
	return entry, err
}

func newQuarantineRemoveCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "remove --test NAME [PATH]", Short: "Release a test, so that its failure fails the build again",
		Example: "  testvet quarantine remove --test TestRefund",
	}
	name := command.Flags().String("test", "", "the test's `NAME`, in full or its own title")
	command.RunE = func(command *cobra.Command, paths []string) error {
		if strings.TrimSpace(*name) == "" {
			return errors.New("say which test with --test NAME; `testvet quarantine list` shows them")
		}
		place, list, err := openQuarantine(command, paths, false)
		if err != nil {
			return err
		}
		entry, err := list.Pick(*name, place.paths[0])
		if err != nil {
			return fmt.Errorf("in %s, %w", quarantine.FileName, err)
		}
		if err := list.Without(entry).Save(place.root); err != nil {
			return err
		}
		fmt.Fprintln(command.OutOrStdout(), escape.Terminal(fmt.Sprintf("%s in %s is released. Commit %s.", entry.Name, entry.File, quarantine.FileName)))
		return nil
	}
	return command
}
