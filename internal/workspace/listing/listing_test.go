package listing

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/base/testenv"
)

func project(t *testing.T, files string) string {
	root := testenv.Project(t, "")
	for name := range strings.FieldsSeq(files) {
		testenv.WriteFile(t, root, name, "")
	}
	return root
}

func expect(t *testing.T, root, folder, want string) {
	t.Helper()
	files, notices := New(root).Files(t.Context(), folder)
	if diff := cmp.Diff(strings.Fields(want), files); diff != "" || len(notices) > 0 {
		t.Errorf("%s%v", diff, notices)
	}
}

func TestSkipsWhatIsNotTheProjects(t *testing.T) {
	root := project(t, `package.json a/node_modules/x.js vendor/x.go pkg/testdata/x.go .next/x.js
		dist/a.test.js dist/a.d.ts build/build_test.go build/script.test.ts src/build/a.test.js .github/a.test.js`)
	expect(t, root, ".", ".github/a.test.js build/build_test.go build/script.test.ts package.json src/build/a.test.js")
	expect(t, root, "vendor", "vendor/x.go")
}

func TestHonoursGitignoreOutsideGitAndFromAbove(t *testing.T) {
	root := project(t, "src/a.ts src/a.gen.ts src/keep.gen.ts src/tmp/b.ts src/{a,b}.ts")
	testenv.WriteFile(t, root, ".gitignore", "\uFEFF*.gen.ts \r\n# a.ts\r\n!keep*\r\n/src/tmp/\r\n{a,b}.ts")
	expect(t, root, "src", "src/a.ts src/keep.gen.ts")
}

func TestListsTrackedFilesThatAPatternNamesAndNoSubmodule(t *testing.T) {
	root := project(t, "cmd/app/a_test.go cmd/app/untracked.go cmd/app/vendor/x.go cmd/apple.go forced.log other.log sub/.git sub/x.go")
	testenv.WriteFile(t, root, ".gitignore", "app\n*.log\n")
	testenv.Git(t, root, "init")
	testenv.Git(t, root, "add", "-f", "cmd/app/a_test.go", "cmd/app/vendor", "forced.log")
	expect(t, root, ".", ".gitignore cmd/app/a_test.go cmd/apple.go forced.log")
}

func TestLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links")
	}
	root, elsewhere := project(t, "src/a.ts"), project(t, "b.ts")
	for link, target := range map[string]string{
		"src/loop": "..", "self": "self", "twin.ts": "src/a.ts", "broken.ts": "gone", "outer.ts": filepath.Join(elsewhere, "b.ts"),
	} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, root, ".", "broken.ts outer.ts self src/a.ts")
}

func TestAFolderThatCannotBeReadGivesANotice(t *testing.T) {
	_, notices := New(project(t, "plain")).Files(t.Context(), "plain")
	if len(notices) != 1 || notices[0].File != "plain" || !strings.Contains(notices[0].Message, "cannot be read") {
		t.Errorf("got %v", notices)
	}
}

func TestEachRepositoryUnderAPlainFolderHasItsOwnPatterns(t *testing.T) {
	root := project(t, "one/src/a.ts one/src/a.gen.ts one/src/local.ts two/a.gen.ts two/b1.ts two/é.ts")
	testenv.Git(t, filepath.Join(root, "one"), "init")
	testenv.WriteFile(t, root, "one/.gitignore", "*.gen.ts\n")
	testenv.WriteFile(t, root, "one/.git/info/exclude", "local.ts\n")
	testenv.WriteFile(t, root, "two/.gitignore", "b[[:digit:]].ts\né.ts\n")
	expect(t, root, ".", "one/.gitignore one/src/a.ts two/.gitignore two/a.gen.ts")
	expect(t, root, "one/src", "one/src/a.ts")
}

func TestWithoutGitAllIsListedWithANotice(t *testing.T) {
	root := project(t, "a/a.ts b/.gitignore")
	testenv.WriteFile(t, root, "a/.gitignore", "*.ts")
	t.Setenv("PATH", t.TempDir())
	files, notices := New(root).Files(t.Context(), ".")
	if !slices.Contains(files, "a/a.ts") || len(notices) != 1 || !strings.Contains(notices[0].Message, "install git") {
		t.Errorf("got %v and %v", files, notices)
	}
}
