// Package stack reads what a JavaScript repository's lint configuration and CI workflows do
// with its tests. It executes none of them.
package stack

import "github.com/testvet/testvet/internal/workspace"

// Stack is the tooling of a repository.
type Stack struct {
	Packages workspace.Packages
	Files    *workspace.View // its Problems name the files that could not be read

	tree     *workspace.Tree
	commands []command // what CI runs
}

// Open reads the manifests and workflows among a tree's scanned files.
func Open(tree *workspace.Tree) *Stack {
	s := &Stack{Files: tree.Record(), tree: tree}
	s.Packages = tree.Packages(s.Files)
	for _, file := range s.workflows() {
		s.readSteps(s.readYAML(file), command{workflow: file, dir: "."})
	}
	return s
}

// read returns a file's text, and notes a problem if the file is there but cannot be read.
func (s *Stack) read(file string) (string, bool) {
	read, err := s.Files.Read(file)
	if err != nil {
		if s.Files.Exists(file) {
			s.Files.Problem(file, err.Error())
		}
		return "", false
	}
	return read.Text, true
}
