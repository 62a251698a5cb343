package results

import "errors"

// Options say how the paths in a report map to the project.
type Options struct {
	Root string // absolute; identities and frames become relative to it
	Dir  string // absolute; where the runner ran, if not in Root
}

// Read reads the report at path. Its errors name the file, the cause and the next step.
func Read(path string, options Options) (*Report, error) {
	return nil, errors.ErrUnsupported
}

// Parse reads a report of any known format from memory.
func Parse(data []byte, options Options) (*Report, error) {
	return nil, errors.ErrUnsupported
}

// Merge adds to primary what only secondary, another report of the same process, tells.
func Merge(primary, secondary *Report) {}
