package snapfile

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/base/testid"
)

// Layout is a runner's way to name and place the snapshots of a test file.
type Layout uint8

// The layouts, for a test file at tests/unit/Cart.EXT.
const (
	Jest   Layout = iota // and Vitest: entries in tests/unit/__snapshots__/Cart.EXT.snap
	Pest                 // tests/.pest/snapshots/unit/Cart/TEST[__2].snap
	Spatie               // tests/unit/__snapshots__/Cart__TEST__1.json, or .txt, .yml, ...
)

const (
	sibling    = "__snapshots__"
	pestFolder = ".pest/snapshots"
)

// Owner returns the test file to which a file of snapshots belongs by its path.
func Owner(snapshotPath string) (testPath string, layout Layout, ok bool) {
	folder, name := path.Dir(snapshotPath), path.Base(snapshotPath)
	if tests, rest, found := strings.Cut("/"+folder, "/"+pestFolder+"/"); found && path.Ext(name) == ".snap" {
		return strings.TrimPrefix(path.Join(tests, rest), "/") + ".php", Pest, true
	}
	if path.Base(folder) != sibling {
		return "", 0, false
	}
	if test, found := strings.CutSuffix(name, ".snap"); found {
		return path.Join(path.Dir(folder), test), Jest, slices.Contains(scriptExtensions[:], path.Ext(test))
	}
	class, rest, _ := strings.Cut(name, "__")
	if strings.HasSuffix(class, "Test") && strings.Contains(rest, "__") {
		return path.Join(path.Dir(folder), class+".php"), Spatie, true
	}
	return "", 0, false
}

var scriptExtensions = [...]string{".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts"}

// Places returns where a test file's snapshots may be: one file for Jest, folders for the others.
// Pest's is under the folder of all tests, which may be any that holds the file.
func (l Layout) Places(testPath string) []string {
	folder := path.Dir(testPath)
	switch l {
	case Jest:
		return []string{path.Join(folder, sibling, path.Base(testPath)+".snap")}
	case Spatie:
		return []string{path.Join(folder, sibling)}
	}
	var places []string
	for rest := strings.TrimSuffix(path.Base(testPath), ".php"); ; folder = path.Dir(folder) {
		places = append(places, path.Join(folder, pestFolder, rest))
		if folder == path.Dir(folder) {
			return places
		}
		rest = path.Join(path.Base(folder), rest)
	}
}

// EntryOf names the one snapshot in a Pest or Spatie file. The name leaves out the data set.
func (l Layout) EntryOf(snapshotPath, text string) Entry {
	name := strings.TrimSuffix(path.Base(snapshotPath), path.Ext(snapshotPath))
	if l == Spatie {
		_, name, _ = strings.Cut(name, "__")
		name, _, _ = strings.Cut(name, "__s-") // an id of the test's choosing
	}
	entry := Entry{Lines: CountLines(text), Bytes: len(text)}
	name, entry.Number = cutCounter(name, "__")
	name, _, _ = strings.Cut(strings.ReplaceAll(name, "_", " "), " with data set")
	entry.Name = strings.TrimSpace(name)
	return entry
}

// Fold makes a stored name and the titles that it came from comparable. Runners differ, also from
// one version to the next, in how they join titles and spell line breaks and punctuation.
func (l Layout) Fold(name string) string {
	if l == Jest {
		return testid.Fold(lineBreaks.Replace(name))
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
}

var lineBreaks = strings.NewReplacer(`\r`, " ", `\n`, " ")
