// Package project finds the tests among a project's files and loads them as linked models.
package project

import (
	"fmt"
	"maps"
	"slices"

	"github.com/testvet/testvet/internal/analysis/link"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/workspace"
)

// Options are the user's additions to what is on disk.
type Options struct {
	Overlay map[string]*source.File // unsaved buffers, by path
	Helpers link.Helpers
}

// Project is one run's view of the files under a root. It is safe for concurrent use.
type Project struct {
	Tree      *workspace.Tree
	frontends []lang.Frontend
	helpers   link.Helpers
}

// New opens the project at root. It reads nothing until it is asked.
func New(root string, options Options) *Project {
	return &Project{Tree: workspace.NewTree(root, options.Overlay), frontends: frontends(), helpers: options.Helpers}
}

func (p *Project) frontend(path string) lang.Frontend {
	for _, frontend := range p.frontends {
		if frontend.Handles(path) {
			return frontend
		}
	}
	return nil
}

// Handles reports whether a path has an extension that testvet reads.
func (p *Project) Handles(path string) bool { return p.frontend(path) != nil }

// Classify judges a file by its path. For a lang.Maybe, ask Sniff. See lang.Frontend for named.
func (p *Project) Classify(files *workspace.View, path string, named bool) lang.Verdict {
	if frontend := p.frontend(path); frontend != nil {
		return frontend.Classify(files, path, named)
	}
	return lang.NotTest
}

// Sniff reports whether a lang.Maybe file that starts with head is worth loading.
// It is a test file if it then has Tests.
func (p *Project) Sniff(path, head string) bool {
	frontend := p.frontend(path)
	return frontend != nil && frontend.Sniff(head)
}

// Load parses and links a file, and records in files what else that took. It returns nil for
// generated code and for a language that testvet does not read. An error, which can be a
// parser's timeout, names the cause and the next step but not the file.
func (p *Project) Load(files *workspace.View, src *source.File) (file *model.File, err error) {
	frontend := p.frontend(src.Path)
	if frontend == nil {
		return nil, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			file, err = nil, fmt.Errorf("its analysis crashed (%v); this is a bug in testvet, so report it with the file", cause)
		}
	}()
	if file, err = frontend.Load(files, src); file == nil {
		return nil, err
	}
	file.Outside = files
	link.File(file, p.helpers)
	return file, nil
}

// Notices says what of a loaded file, and of the files that it needs, could not be analysed.
// Ask after the rules have run, since they may read more.
func Notices(file *model.File) []finding.Notice {
	var notices []finding.Notice
	if len(file.Unparsed) > 0 {
		at := file.Source.Position(file.Unparsed[0].Lo)
		notices = append(notices, finding.Notice{File: file.Path(), Message: fmt.Sprintf(
			"it has a syntax error at line %d, column %d, so the code around it was not analysed; "+
				"fix the syntax, or report it if the code is valid", at.Line, at.Column)})
	}
	problems := file.Outside.Problems()
	for _, path := range slices.Sorted(maps.Keys(problems)) {
		notices = append(notices, finding.Notice{File: path, Message: problems[path]})
	}
	return notices
}
