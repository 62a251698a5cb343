// Package cache keeps each file's findings between runs. A result counts only for the same
// binary, settings and content, and only while every question that its analysis asked about
// other files gets the same answer.
package cache

import (
	"io"
	"sync"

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
	basis  *workspace.Basis
	result Result
}

// Cache is one project's results under one set of settings. It is safe for concurrent use.
// It is only ever a shortcut: whatever cannot be read or written is done without.
type Cache struct {
	file   string
	stale  workspace.FactSearch
	stored map[string]*entry // as loaded; never changed

	mu    sync.Mutex
	added map[string]*entry
}

// Open loads the results that were saved in folder under a key, which names the project and
// all settings. Questions are put to tree.
func Open(folder string, tree *workspace.Tree, key ...string) *Cache {
	c := &Cache{file: fileFor(folder, key), added: map[string]*entry{}}
	c.stale.Wanted = func(fact *workspace.Fact) bool { return tree.Answer(fact.Question) != fact.Answer }
	if data, err := source.ReadBytes(c.file, maxFolderSize); err == nil {
		c.stored = decode(data)
	}
	return c
}

// Get returns a file's result with what it rests on, if it still holds for the text with this workspace.Digest.
// Otherwise the basis is nil. The caller must change neither.
func (c *Cache) Get(path string, digest workspace.Answer) (Result, *workspace.Basis) {
	stored := c.stored[path]
	if stored == nil || stored.digest != digest || c.stale.Finds(stored.basis) {
		return Result{}, nil
	}
	return stored.result, stored.basis
}

// Put adds a file's result, with what it rests on.
func (c *Cache) Put(path string, digest workspace.Answer, basis *workspace.Basis, result Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.added[path] = &entry{digest, basis, result}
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
