package driver

import (
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/testvet/testvet/internal/analysis/link"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang/golang"
	"github.com/testvet/testvet/internal/lang/golang/lower"
	"github.com/testvet/testvet/internal/workspace"
)

// Load lowers and links the test files of a typed driver's pass. It reads helpers and go.mod from disk,
// as the command line does: the drivers key their caches by a package's dependencies, so they notice a change.
func Load(pass *analysis.Pass, helpers link.Helpers) ([]*model.File, error) {
	var files []*model.File
	var tree *workspace.Tree
	var root string
	for _, syntax := range pass.Files {
		name := pass.Fset.File(syntax.FileStart).Name()
		if !strings.HasSuffix(name, "_test.go") {
			continue
		}
		absolute, err := filepath.Abs(name)
		if err != nil {
			return nil, err
		}
		if tree == nil {
			root = rootAbove(filepath.Dir(absolute))
			tree = workspace.NewTree(root, nil)
		}
		relative, err := filepath.Rel(root, absolute)
		if err != nil {
			return nil, err
		}
		unit, err := unitOf(pass, syntax, filepath.ToSlash(relative))
		if err != nil {
			return nil, fmt.Errorf("%s was not analysed: %w", name, err)
		}
		view := tree.Record()
		if file := golang.Load(view, unit); file != nil {
			file.Outside = view
			link.File(file, helpers)
			files = append(files, file)
		}
	}
	return files, nil
}

// rootAbove returns the git work tree around a folder, else its module, else the folder.
func rootAbove(folder string) string {
	if root, inGit := gitrepo.Root(folder); inGit {
		return root
	}
	for at := folder; at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, "go.mod")); err == nil {
			return at
		}
	}
	return folder
}

func unitOf(pass *analysis.Pass, syntax *ast.File, path string) (lower.Unit, error) {
	file, read := pass.Fset.File(syntax.FileStart), pass.ReadFile
	if read == nil { // as under golangci-lint
		read = os.ReadFile
	}
	saved, err := read(file.Name())
	if err != nil {
		return lower.Unit{}, err
	}
	if len(saved) != file.Size() {
		return lower.Unit{}, fmt.Errorf("it changed after it was parsed; run %s again", pass.Analyzer.Name)
	}
	text := strings.TrimPrefix(string(saved), "\uFEFF")
	return lower.Unit{
		Source: &source.File{Path: path, Text: text}, Syntax: syntax, Zero: file.Pos(len(saved) - len(text)),
		Info: pass.TypesInfo, Fset: pass.Fset, Package: pass.Pkg,
	}, nil
}

// Pos converts an offset in a Go file.
func Pos(file *model.File, offset uint32) token.Pos {
	return file.Dialect.Frontend.(lower.Unit).Zero + token.Pos(offset)
}
