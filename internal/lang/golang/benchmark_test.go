package golang_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/analysis/link"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang/golang"
	"github.com/testvet/testvet/internal/workspace"
)

// BenchmarkLoad sets lowering and linking beside go/parser alone, on the tests under
// $TESTVET_BENCH_GO, or else on this repository's.
func BenchmarkLoad(b *testing.B) {
	root := os.Getenv("TESTVET_BENCH_GO")
	if root == "" {
		root = "../../.."
	}
	var tests []*source.File
	size := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, "_test.go") {
			if src, err := source.Read(root+"/"+path, path, source.MaxCodeSize); err == nil {
				tests, size = append(tests, src), size+len(src.Text)
			}
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	b.Run("parser", func(b *testing.B) {
		b.SetBytes(int64(size))
		for b.Loop() {
			for _, src := range tests {
				_, _ = parser.ParseFile(token.NewFileSet(), src.Path, src.Text, parser.SkipObjectResolution)
			}
		}
	})
	b.Run("model", func(b *testing.B) {
		b.SetBytes(int64(size))
		for b.Loop() {
			tree := workspace.NewTree(root, nil)
			for _, src := range tests {
				if file, _ := (golang.Frontend{}).Load(tree.Record(), src); file != nil {
					link.File(file, link.Helpers{})
				}
			}
		}
	})
}
