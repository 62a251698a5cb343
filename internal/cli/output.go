package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/terminal"
)

// writers holds one function for each format that a command offers.
type writers map[string]func(io.Writer) error

// outputFlags is --format and --output. It is the value of --format, so that a wrong format is
// refused before the work starts.
type outputFlags struct {
	offered []string
	chosen  []destination
	file    string

	sarifCategory string
}

type destination struct{ format, file string }

func (d destination) clash(other destination) error {
	if filepath.Clean(d.file) != filepath.Clean(other.file) {
		return nil
	}
	return fmt.Errorf("%s and %s would be written to the same place; give each a file, as in --format %[2]s:report.%[2]s", d.format, other.format)
}

// addOutputFlags gives a command --format and --output. The first format is the default.
func addOutputFlags(command *cobra.Command, formats ...string) *outputFlags {
	output := &outputFlags{offered: formats}
	command.Flags().VarP(output, "format", "f",
		"output `FORMAT`: "+strings.Join(formats, ", ")+"; repeat it as FORMAT:FILE to write several")
	command.Flags().StringVarP(&output.file, "output", "o", "", "write to `FILE` instead of standard output")
	completeWith(command, "format", formats...)
	if slices.Contains(formats, "sarif") {
		command.Flags().StringVar(&output.sarifCategory, "sarif-category", "",
			"`PREFIX` of the SARIF runs' categories, to tell uploads for one commit apart")
	}
	return output
}

func (o *outputFlags) Type() string { return "format" }

func (o *outputFlags) String() string { return o.destinations()[0].format }

func (o *outputFlags) Set(value string) error {
	format, file, hasFile := strings.Cut(value, ":")
	if first, rest, isList := strings.Cut(value, ","); isList && (!hasFile || o.offers(rest) || len(first) < len(format)) {
		return errors.Join(o.Set(first), o.Set(rest))
	}
	next := destination{format: strings.ToLower(strings.TrimSpace(format)), file: file}
	if !o.offers(format) {
		return fmt.Errorf("use one of %s", strings.Join(o.offered, ", "))
	}
	for _, earlier := range o.chosen {
		if earlier == next {
			return nil
		}
		if err := earlier.clash(next); err != nil {
			return err
		}
	}
	o.chosen = append(o.chosen, next)
	return nil
}

// offers reports whether value starts with the name of a format.
func (o *outputFlags) offers(value string) bool {
	if end := strings.IndexAny(value, ":,"); end >= 0 {
		value = value[:end]
	}
	return slices.Contains(o.offered, strings.ToLower(strings.TrimSpace(value)))
}

// destinations says what goes where; the file "" is standard output, which gets the default
// format unless another claims it.
func (o *outputFlags) destinations() []destination {
	all := slices.Clone(o.chosen)
	if !slices.ContainsFunc(all, func(d destination) bool { return d.file == "" || d.file == "-" }) {
		all = slices.Insert(all, 0, destination{format: o.offered[0]})
	}
	for i := range all {
		if all[i].file == "" {
			all[i].file = o.file
		}
		if all[i].file == "-" {
			all[i].file = ""
		}
	}
	return all
}

// onStdout returns the format that standard output gets, or "".
func (o *outputFlags) onStdout() string {
	for _, d := range o.destinations() {
		if d.file == "" {
			return d.format
		}
	}
	return ""
}

// write produces every chosen format. One that cannot be written does not stop the others.
func (o *outputFlags) write(command *cobra.Command, formats writers) error {
	var problems []error
	all := o.destinations()
	for i, d := range all {
		if at := slices.IndexFunc(all[:i], func(earlier destination) bool { return earlier.clash(d) != nil }); at >= 0 {
			problems = append(problems, all[at].clash(d)) // through --output, which Set cannot see
			continue
		}
		if d.file != "" {
			problems = append(problems, atomicfile.Stream(d.file, formats[d.format]))
			continue
		}
		stdout := terminal.NewBuffer(command.OutOrStdout())
		err := formats[d.format](stdout)
		if err == nil {
			err = stdout.Flush()
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("cannot write the %s output: %w", d.format, err))
		}
	}
	return errors.Join(problems...)
}

// failOnFlag is --fail-on: the lowest level that fails the command, or Off for none.
type failOnFlag struct{ level finding.Level }

// addFailOnFlag gives a command --fail-on, which is "warning" by default.
func addFailOnFlag(command *cobra.Command) *failOnFlag {
	failOn := &failOnFlag{finding.Warning}
	command.Flags().Var(failOn, "fail-on", "exit with 1 for findings of this `LEVEL` or worse: error, warning, note, never")
	completeWith(command, "fail-on", "error", "warning", "note", "never")
	return failOn
}

func (f *failOnFlag) Type() string { return "level" }

func (f *failOnFlag) String() string { return f.level.String() }

func (f *failOnFlag) Set(value string) (err error) {
	if strings.EqualFold(value, "never") {
		value = finding.Off.String()
	}
	if f.level, err = finding.ParseLevel(value); err != nil {
		return errors.New("use error, warning, note or never")
	}
	return nil
}

// outcome returns errFindings if a finding reaches the level, and else nil.
func (f *failOnFlag) outcome(findings []finding.Finding) error {
	for i := range findings {
		if f.level != finding.Off && findings[i].Level >= f.level {
			return errFindings
		}
	}
	return nil
}

// completeWith offers fixed values for a flag in the shell.
func completeWith(command *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist or is registered twice.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// projectRoot returns the folder that reported paths are relative to, and the working folder.
// Both are absolute and free of symbolic links.
func projectRoot() (root, workingDir string, err error) {
	if workingDir, err = os.Getwd(); err == nil {
		workingDir, err = filepath.EvalSymlinks(workingDir)
	}
	if err != nil {
		return "", "", fmt.Errorf("cannot find the working folder: %w; change to the project's folder", err)
	}
	root, _ = gitrepo.Root(workingDir)
	return root, workingDir, nil
}
