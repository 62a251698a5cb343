package gitrepo

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/base/testenv"
)

func committed(t *testing.T, archive string) string {
	root := testenv.Project(t, archive)
	testenv.Git(t, root, "init")
	commit(t, root)
	return root
}

func commit(t *testing.T, root string) {
	testenv.Git(t, root, "add", "-A")
	testenv.Git(t, root, "commit", "-m", "change")
}

func TestRootAndState(t *testing.T) {
	root := committed(t, "-- src/a.ts --\none\n")
	if got, inGit := Root(filepath.Join(root, "src")); got != root || !inGit {
		t.Errorf("Root = %s, %v", got, inGit)
	}
	testenv.WriteFile(t, root, "src/.testvet/history", "x")
	if id, dirty := State(t.Context(), root, ".testvet"); len(id) < 40 || dirty {
		t.Errorf("a change in an ignored folder gives %q, dirty = %v", id, dirty)
	}
	if _, dirty := State(t.Context(), root); !dirty {
		t.Error("an untracked file went unnoticed")
	}
}

func TestChangesSince(t *testing.T) {
	const odd = "größe \"a\" b.ts"
	root := committed(t, "-- a.ts --\n1\n2\n3\n4\n5\n6\n-- old.ts --\na\nb\nc\nd\n-- theirs.ts --\n1\n-- crlf.ts --\n1\n2\n-- "+odd+" --\n1\n")
	testenv.WriteFile(t, root, "theirs.ts", "changed on main\n")
	commit(t, root)
	testenv.Git(t, root, "checkout", "-b", "topic", "HEAD~")
	testenv.Git(t, root, "mv", "old.ts", "new.ts")
	testenv.WriteFile(t, root, "new.ts", "a\nb\nc\nd\ne\n")
	commit(t, root)
	testenv.WriteFile(t, root, "a.ts", "++ b/new.ts\nx\n1\n2\n4\nfive\n6\n")
	testenv.WriteFile(t, root, "crlf.ts", "1\r\n2\r\n")
	testenv.WriteFile(t, root, odd, "1\n2\n")
	testenv.WriteFile(t, root, "untracked.ts", "1\n")

	changes, err := ChangesSince(t.Context(), root, "main")
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string][]LineRange{
		"a.ts": {{1, 2}, {6, 6}}, "new.ts": {{5, 5}}, odd: {{2, 2}}, "untracked.ts": {{1, math.MaxInt}}, "theirs.ts": nil, "crlf.ts": nil,
	} {
		if diff := cmp.Diff(want, changes.Lines(file)); diff != "" {
			t.Errorf("%s: %s", file, diff)
		}
	}
	for line, want := range map[int]int{3: 1, 4: 2, 5: 4, 7: 6} {
		if got := changes.OldLine("a.ts", line); got != want || changes.Touches("a.ts", line, line) {
			t.Errorf("line %d was %d, want %d and untouched", line, got, want)
		}
	}
	old, err := changes.OldContents(t.Context(), []string{"new.ts", "untracked.ts", odd})
	if diff := cmp.Diff([][]byte{[]byte("a\nb\nc\nd\n"), nil, []byte("1\n")}, old); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestARevisionIsNeverAFlag(t *testing.T) {
	root := committed(t, "-- a.ts --\n1\n")
	if _, err := ChangesSince(t.Context(), root, "--output=x"); err == nil || !strings.Contains(err.Error(), "check the name") {
		t.Errorf("got %v", err)
	}
}

func TestGitRunsNoneOfTheProjectsPrograms(t *testing.T) {
	root := committed(t, "-- a.ts --\n1\n-- b.js --\n1\n-- .gitattributes --\n*.ts filter=own diff=own\n*.js filter=a=b\n")
	for _, key := range []string{"filter.own.clean", "filter.a=b.clean", "diff.own.textconv", "diff.external", "core.fsmonitor"} {
		testenv.Git(t, root, "config", key, "touch ran; cat")
	}
	testenv.Git(t, root, "config", "filter.own.required", "true")
	testenv.WriteFile(t, root, "a.ts", "2\n")
	testenv.WriteFile(t, root, "b.js", "2\n")
	changes, err := ChangesSince(t.Context(), root, "HEAD")
	if _, dirty := State(t.Context(), root); err != nil || !dirty || !changes.Touches("a.ts", 1, 1) {
		t.Errorf("the change was missed: %v", err)
	}
	if _, err := os.Stat(filepath.Join(root, "ran")); err == nil {
		t.Error("a program from the repository's configuration ran")
	}
}

func TestAPartialCloneFetchesNothing(t *testing.T) {
	origin := committed(t, "-- a.ts --\n1\n")
	testenv.WriteFile(t, origin, "a.ts", "2\n")
	commit(t, origin)
	testenv.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	root := t.TempDir()
	testenv.Git(t, root, "clone", "--filter=blob:none", "--no-local", origin, ".")
	testenv.Git(t, root, "config", "remote.origin.uploadpack", "touch ran; git-upload-pack")
	if _, err := ChangesSince(t.Context(), root, "HEAD~"); err == nil || !strings.Contains(err.Error(), "partial clone") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Join(root, "ran")); err == nil {
		t.Error("a program from the repository's configuration ran")
	}
}
