package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/testvet/testvet/"

// layers lists the packages from the bottom up. Each entry stands for its whole subtree, unless
// a longer entry claims part of it. A package imports only from earlier lines or its own entry.
var layers = [][]string{
	{"internal/base"},
	{"internal/workspace", "internal/analysis/syntax", "internal/runner/ingest"},
	{"internal/analysis", "treesitter"},
	{"internal/lang", "internal/lint/fix", "internal/lint/suppress", "internal/lint/baseline", "internal/lint/cache"},
	{"internal/lang/js", "internal/lang/golang", "internal/lang/php", "internal/lang/gdscript", "internal/lang/snapshots"},
	{"rules"},
	{"internal/config", "analyzers", "internal/lang/project"},
	{"internal/lint", "internal/runner"},
	{"internal/report", "sarif"},
	{"internal/suite", "internal/batch"},
	{"internal/audit"},
	{"internal/cli"},
	{"cmd"},
}

// owners are the only subtrees that may import these.
var owners = map[string]string{
	"C":                                 "treesitter",
	"github.com/smacker/go-tree-sitter": "treesitter",
	"github.com/owenrumney/go-sarif":    "sarif",
	"github.com/spf13/cobra":            "internal/cli",
}

// A rule family that serves every language reads the model alone.
func TestNeutralRulesImportNoFrontend(t *testing.T) {
	imports := importsByPackage(t)
	for _, family := range []string{"design", "flaky", "snapshot"} {
		pkg := "rules/internal/" + family
		if len(imports[pkg]) == 0 {
			t.Errorf("%s has no imports; was it moved?", pkg)
		}
		for _, imported := range imports[pkg] {
			if within(imported, module+"internal/lang") {
				t.Errorf("%s imports %s; add the fact to the model instead", pkg, imported)
			}
		}
	}
}

func within(pkg, subtree string) bool { return strings.HasPrefix(pkg+"/", subtree+"/") }

func placeOf(pkg string) (entry string, layer int) {
	for number, entries := range layers {
		for _, candidate := range entries {
			if within(pkg, candidate) && len(candidate) > len(entry) {
				entry, layer = candidate, number
			}
		}
	}
	return entry, layer
}

// importsByPackage reads the source, so it sees the files of every platform.
func importsByPackage(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := entry.Name(); entry.IsDir() && (slices.Contains([]string{"testdata", "examples", "node_modules"}, name) || name[0] == '.' && name != "..") {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		pkg := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), "../../")
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			imports[pkg] = append(imports[pkg], imported)
		}
		return nil
	})
	if err != nil || len(imports) == 0 {
		t.Fatalf("found %d packages: %v", len(imports), err)
	}
	return imports
}

func TestImportsPointOneWay(t *testing.T) {
	for pkg, imports := range importsByPackage(t) {
		entry, layer := placeOf(pkg)
		if entry == "" {
			t.Errorf("%s has no layer; give it one in this file", pkg)
			continue
		}
		for _, imported := range slices.Compact(slices.Sorted(slices.Values(imports))) {
			if ours, isOurs := strings.CutPrefix(imported, module); isOurs {
				if otherEntry, otherLayer := placeOf(ours); otherEntry != entry && otherLayer >= layer {
					t.Errorf("%s imports %s, which is not in a lower layer", pkg, ours)
				}
			}
			for library, owner := range owners {
				if within(imported, library) && !within(pkg, owner) {
					t.Errorf("%s imports %s, which only %s may", pkg, imported, owner)
				}
			}
		}
	}
}

func TestFewFoldersShowTheProduct(t *testing.T) {
	const most = 12
	folders, err := os.ReadDir("../../internal")
	if err != nil || len(folders) > most {
		t.Errorf("internal has %d folders, want at most %d (%v)", len(folders), most, err)
	}
}

// golangci-lint and go vet build these without a C compiler.
func TestAnalyzersNeedNoCgo(t *testing.T) {
	imports := importsByPackage(t)
	importers := map[string]string{}
	var queue []string
	for pkg := range imports {
		if within(pkg, "analyzers") || pkg == "cmd/testvet-go" {
			queue = append(queue, pkg)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, imported := range imports[queue[0]] {
			if imported == "C" || within(imported, "github.com/smacker/go-tree-sitter") {
				t.Fatalf("%s uses cgo, and the analyzer reaches it through %s", queue[0], importers[queue[0]])
			}
			if ours, isOurs := strings.CutPrefix(imported, module); isOurs && importers[ours] == "" {
				importers[ours] = queue[0]
				queue = append(queue, ours)
			}
		}
	}
}
