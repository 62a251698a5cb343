// Package stdlib patches the standard library, in an overlay, so that a test binary imposes the
// conditions that its environment names. The project's own files stay as they are, and the patched
// text is always the same, so Go's build cache keeps the result.
package stdlib

import (
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed added
var added embed.FS

// Overlay returns the files that replace or join those of the toolchain at goroot, by absolute path.
func Overlay(goroot string) (map[string][]byte, error) {
	files := map[string][]byte{}
	inLibrary := func(file string) string { return filepath.Join(goroot, "src", filepath.FromSlash(file)) }
	for _, p := range patches {
		file := inLibrary(p.file)
		text, err := files[file], error(nil)
		if text == nil {
			text, err = os.ReadFile(file)
		}
		if err == nil {
			text, err = p.apply(text)
		}
		switch {
		case err == nil:
			files[file] = text
		case !p.optional:
			return nil, fmt.Errorf("testvet does not know this version of Go's %s: %w", p.file, err)
		}
	}
	inBubble := "false"
	if strings.Contains(string(files[inLibrary("runtime/runtime2.go")]), "*synctestBubble") {
		inBubble = "gp.bubble != nil"
	}
	ordersMaps := files[inLibrary("internal/runtime/maps/table.go")] != nil
	return files, fs.WalkDir(added, "added", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !ordersMaps && strings.HasSuffix(file, "_maps.go.txt") {
			return err
		}
		text, err := added.ReadFile(file)
		files[inLibrary(strings.TrimSuffix(strings.TrimPrefix(file, "added/"), ".txt"))] = []byte(strings.Replace(string(text), "IN_BUBBLE", inBubble, 1))
		return err
	})
}

// patch changes one file. No patch adds a line, so stack traces keep their numbers.
type patch struct {
	file     string
	optional bool // some versions of Go lack it
	apply    func(text []byte) ([]byte, error)
}

// atStart puts a statement first in each of the functions, which are named as "Now" or "Mutex.Lock".
func atStart(statement string, functions ...string) func([]byte) ([]byte, error) {
	return func(text []byte) ([]byte, error) {
		file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		found := 0
		for _, declaration := range slices.Backward(file.Decls) {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil && slices.Contains(functions, nameOf(function)) {
				at := int(function.Body.Lbrace-file.FileStart) + 1
				text = slices.Concat(text[:at], []byte(statement+";"), text[at:])
				found++
			}
		}
		if found < len(functions) {
			return nil, fmt.Errorf("it lacks one of %s", strings.Join(functions, ", "))
		}
		return text, nil
	}
}

func nameOf(function *ast.FuncDecl) string {
	if function.Recv == nil {
		return function.Name.Name
	}
	receiver := function.Recv.List[0].Type
	if pointer, ok := receiver.(*ast.StarExpr); ok {
		receiver = pointer.X
	}
	return fmt.Sprintf("%v.%s", receiver, function.Name.Name)
}
