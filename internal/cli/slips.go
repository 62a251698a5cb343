package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/testvet/testvet/internal/base/suggest"
)

// flagError adds to a complaint about a flag what was probably meant, or else where to look.
func flagError(command *cobra.Command, err error) error {
	hint := ""
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		hint = flagHint(command, unknown.GetSpecifiedName())
	}
	return fmt.Errorf("%w%s", err, cmp.Or(hint, seeHelp(command)))
}

// flagHint knows the formats too, which other tools offer as flags such as --json.
func flagHint(command *cobra.Command, typed string) string {
	var known []string
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			known = append(known, flag.Name)
		}
	})
	meant := suggest.Closest(typed, known)
	if flag := command.Flags().Lookup("format"); flag != nil {
		if output, ok := flag.Value.(*outputFlags); ok && output.offers(typed) {
			meant = "format " + typed
		}
	}
	if meant == "" {
		return ""
	}
	return suggest.DidYouMean("--" + meant)
}

func commandHint(command *cobra.Command, typed string) string {
	var known []string
	for _, sub := range command.Commands() {
		known = append(known, sub.Name())
	}
	return suggest.Hint(typed, known)
}

func seeHelp(command *cobra.Command) string { return "; see `" + command.CommandPath() + " --help`" }

// noArguments is cobra.NoArgs with a next step.
func noArguments(command *cobra.Command, arguments []string) error {
	switch {
	case len(arguments) == 0:
		return nil
	case command.HasSubCommands():
		return fmt.Errorf("%s has no command %q%s", command.Name(), arguments[0], cmp.Or(commandHint(command, arguments[0]), seeHelp(command)))
	}
	return fmt.Errorf("%s takes no arguments, and was given %q%s", command.Name(), arguments[0], seeHelp(command))
}

func missingPath(command *cobra.Command, argument string) error {
	switch {
	case strings.ContainsAny(argument, "*?"):
		return fmt.Errorf("%s does not exist; name a folder, or let the shell expand the pattern", argument)
	case command.HasSubCommands() && !strings.ContainsAny(argument, `./\`):
		return fmt.Errorf("%q is neither a command nor a path%s", argument,
			cmp.Or(commandHint(command, argument), pathHint(argument), flagHint(command, argument), seeHelp(command)))
	}
	return fmt.Errorf("%s does not exist%s", argument, cmp.Or(pathHint(argument), "; check the path"))
}

// pathHint looks for a slip in the first part of a path that does not exist. It also tries the path from the
// project's root, which is how findings are printed.
func pathHint(path string) string {
	if root, workingDir, err := projectRoot(); err == nil && exists(filepath.Join(root, path)) {
		return suggest.DidYouMean(filepath.ToSlash(fromFolder(workingDir, filepath.Join(root, path))))
	}
	missing, rest := filepath.Clean(path), ""
	for folder := filepath.Dir(missing); folder != missing && !exists(folder); folder = filepath.Dir(missing) {
		missing, rest = folder, filepath.Join(filepath.Base(missing), rest)
	}
	entries, _ := os.ReadDir(filepath.Dir(missing)) // an unreadable folder gives no hint
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	name := suggest.Closest(filepath.Base(missing), names)
	if meant := filepath.Join(filepath.Dir(missing), name, rest); name != "" && exists(meant) {
		return suggest.DidYouMean(filepath.ToSlash(meant))
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
