// Package gitrepo answers questions about the repository around a folder.
package gitrepo

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Root returns the folder that reported paths are relative to: the top of the work tree
// around dir, or dir itself outside git. dir must be absolute.
func Root(dir string) (root string, inGit bool) {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at, true
		}
		if at == filepath.Dir(at) {
			return dir, false
		}
	}
}

// Git runs git in dir and returns its output. The repository's hooks and file monitor stay off,
// because they are the project's code, and so does the fetch of what a partial clone lacks, which
// would use the network through whatever program the configuration names.
func Git(ctx context.Context, dir string, arguments ...string) ([]byte, error) {
	return gitWithInput(ctx, dir, nil, arguments...)
}

func gitWithInput(ctx context.Context, dir string, input io.Reader, arguments ...string) ([]byte, error) {
	inert := []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "--no-optional-locks"}
	command := exec.CommandContext(ctx, "git", append(inert, arguments...)...)
	command.Dir, command.Stdin = dir, input
	command.Env = append(command.Environ(), "GIT_ALLOW_PROTOCOL=none", emptyVariable+"=")
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		for len(arguments) > 2 && strings.HasPrefix(arguments[0], "-") {
			arguments = arguments[2:]
		}
		return nil, fmt.Errorf("git %s: %w: %s", arguments[0], err, strings.TrimSpace(stderr.String()))
	}
	return output, nil
}

const emptyVariable = "TESTVET_EMPTY"

// WithoutFilters returns the options that keep git from passing the work tree's files through
// the programs that its configuration names.
func WithoutFilters(ctx context.Context, dir string) (options []string) {
	keys, _ := Git(ctx, dir, "config", "-z", "--name-only", "--get-regexp", `^filter\.`) // it fails if there are none
	for key := range strings.SplitSeq(string(keys), "\x00") {
		if strings.Contains(key, "=") { // -c would cut the filter's name there
			options = append(options, "--config-env", key+"="+emptyVariable)
		} else if key != "" {
			options = append(options, "-c", key+"=")
		}
	}
	return options
}

// State returns the full id of the checked-out commit, or "" if there is none, and whether the
// work tree differs from it outside the ignored folders and files.
func State(ctx context.Context, dir string, ignored ...string) (commit string, dirty bool) {
	head, err := Git(ctx, dir, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return "", true
	}
	status := append(WithoutFilters(ctx, dir), "status", "--porcelain", "--ignore-submodules=dirty", "--", ":/")
	for _, path := range ignored {
		status = append(status, ":(exclude,top,glob)**/"+path+"/**", ":(exclude,top,literal)"+path)
	}
	changes, err := Git(ctx, dir, status...)
	return strings.TrimSpace(string(head)), err != nil || len(changes) > 0
}
