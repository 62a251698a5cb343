package execute

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/spec"
)

// The most that is copied for a job.
const (
	maxEntries = 50_000
	maxBytes   = 1 << 30
)

var errTooLarge = fmt.Errorf("it has over %d files or %d GB", maxEntries, maxBytes>>30)

// workspace lends out copies of the project, so that a job cannot reach its real files by a
// relative path or by its own location.
type workspace struct {
	*original
	jobFolder string // the specification's, from the root
	scratch   string
	mentions  []mention

	mutex sync.Mutex
	idle  []string
}

// mention finds a real folder in an argument or a variable.
type mention struct {
	*regexp.Regexp
	name string // what follows the root in the path of its copy
}

func mentionOf(folder, name string) mention {
	return mention{regexp.MustCompile(`(^|[=:; ])` + regexp.QuoteMeta(folder) + `($|[/\\:; ])`), name}
}

// newWorkspace copies the whole project, or if that is too large, as much as the commands' own paths need.
// The first command is the job.
func newWorkspace(project, jobFolder string, commands []spec.Command) (*workspace, error) {
	jobFolder, err := filepath.EvalSymlinks(jobFolder)
	if err != nil {
		return nil, cannotWrite(err)
	}
	needed := filepath.Join(jobFolder, strings.Repeat("../", climb(commands)))
	w := &workspace{}
	if short, _ := filepath.Rel(project, jobFolder); within(project, needed) && !slices.Contains(strings.Split(short, string(filepath.Separator)), RunsFolder) {
		w.original, err = readOriginal(project)
	}
	if w.original == nil || err != nil {
		w.original, err = readOriginal(needed)
	}
	if err != nil {
		return nil, fmt.Errorf("the job runs in a copy of %s, which cannot be made: %w; put the specification into a folder with only what the job needs", needed, err)
	}
	w.jobFolder, _ = filepath.Rel(w.root, jobFolder) // it lies within
	w.mentions = []mention{mentionOf(w.root, "")}
	for i, folder := range foldersNamed(commands[0]) {
		if slices.ContainsFunc(w.mentions, func(m mention) bool { return m.MatchString(folder) }) {
			continue
		}
		name := fmt.Sprint(".outside", i)
		if err := w.add(name, folder, nil); err != nil {
			return nil, fmt.Errorf("the command names a path in %s, which cannot be copied: %w; move what the job needs from there beside the specification", folder, err)
		}
		w.mentions = append(w.mentions, mentionOf(folder, string(filepath.Separator)+name))
	}
	if w.scratch, err = os.MkdirTemp("", "testvet-batch-"); err != nil {
		return nil, cannotWrite(err)
	}
	return w, nil
}

// climb counts the folders by which the commands' paths go up.
func climb(commands []spec.Command) (most int) {
	for _, command := range commands {
		for _, path := range possiblePaths(command) {
			steps := strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")
			most = max(most, len(slices.DeleteFunc(steps, func(step string) bool { return step != ".." })))
		}
	}
	return most
}

func possiblePaths(command spec.Command) (paths []string) {
	for _, word := range slices.Concat(command.Env, command.Args) {
		_, value, _ := strings.Cut(word, "=")
		paths = append(append(paths, word, value), strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("=: ", r) })...)
	}
	return paths
}

// foldersNamed lists the folders of a command's absolute paths, outer ones first, except those of
// the system and of installed or compiled programs.
func foldersNamed(command spec.Command) (folders []string) {
	installed := regexp.MustCompile(`(?i)^(?:[a-z]:)?/(?:$|(?:usr|etc|dev|proc|sys|lib\w*|nix|windows|program files[^/]*)(?:/|$))|/s?bin$`)
	for _, path := range possiblePaths(command) {
		info, err := os.Stat(path)
		if err != nil || !filepath.IsAbs(path) || path == command.Args[0] && !isScript(path) {
			continue
		}
		if path = filepath.Clean(path); !info.IsDir() {
			path = filepath.Dir(path)
		}
		if !installed.MatchString(filepath.ToSlash(path)) {
			folders = append(folders, path)
		}
	}
	slices.Sort(folders)
	return folders
}

func isScript(path string) bool {
	return source.HeadMatches(path, func(head string) bool { return strings.HasPrefix(head, "#!") })
}

func within(folder, path string) bool {
	short, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(short)
}

// borrow returns the root of a copy that nobody else uses.
func (w *workspace) borrow(ctx context.Context) (root string, err error) {
	w.mutex.Lock()
	if last := len(w.idle) - 1; last >= 0 {
		root, w.idle = w.idle[last], w.idle[:last]
	}
	w.mutex.Unlock()
	if root != "" {
		return root, nil
	}
	if root, err = os.MkdirTemp(w.scratch, ""); err != nil {
		return "", err
	}
	root = filepath.Join(root, filepath.Base(w.root))
	return root, w.restore(ctx, root, nil)
}

// giveBack makes a copy like the original again, after showing written each file that the job made or changed.
func (w *workspace) giveBack(ctx context.Context, root string, written func(name string)) {
	if w.restore(ctx, root, written) == nil { // or else the next case gets a new one
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.idle = append(w.idle, root)
	}
}

// redirect points the absolute paths into what is copied at a copy.
func (w *workspace) redirect(text, root string) string {
	const pending = "\x00" // so that no folder is found again in the path of the copy
	for _, m := range w.mentions {
		text = m.ReplaceAllString(text, "${1}"+pending+m.name+"${2}")
	}
	return strings.ReplaceAll(text, pending, root)
}

// environment is what a job needs changed in ours to stay in a copy.
func (w *workspace) environment(root string) []string {
	changes := []string{"GIT_CEILING_DIRECTORIES=" + w.scratch, "PYTHONDONTWRITEBYTECODE=1"} // Python's caches would pass for the job's files
	for _, setting := range os.Environ() {
		if redirected := w.redirect(setting, root); redirected != setting && !strings.HasPrefix(setting, "PWD=") {
			changes = append(changes, redirected)
		}
	}
	return changes
}

func (w *workspace) close() { _ = os.RemoveAll(w.scratch) } // what stays is only clutter

func cannotWrite(err error) error {
	return fmt.Errorf("cannot prepare a case: %w; check the folder's permissions and free space", err)
}
