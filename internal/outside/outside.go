// Package outside is the one way in which the analysis of a file learns about other files.
// It records each question, so that a cached result or an editor's diagnostics can be checked later.
package outside

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/source"
)

// maxSize is above source.MaxCodeSize because stored snapshots are read, not parsed.
const maxSize = 64 << 20

// Question is "what does this file hold?" or "which names are in this folder?".
type Question struct {
	Path   string // slash-separated, relative to the root, which is "."
	Folder bool
}

// Answer is a digest of what was found. It is zero when nothing was.
type Answer [16]byte

// Tree is a project's files during one run. It is safe for concurrent use, and assumes that
// the files do not change: make a new one when they have.
type Tree struct {
	root    string
	overlay map[string]*source.File
	folders sync.Map // path -> *folder
	answers sync.Map // path -> Answer
	shared  sync.Map // key -> *sharedResult
}

// NewTree opens the files under root. Those in overlay, an editor's buffers, win over the disk.
func NewTree(root string, overlay map[string]*source.File) *Tree {
	return &Tree{root: root, overlay: overlay}
}

// Answer returns today's answer to a question.
func (t *Tree) Answer(question Question) Answer {
	if question.Folder {
		return t.folder(question.Path).answer
	}
	if answer, ok := t.answers.Load(question.Path); ok {
		return answer.(Answer)
	}
	_, answer, _ := t.read(question.Path)
	return answer
}

func (t *Tree) read(path string) (*source.File, Answer, error) {
	file, err := t.load(path)
	var answer Answer
	switch {
	case err == nil:
		answer = digest(file.Text)
	case !errors.Is(err, fs.ErrNotExist):
		answer = digest("\x00" + err.Error())
	}
	t.answers.LoadOrStore(path, answer)
	return file, answer, err
}

func (t *Tree) load(path string) (*source.File, error) {
	if file := t.overlay[path]; file != nil {
		return file, nil
	}
	if !filepath.IsLocal(filepath.FromSlash(path)) {
		return nil, fs.ErrNotExist
	}
	return source.Read(filepath.Join(t.root, filepath.FromSlash(path)), path, maxSize)
}

func digest(text string) Answer {
	sum := sha256.Sum256([]byte(text))
	return Answer(sum[:len(Answer{})])
}

// Entry is a name in a folder.
type Entry struct {
	Name   string
	Folder bool
}

type folder struct {
	once    sync.Once
	entries []Entry // sorted by name
	answer  Answer
}

func (t *Tree) folder(path string) *folder {
	stored, ok := t.folders.Load(path)
	if !ok {
		stored, _ = t.folders.LoadOrStore(path, &folder{})
	}
	f := stored.(*folder)
	f.once.Do(func() {
		if filepath.IsLocal(filepath.FromSlash(path)) {
			f.list(filepath.Join(t.root, filepath.FromSlash(path)))
		}
	})
	return f
}

func (f *folder) list(osPath string) {
	found, err := os.ReadDir(osPath)
	if err != nil {
		return
	}
	var names strings.Builder
	for _, item := range found {
		entry := Entry{item.Name(), item.IsDir()}
		if item.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(filepath.Join(osPath, entry.Name))
			entry.Folder = err == nil && target.IsDir()
		}
		f.entries = append(f.entries, entry)
		names.WriteString(entry.Name)
		if entry.Folder {
			names.WriteByte('/')
		}
		names.WriteByte(0)
	}
	f.answer = digest(names.String())
}
