// Package cache keeps each file's findings between runs. A result counts only for the same
// binary, settings and content, and only while every question that its analysis asked about
// other files gets the same answer.
package cache

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/workspace"
)

// Result is what is kept of one file.
type Result struct {
	IsTest   bool
	Tests    int
	Ignored  int
	Findings []finding.Finding
}

type entry struct {
	digest workspace.Answer
	facts  []*fact
	result Result
}

// fact is a question with the answer that it got. Entries share it, so it is checked once.
type fact struct {
	question workspace.Question
	answer   workspace.Answer
	holds    atomic.Bool
}

// Cache is one project's results under one set of settings. It is safe for concurrent use.
// It is only ever a shortcut: whatever cannot be read or written is done without.
type Cache struct {
	file   string
	tree   *workspace.Tree
	stored map[string]*entry // as loaded; never changed

	mu    sync.Mutex
	added map[string]*entry
	facts map[workspace.Question]*fact
}

// Open loads the results that were saved in folder under a key, which names the project and
// all settings. Questions are put to tree.
func Open(folder string, tree *workspace.Tree, key ...string) *Cache {
	c := &Cache{file: fileFor(folder, key), tree: tree, added: map[string]*entry{}, facts: map[workspace.Question]*fact{}}
	if data, err := source.ReadBytes(c.file, maxFolderSize); err == nil {
		c.stored = decode(data)
	}
	return c
}

// Get returns a file's result if it still holds for the text with this workspace.Digest.
// The caller must not change it.
func (c *Cache) Get(path string, digest workspace.Answer) (Result, bool) {
	stored := c.stored[path]
	if stored == nil || stored.digest != digest {
		return Result{}, false
	}
	for _, f := range stored.facts {
		if !f.holds.Load() {
			if c.tree.Answer(f.question) != f.answer {
				return Result{}, false
			}
			f.holds.Store(true)
		}
	}
	return stored.result, true
}

// Asked returns the questions that a result from Get rests on.
func (c *Cache) Asked(path string) (asked []workspace.Question) {
	for _, f := range c.stored[path].facts {
		asked = append(asked, f.question)
	}
	return asked
}

// Put adds a file's result, with the questions that it rests on.
func (c *Cache) Put(path string, digest workspace.Answer, asked []workspace.Question, result Result) {
	added := &entry{digest, make([]*fact, len(asked)), result}
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, question := range asked {
		if added.facts[i] = c.facts[question]; added.facts[i] == nil {
			added.facts[i] = &fact{question: question, answer: c.tree.Answer(question)}
			c.facts[question] = added.facts[i]
		}
	}
	c.added[path] = added
}

// Save writes the cache if it has changed, without the files that are gone. Of two runs that
// save at once, the later wins whole.
func (c *Cache) Save(gone func(path string) bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	changed := len(c.added) > 0
	for path, stored := range c.stored {
		if gone(path) {
			changed = true
		} else if c.added[path] == nil {
			c.added[path] = stored
		}
	}
	if !changed {
		markUsed(c.file)
		return nil
	}
	return store(c.file, func(w io.Writer) error { return encode(w, c.added) })
}
