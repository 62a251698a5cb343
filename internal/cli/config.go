package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/config"
)

// addConfigFlag gives a command --config.
func addConfigFlag(command *cobra.Command) {
	command.Flags().String("config", "", "read this `FILE` instead of the nearest "+config.FileName)
	_ = command.MarkFlagFilename("config", "yml", "yaml") // it fails only for a flag that does not exist
}

// loadConfig reads the file that --config names, or else the nearest one from dir up to root.
// Without either, it returns the defaults.
func loadConfig(command *cobra.Command, root, dir string) (*config.Config, error) {
	var file string
	var err error
	if flag := command.Flags().Lookup("config"); flag != nil && flag.Value.String() != "" {
		file, err = realPath(flag.Value.String())
	} else {
		file, err = config.Find(root, dir)
	}
	if err != nil {
		return nil, err
	}
	return config.Load(root, file)
}

// realPath makes a path absolute and resolves the links among its folders, as projectRoot does.
// The path need not exist.
func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	for folder, rest := filepath.Dir(absolute), filepath.Base(absolute); folder != filepath.Dir(folder); {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			return filepath.Join(resolved, rest), nil
		}
		folder, rest = filepath.Dir(folder), filepath.Join(filepath.Base(folder), rest)
	}
	return absolute, nil
}
