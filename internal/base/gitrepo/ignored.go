package gitrepo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Ignored returns the untracked files and whole folders under dir that its own .gitignore files and
// .git/info/exclude name. The user's global patterns stay out, so that every machine gets one answer.
func Ignored(ctx context.Context, dir string) ([]string, error) {
	list := func(options ...string) ([]string, error) {
		output, err := Git(ctx, dir, append(options, "-c", "core.excludesFile=", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")...)
		return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 }), err
	}
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		if names, err := list(); err == nil {
			return names, nil
		}
	}
	// Git needs a repository. An empty one serves a folder that has none, or one that git cannot open.
	empty, err := os.MkdirTemp("", "testvet-git-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(empty) }()
	if err := errors.Join(
		os.Mkdir(filepath.Join(empty, "objects"), 0o700), os.Mkdir(filepath.Join(empty, "refs"), 0o700),
		os.WriteFile(filepath.Join(empty, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
	); err != nil {
		return nil, err
	}
	return list("--git-dir", empty, "--work-tree", ".")
}
