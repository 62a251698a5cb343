package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
)

func questions(v *View) string {
	var all []string
	for _, question := range v.Basis().Questions() {
		all = append(all, fmt.Sprint(question))
	}
	slices.Sort(all)
	return fmt.Sprint(all)
}

func TestEveryUserOfASharedResultInheritsItsRecord(t *testing.T) {
	tree := NewTree(testenv.Project(t, "-- lib/a.ts --\none"), nil)
	var computed atomic.Int32
	inner := func(files *View) string {
		computed.Add(1)
		files.Problem("lib/b.ts", "broken")
		text, _ := files.Read("lib/a.ts")
		return text.Text
	}
	var users sync.WaitGroup
	for range 8 {
		users.Go(func() {
			files := tree.Record()
			text := Share(files, "outer", func(files *View) string { return Share(files, 1, inner) + Share(files, 1, inner) })
			files.IsFile("lib/missing.ts")
			files.IsFolder("other")
			if got, want := questions(files), "[{. true} {lib true} {lib/a.ts false}]"; got != want || text != "one\none\n" || files.Problems()["lib/b.ts"] != "broken" {
				t.Errorf("got %q, %v and %s, want %s", text, files.Problems(), got, want)
			}
		})
	}
	users.Wait()
	if other := tree.Record(); computed.Load() != 1 || len(other.Problems())+len(other.Basis().Questions()) > 0 {
		t.Errorf("computed %d times; another view has %v", computed.Load(), other.Problems())
	}
}

func TestAnswersChangeWithWhatTheyDescribeOnly(t *testing.T) {
	root := testenv.Project(t, "-- lib/a.ts --\none")
	answers := func() [3]Answer {
		tree := NewTree(root, nil)
		return [3]Answer{tree.Answer(Question{"lib/a.ts", false}), tree.Answer(Question{"lib/b.ts", false}), tree.Answer(Question{"lib", true})}
	}
	first := answers()
	testenv.WriteFile(t, root, "lib/a.ts", "two")
	second := answers()
	testenv.WriteFile(t, root, "lib/b.ts", "")
	third := answers()
	if first[0] == second[0] || first[2] != second[2] || second[0] != third[0] || second[1] != (Answer{}) || third[1] == second[1] || third[2] == second[2] {
		t.Errorf("got %x, %x and %x", first, second, third)
	}
	learnt := NewTree(filepath.Join(root, "elsewhere"), nil)
	entries, _ := os.ReadDir(filepath.Join(root, "lib"))
	if learnt.learn("lib", entries); learnt.Answer(Question{"lib", true}) != third[2] {
		t.Error("a folder that was learnt has another answer than one that was read")
	}
}

func TestTheOverlayWinsAndNothingOutsideTheRootExists(t *testing.T) {
	root := testenv.Project(t, "-- secret.ts --\n-- project/a.ts --\nsaved")
	files := NewTree(filepath.Join(root, "project"), map[string]*source.File{"a.ts": {Text: "unsaved"}}).Record()
	if text, err := files.Read("a.ts"); err != nil || text.Text != "unsaved" {
		t.Errorf("got %v, %v", text, err)
	}
	if _, err := files.Read("../secret.ts"); !errors.Is(err, fs.ErrNotExist) || len(files.List("..")) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestForgettingLeavesExistingViewsTheirResults(t *testing.T) {
	tree, computed := NewTree(t.TempDir(), nil), 0
	ask := func(view *View) int { return Share(view, "key", func(*View) int { computed++; return computed }) }
	first, older := ask(tree.Record()), tree.Record()
	tree.Forget()
	if old, fresh := ask(older), ask(tree.Record()); old != first || fresh == first {
		t.Errorf("got %d, then %d from an older view and %d from a new one", first, old, fresh)
	}
}
