package history

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/source"
)

// Code says which code a run tested.
type Code struct {
	Commit  string `json:"commit,omitempty"`
	Dirty   bool   `json:"dirty,omitempty"`   // the tree differed from the commit
	Changes string `json:"changes,omitempty"` // a hash of that difference, if it is known
}

const (
	maxChangedFiles = 2000
	maxChangedSize  = 16 << 20
)

// CurrentCode describes the work tree at root, and should be called before the tests run. Changes
// to the outputs, files or folders relative to root, do not count.
func CurrentCode(ctx context.Context, root string, outputs ...string) Code {
	head, err := gitrepo.Git(ctx, root, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return Code{}
	}
	code := Code{Commit: strings.TrimSpace(string(head))}
	arguments := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", ":/", ":(exclude,top)" + Folder}
	for _, output := range outputs {
		if filepath.IsLocal(output) {
			arguments = append(arguments, ":(exclude,top,literal)"+filepath.ToSlash(output))
		}
	}
	status, err := gitrepo.Git(ctx, root, arguments...)
	if code.Dirty = err != nil || len(status) > 0; code.Dirty && err == nil {
		code.Changes = hashChanges(root, strings.Split(strings.TrimSuffix(string(status), "\x00"), "\x00"))
	}
	return code
}

// hashChanges returns "" where it cannot be sure, as for a changed submodule.
func hashChanges(root string, entries []string) string {
	if len(entries) > maxChangedFiles {
		return ""
	}
	hash := sha256.New()
	for _, entry := range entries {
		state, file := entry[:2], entry[3:]
		content, err := source.ReadBytes(filepath.Join(root, file), maxChangedSize)
		if err != nil && !strings.Contains(state, "D") {
			return ""
		}
		hash.Write(fmt.Appendf(nil, "%q %t %d\n", file, err == nil, len(content)))
		hash.Write(content)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}
