package lint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/workspace"
)

// target is a file that may be a test.
type target struct {
	path   string
	named  bool // the user named it, or a folder above it other than the root
	direct bool // the user named the file itself
}

type discovery struct {
	targets []target // sorted
	folders []string
	notices []finding.Notice
}

func (l *Linter) discover(ctx context.Context, paths []string) (found discovery, err error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, name := range paths {
		name = path.Clean(name)
		info, err := os.Stat(l.Project.Tree.Abs(name))
		switch {
		case l.options.Overlay[name] == nil && errors.Is(err, fs.ErrNotExist):
			return found, fmt.Errorf("%s does not exist; check the path", name)
		case l.options.Overlay[name] != nil || err != nil || !info.IsDir():
			found.targets = append(found.targets, target{name, true, true})
			continue
		}
		files, notices := l.Project.Tree.Files(ctx, name)
		for _, file := range files {
			found.targets = append(found.targets, target{path: file, named: name != "."})
		}
		for _, notice := range notices {
			if !l.options.Config.Exclude.Match(notice.File) {
				found.notices = append(found.notices, notice)
			}
		}
		found.folders = append(found.folders, name)
	}
	if len(paths) > 1 {
		found.targets = merged(found.targets)
	}
	return found, nil
}

// merged sorts targets, and makes one of those that overlapping paths gave twice.
func merged(targets []target) (unique []target) {
	slices.SortFunc(targets, func(a, b target) int { return strings.Compare(a.path, b.path) })
	for _, next := range targets {
		if last := len(unique) - 1; last >= 0 && unique[last].path == next.path {
			unique[last] = target{next.path, unique[last].named || next.named, unique[last].direct || next.direct}
		} else {
			unique = append(unique, next)
		}
	}
	return unique
}

// lacks reports whether a file would have been found if it were there.
func (d discovery) lacks(file string) bool {
	_, present := slices.BinarySearchFunc(d.targets, file, func(t target, file string) int { return strings.Compare(t.path, file) })
	return !present && slices.ContainsFunc(d.folders, func(folder string) bool { return workspace.Within(file, folder) })
}

// classify returns lang.Maybe only for a file whose first lines make it worth parsing.
func (l *Linter) classify(files *workspace.View, at target) lang.Verdict {
	settings := l.options.Config
	if settings.Exclude.Match(at.path) {
		return lang.NotTest
	}
	if settings.Tests.Match(at.path) && l.Project.Handles(at.path) {
		return lang.IsTest
	}
	verdict := l.Project.Classify(files, at.path, at.named)
	if verdict == lang.Maybe && !l.looksLikeTest(at.path) {
		return lang.NotTest
	}
	return verdict
}

// looksLikeTest is false for a file that cannot be read: nothing says that it is a test.
func (l *Linter) looksLikeTest(file string) bool {
	if text := l.options.Overlay[file]; text != nil {
		return l.Project.Sniff(file, text.Text[:min(len(text.Text), source.HeadSize)])
	}
	return source.HeadMatches(l.Project.Tree.Abs(file), func(head string) bool { return l.Project.Sniff(file, head) })
}

func (l *Linter) read(file string) (*source.File, error) {
	if text := l.options.Overlay[file]; text != nil {
		return text, source.CheckSize(int64(len(text.Text)), source.MaxCodeSize)
	}
	if strings.HasSuffix(file, ".snap") {
		return source.Read(l.Project.Tree.Abs(file), file, source.MaxDataSize)
	}
	return source.Read(l.Project.Tree.Abs(file), file, source.MaxCodeSize)
}
