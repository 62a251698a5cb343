package affected

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/suite/history"
	"github.com/testvet/testvet/internal/workspace"
)

// leftovers are what installs and runs leave behind, which is no change even where git does not ignore it.
var leftovers = []string{"node_modules", "/" + history.Folder, ".phpunit.result.cache", ".phpunit.cache", "__pycache__", ".pytest_cache", "/test-results", "/playwright-report"}

// changedFiles compares the work tree with the commit at which it left rev. Unlike lint's list of
// changes, it has both names of a moved file, submodules, and changes of mode or line ends.
func changedFiles(ctx context.Context, root, rev string, outputs []string) ([]string, error) {
	base, err := gitrepo.Git(ctx, root, "rev-parse", "--verify", "--end-of-options", rev+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("cannot compare with %q (%w); check the name, and fetch it if the clone is shallow", rev, err)
	}
	if fork, err := gitrepo.Git(ctx, root, "merge-base", strings.TrimSpace(string(base)), "HEAD"); err == nil {
		base = fork
	}
	tracked, err := gitrepo.Git(ctx, root, "diff", "--name-only", "-z", "--no-renames", "--ignore-submodules=none", strings.TrimSpace(string(base)), "--")
	var untracked []byte
	if err == nil {
		list := []string{"ls-files", "--others", "--exclude-standard", "-z"}
		for _, pattern := range leftovers {
			list = append(list, "--exclude="+pattern)
		}
		untracked, err = gitrepo.Git(ctx, root, list...)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot compare with %q: %w", rev, err)
	}
	files := slices.DeleteFunc(strings.Split(string(tracked)+string(untracked), "\x00"), func(file string) bool {
		return file == "" || languageOf(file) == none && slices.ContainsFunc(outputs, func(output string) bool { return output != "." && workspace.Within(file, output) })
	})
	slices.Sort(files)
	return slices.Compact(files), nil
}
