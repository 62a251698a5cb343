package fix

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
)

type rewrite struct {
	pattern, text string
	unsafe        bool
	header        string // inserted at the top, unless it is there
}

// rewriting stands in for a linter. A text with "(((" does not parse.
func rewriting(rewrites ...rewrite) Analyze {
	return func(file *source.File) (found []finding.Finding, parsed bool) {
		for _, r := range rewrites {
			for _, match := range regexp.MustCompile(r.pattern).FindAllStringIndex(file.Text, -1) {
				fix := replacing(file, match[0], match[1], r.text)
				fix.Safe = !r.unsafe
				if !strings.Contains(file.Text, r.header) {
					fix.Edits = append(fix.Edits, replacing(file, 0, 0, r.header).Edits...)
				}
				found = append(found, finding.Finding{Fix: fix})
			}
		}
		return found, !strings.Contains(file.Text, "(((")
	}
}

func replacing(file *source.File, lo, hi int, text string) *finding.Fix {
	at := finding.Location{File: file.Path, Span: source.Span{Lo: uint32(lo), Hi: uint32(hi)}}
	return &finding.Fix{Edits: []finding.Edit{{Location: at, Text: text}}}
}

func TestSettle(t *testing.T) {
	for _, c := range []struct {
		name, text, want string
		rewrites         []rewrite
		unsafe           bool
		fixed, remaining int
		err              error
	}{
		{name: "one fix enables the next", text: "a a", want: "c c", fixed: 4,
			rewrites: []rewrite{{pattern: "a", text: "b"}, {pattern: "b", text: "c"}}},
		{name: "an overlapping fix waits for the next round", text: "abc", want: "xy", fixed: 2,
			rewrites: []rewrite{{pattern: "ab", text: "xb"}, {pattern: "bc", text: "y"}}},
		{name: "a shared edit is made once", text: strings.Repeat("a", 30), want: "use;" + strings.Repeat("b", 30), fixed: 30,
			rewrites: []rewrite{{pattern: "a", text: "b", header: "use;"}}},
		{name: "two insertions at one place take turns", text: " a b", want: "2;1; x y", fixed: 2,
			rewrites: []rewrite{{pattern: "a", text: "x", header: "1;"}, {pattern: "b", text: "y", header: "2;"}}},
		{name: "unsafe fixes wait to be asked for", text: "a", want: "a", remaining: 1,
			rewrites: []rewrite{{pattern: "a", text: "b", unsafe: true}}},
		{name: "unsafe fixes on request", text: "a", want: "b", unsafe: true, fixed: 1,
			rewrites: []rewrite{{pattern: "a", text: "b", unsafe: true}}},
		{name: "new lines end like their neighbours", text: "a\r\nx\na\nx\r\na", want: "b\r\nc\r\nx\nb\nc\nx\r\nb\r\nc", fixed: 3,
			rewrites: []rewrite{{pattern: "a", text: "b\nc"}}},
		{name: "a fix that changes nothing", text: "a", want: "a", remaining: 1,
			rewrites: []rewrite{{pattern: "a", text: "a"}}},
		{name: "a result that does not parse", text: "a", want: "a", remaining: 1, err: errBroken,
			rewrites: []rewrite{{pattern: "a", text: "b"}, {pattern: "b", text: "((("}}},
		{name: "a file that does not parse", text: "a(((", want: "a(((", remaining: 1, err: errSyntax,
			rewrites: []rewrite{{pattern: "a", text: "b"}}},
		{name: "rules that disagree", text: "a", want: "a", remaining: 1, err: errUnsettled,
			rewrites: []rewrite{{pattern: "a", text: "b"}, {pattern: "b", text: "a"}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Settle(&source.File{Path: "a.ts", Text: c.text}, rewriting(c.rewrites...), c.unsafe)
			if !errors.Is(err, c.err) || got.After.Text != c.want || got.Fixed != c.fixed || len(got.Remaining) != c.remaining {
				t.Errorf("got %q, %d fixed, %d left, error %v; want %q, %d, %d, %v",
					got.After.Text, got.Fixed, len(got.Remaining), err, c.want, c.fixed, c.remaining, c.err)
			}
		})
	}
}

