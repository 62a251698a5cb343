package reach

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/workspace"
)

// IsTestIDAttribute reports whether an attribute is one that teams use for test ids.
func IsTestIDAttribute(name string) bool {
	return slices.Contains([]string{"data-testid", "data-test-id", "data-test", "data-cy", "data-qa", "data-pw", "data-e2e", "data-test-subj"}, name)
}

// scanTestIDs returns the literal test ids in a text.
func scanTestIDs(text string) []string {
	var ids []string
	for {
		start := strings.Index(text, "data-")
		if start < 0 {
			return ids
		}
		name, value, _ := strings.Cut(text[start:min(start+256, len(text))], "=")
		if inSelector := strings.HasSuffix(text[:start], "["); IsTestIDAttribute(name) && !inSelector {
			ids = append(ids, quotedAt(strings.TrimPrefix(value, "{")))
		}
		text = text[start+len("data-"):]
	}
}

// Test is the graph as one test file sees it. Nothing of that file is shared, so an editor's change of it spoils nothing.
type Test struct {
	Graph
	path string
	own  func() *module
	uses func() []string
}

// From starts at a test file.
func (g Graph) From(test *source.File) Test {
	own := sync.OnceValue(func() *module { return scan(test) })
	return Test{g, test.Path, own, sync.OnceValue(func() []string { return g.imports(test.Path, own()) })}
}

func (t Test) idsIn(path string) []string {
	if path == t.path {
		return t.own().testIDs
	}
	return load(t.Files, path).testIDs
}

func (t Test) importsOf(path string) []string {
	if path == t.path {
		return t.uses()
	}
	return t.Imports(path)
}

// nearby bounds the search from one test file, and with it what its cached result depends on.
const nearby = 60 // modules

// NearestWithTestIDs returns, for each id, the modules that spell it and are fewest imports away
// from the test file, which itself comes first.
func (t Test) NearestWithTestIDs(ids []string) map[string][]string {
	found, seen := map[string][]string{}, map[string]bool{t.path: true}
	for level := []string{t.path}; len(level) > 0; {
		for _, id := range ids {
			if len(found[id]) == 0 {
				found[id] = slices.DeleteFunc(slices.Clone(level), func(path string) bool { return !slices.Contains(t.idsIn(path), id) })
			}
		}
		if len(seen) > nearby || !slices.ContainsFunc(ids, func(id string) bool { return len(found[id]) == 0 }) {
			break
		}
		var next []string
		for _, from := range level {
			if len(seen) > nearby {
				break
			}
			for _, to := range t.importsOf(from) {
				if !seen[to] {
					seen[to], next = true, append(next, to)
				}
			}
		}
		level = next
	}
	return found
}

// largestSearch is the number of folders and JSX files above which a project is not searched.
const largestSearch = 8000

type everywhereKey struct{}

// AllWithTestIDs returns, for each test id, the project's JSX files that spell it. It serves
// end-to-end tests, which import nothing of what they see.
func (g Graph) AllWithTestIDs() map[string][]string {
	return workspace.Share(g.Files, everywhereKey{}, func(files *workspace.View) map[string][]string {
		var sources []string
		for folders, listed := []string{"."}, 0; len(folders) > 0; folders = folders[1:] {
			if listed++; listed+len(sources) > largestSearch {
				return nil
			}
			for _, entry := range files.List(folders[0]) {
				switch name := path.Join(folders[0], entry.Name); {
				case !isProduct(entry):
				case entry.Folder:
					folders = append(folders, name)
				default:
					sources = append(sources, name)
				}
			}
		}
		found := map[string][]string{}
		for _, name := range sources {
			if src, err := files.Read(name); err == nil {
				for _, id := range scanTestIDs(src.Text) {
					if !slices.Contains(found[id], name) {
						found[id] = append(found[id], name)
					}
				}
			}
		}
		return found
	})
}

func isProduct(entry workspace.Entry) bool {
	if entry.Folder {
		return !strings.HasPrefix(entry.Name, ".") && !strings.HasPrefix(entry.Name, "__") &&
			!slices.Contains([]string{"node_modules", "vendor", "dist", "build", "out", "coverage", "target", "public"}, entry.Name)
	}
	stem, extension := strings.TrimSuffix(entry.Name, path.Ext(entry.Name)), path.Ext(entry.Name)
	return (extension == ".tsx" || extension == ".jsx") && !slices.Contains([]string{".test", ".spec", ".stories", ".cy"}, path.Ext(stem))
}

// ImportsHolding returns the modules that the test imports and whose text holds some words.
func (t Test) ImportsHolding(words string) []string {
	return slices.DeleteFunc(slices.Clone(t.uses()), func(path string) bool {
		src, err := t.Files.Read(path)
		return err != nil || !strings.Contains(src.Text, words)
	})
}
