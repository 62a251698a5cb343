package listing

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/gitrepo"
)

// ignores is what git ignores in one work tree, or under a root that is in none.
type ignores struct {
	paths   map[string]bool // files and whole folders
	notices []finding.Notice
}

// enter asks git what it ignores, once a folder with a repository or a .gitignore makes that worth a process.
func (l *Listing) enter(ctx context.Context, at *place, holds func(name string) bool) []finding.Notice {
	top := "."
	if holds(".git") {
		top = at.folder
	} else if at.ignored != nil || !holds(".gitignore") {
		return nil
	}
	ask, asked := l.ignores.LoadOrStore(top, sync.OnceValue(func() ignores { return l.askGit(ctx, top) }))
	answer := ask.(func() ignores)()
	if at.ignored = answer.paths; asked {
		return nil
	}
	return answer.notices
}

func (l *Listing) askGit(ctx context.Context, top string) ignores {
	names, err := gitrepo.Ignored(ctx, l.osPath(top))
	answer := ignores{paths: map[string]bool{}}
	for _, name := range names {
		answer.paths[path.Join(top, name)] = true
	}
	if err != nil && ctx.Err() == nil {
		answer.notices = []finding.Notice{{File: top, Message: fmt.Sprintf("git could not tell which files to ignore (%v), so all were read; install git, or exclude them", err)}}
	}
	return answer
}

// reach returns a folder with what a walk from the root would know of git on reaching it.
func (l *Listing) reach(ctx context.Context, folder string) (at place, notices []finding.Notice) {
	if parent := path.Dir(folder); parent != folder {
		at, notices = l.reach(ctx, parent)
		notices = append(notices, l.enter(ctx, &at, func(name string) bool {
			_, err := os.Lstat(filepath.Join(l.osPath(parent), name))
			return err == nil
		})...)
	}
	at.folder = folder
	return at, notices
}