func TestApplyMakesEachFixWhollyOrNotAtAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	file := &source.File{Path: "a.ts", Text: strings.Repeat(".", 40)}
	for range 500 {
		var fixes []*finding.Fix
		for mark := 'a'; mark < 'i'; mark++ {
			first, second := random.IntN(44), random.IntN(44) // some lie past the end
			fix := replacing(file, first, first+random.IntN(4), string(mark))
			fix.Edits = append(fix.Edits, replacing(file, second, second+random.IntN(4), strings.ToUpper(string(mark))).Edits...)
			fixes = append(fixes, fix)
		}
		text, applied := apply(file, fixes)
		whole := 0
		for mark := 'a'; mark < 'i'; mark++ {
			if strings.ContainsRune(text, mark) != strings.Contains(text, strings.ToUpper(string(mark))) {
				t.Fatalf("half of fix %c is in %q", mark, text)
			}
			whole += strings.Count(text, string(mark))
		}
		if whole != applied {
			t.Fatalf("%q holds %d fixes, but %d were counted", text, whole, applied)
		}
	}
}

func TestGitAppliesTheDiffFromAnyFolder(t *testing.T) {
	names := []string{"src/a.ts", "src/größe 1.ts"}
	if runtime.GOOS != "windows" {
		names = append(names, "src/\"a\"\n+++ b.ts")
	}
	root, patch := t.TempDir(), ""
	testenv.Git(t, root, "init")
	for _, name := range names {
		testenv.WriteFile(t, root, name, "\uFEFFold\r\nend")
		patch += settleOnDisk(t, root, name).Diff()
	}
	testenv.WriteFile(t, root, "src/patch", patch)
	testenv.Git(t, filepath.Join(root, "src"), "apply", "patch")
	for _, name := range names {
		wantContent(t, filepath.Join(root, name), "\uFEFFnew\r\nend")
	}
}

func settleOnDisk(t *testing.T, root, name string) Result {
	t.Helper()
	file, err := source.Read(filepath.Join(root, name), name, source.MaxCodeSize)
	if err != nil {
		t.Fatal(err)
	}
	result, err := Settle(file, rewriting(rewrite{pattern: "old", text: "new"}), false)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func write(t *testing.T, path string, data []byte, mode os.FileMode) {
	t.Helper()
	if err := os.WriteFile(path, data, mode); err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestSaveKeepsEncodingAndMode(t *testing.T) {
	for text, encoding := range map[string]source.Encoding{
		"old // caf\xe9\n":    {},
		"old // 日本\r\n":       {BOM: true},
		"old // 😀 little\r\n": {BOM: true, UTF16: binary.LittleEndian},
		"old // big endian\n": {UTF16: binary.BigEndian, BOM: true},
	} {
		root := t.TempDir()
		path := filepath.Join(root, "a.ts")
		write(t, path, encoding.Encode(text), 0o700)
		result := settleOnDisk(t, root, "a.ts")
		if err := errors.Join(result.Save(root), result.Save(root)); err != nil {
			t.Fatal(err)
		}
		wantContent(t, path, string(encoding.Encode(strings.Replace(text, "old", "new", 1))))
		if info, _ := os.Stat(path); info.Mode().Perm() != 0o700 && runtime.GOOS != "windows" {
			t.Errorf("mode is %v", info.Mode())
		}
	}
}

func TestSaveLeavesAChangedFileAlone(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "a.ts")
	write(t, path, []byte("old 1"), 0o600)
	result := settleOnDisk(t, root, "a.ts")
	write(t, path, []byte("old 2"), 0o600)
	if err := result.Save(root); !errors.Is(err, errChanged) {
		t.Errorf("got error %v", err)
	}
	wantContent(t, path, "old 2")
}

func TestSaveLeavesAReadOnlyFileAlone(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "a.ts"), []byte("old"), 0o400)
	if err := settleOnDisk(t, root, "a.ts").Save(root); !errors.Is(err, errReadOnly) {
		t.Errorf("got error %v", err)
	}
	wantContent(t, filepath.Join(root, "a.ts"), "old")
}

func TestSaveStaysInsideTheProject(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	target := filepath.Join(outside, "a.ts")
	write(t, target, []byte("old"), 0o600)
	if err := errors.Join(os.Symlink(target, filepath.Join(root, "a.ts")), os.Symlink(outside, filepath.Join(root, "dir"))); err != nil {
		t.Skipf("this system has no symbolic links: %v", err)
	}
	for _, name := range []string{"a.ts", "dir/a.ts", "../" + filepath.Base(outside) + "/a.ts"} {
		if err := settleOnDisk(t, root, name).Save(root); !errors.Is(err, errOutside) {
			t.Errorf("%s: got error %v", name, err)
		}
	}
	wantContent(t, target, "old")
}
