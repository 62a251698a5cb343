package workspace

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"unsafe"

	"github.com/testvet/testvet/internal/base/source"
)

// Question is "what does this file hold?" or "which names are in this folder?".
type Question struct {
	Path   string // slash-separated, relative to the root, which is "."
	Folder bool
}

// Answer is a digest of what was found. It is zero when nothing was.
type Answer [16]byte

// Digest returns the Answer for a file that holds a text.
func Digest(text string) Answer {
	sum := sha256.Sum256(unsafe.Slice(unsafe.StringData(text), len(text))) // only read
	return Answer(sum[:len(Answer{})])
}

// subject is a file or folder that has been asked about.
type subject struct {
	Fact

	once    sync.Once
	entries []Entry // of a folder, sorted by name
}

// Forget frees the shared results once the views that exist are done. Those keep seeing them, so
// that no analysis meets two copies of one helper.
func (t *Tree) Forget() { t.shared.Store(new(sync.Map)) }

// Answer returns today's answer to a question.
func (t *Tree) Answer(question Question) Answer {
	if question.Folder {
		return t.folder(question.Path).Answer
	}
	file := t.subject(question)
	file.once.Do(func() { file.Answer = answerFor(t.load(question.Path)) })
	return file.Answer
}

func (t *Tree) subject(question Question) *subject {
	known := &t.knownFiles
	if question.Folder {
		known = &t.knownFolders
	}
	stored, ok := known.Load(question.Path)
	if !ok {
		stored, _ = known.LoadOrStore(question.Path, &subject{Fact: Fact{Question: question}})
	}
	return stored.(*subject)
}

func (t *Tree) load(path string) (*source.File, error) {
	if file := t.overlay[path]; file != nil {
		return file, nil
	}
	if !filepath.IsLocal(filepath.FromSlash(path)) {
		return nil, fs.ErrNotExist
	}
	return source.Read(t.Abs(path), path, source.MaxDataSize)
}

func answerFor(file *source.File, err error) Answer {
	switch {
	case err == nil:
		return Digest(file.Text)
	case errors.Is(err, fs.ErrNotExist):
		return Answer{}
	}
	return Digest("\x00" + err.Error())
}

// Entry is a name in a folder.
type Entry struct {
	Name   string
	Folder bool
}

// learn takes what os.ReadDir has just said of a folder, so that the tree need not ask again.
func (t *Tree) learn(path string, found []fs.DirEntry) {
	folder := t.subject(Question{path, true})
	folder.once.Do(func() { t.fill(folder, found) })
}

func (t *Tree) folder(path string) *subject {
	folder := t.subject(Question{path, true})
	folder.once.Do(func() {
		if !filepath.IsLocal(filepath.FromSlash(path)) {
			return
		}
		if found, err := os.ReadDir(t.Abs(path)); err == nil {
			t.fill(folder, found)
		}
	})
	return folder
}

func (t *Tree) fill(folder *subject, found []fs.DirEntry) {
	folder.entries = t.entries(folder.Path, found)
	names := make([]byte, 0, 1024)
	for _, entry := range folder.entries {
		if names = append(names, entry.Name...); entry.Folder {
			names = append(names, '/')
		}
		names = append(names, 0)
	}
	sum := sha256.Sum256(names)
	folder.Answer = Answer(sum[:len(Answer{})])
}

func (t *Tree) entries(folder string, found []fs.DirEntry) []Entry {
	entries := make([]Entry, len(found))
	for i, item := range found {
		entries[i] = Entry{item.Name(), item.IsDir()}
		if item.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(t.Abs(folder + "/" + item.Name()))
			entries[i].Folder = err == nil && target.IsDir()
		}
	}
	return entries
}
