package audit

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/testvet/testvet/internal/base/gitrepo"
)

// checkOut puts the committed tree in a temporary git worktree. The caller removes it.
func checkOut(ctx context.Context, root string) (tree string, remove func() error, err error) {
	if commit, _ := gitrepo.State(ctx, root); commit == "" {
		return "", nil, errors.New("--worktree needs a git repository with a commit; commit first, or leave the flag out")
	}
	scratch, err := os.MkdirTemp("", "testvet-audit-")
	if err == nil {
		scratch, err = filepath.EvalSymlinks(scratch)
	}
	if err != nil {
		return "", nil, fmt.Errorf("cannot make a folder for the worktree: %w", err)
	}
	tree = filepath.Join(scratch, filepath.Base(root))
	remove = func() error {
		_, _ = gitrepo.Git(context.WithoutCancel(ctx), root, "worktree", "remove", "--force", "--force", tree) // fails if it was never added
		return os.RemoveAll(scratch)
	}
	// The files come in a second step, since git's configuration may name other filters for the new folder.
	if _, err = gitrepo.Git(ctx, root, "worktree", "add", "--no-checkout", "--detach", tree, "HEAD"); err == nil {
		_, err = gitrepo.Git(ctx, tree, append(gitrepo.WithoutFilters(ctx, tree), "reset", "--hard", "--quiet", "--no-recurse-submodules")...)
	}
	if err != nil {
		return "", nil, errors.Join(fmt.Errorf("cannot make a temporary worktree: %w", err), remove())
	}
	return tree, remove, nil
}

func identify(ctx context.Context, root string) Target {
	commit, dirty := gitrepo.State(ctx, root, path.Dir(Folder), path.Dir(graphFile))
	target := Target{Repository: filepath.Base(root), Commit: Text(commit), Clean: !dirty}
	if remote, err := gitrepo.Git(ctx, root, "config", "--get", "remote.origin.url"); err == nil {
		if name := repositoryName(strings.TrimSpace(string(remote))); name != "" {
			target.Repository = name
		}
	}
	return target
}

// repositoryName reduces a remote to host/path, without credentials. It is "" for a local remote.
func repositoryName(remote string) string {
	if !strings.Contains(remote, "://") {
		host, rest, isSSH := strings.Cut(remote[strings.LastIndex(remote, "@")+1:], ":")
		if !isSSH || len(host) < 2 || strings.ContainsAny(host, `/\`) {
			return ""
		}
		remote = "ssh://" + host + "/" + strings.TrimPrefix(rest, "/")
	}
	address, err := url.Parse(remote)
	if err != nil || address.Scheme == "file" || address.Hostname() == "" || strings.Contains(address.Path, "@") {
		return ""
	}
	return address.Hostname() + strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), ".git")
}
