package gdscript_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/analysis/link"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/gdscript"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/rules"
	"github.com/testvet/testvet/treesitter"
)

func load(t *testing.T, files *workspace.View, text string) *model.File {
	t.Helper()
	file, err := gdscript.New(treesitter.Parse).Load(files, &source.File{Path: "game/test/test_a.gd", Text: text})
	if err != nil || file == nil {
		t.Fatal("not loaded:", err)
	}
	file.Outside = files
	link.File(file, link.Helpers{})
	return file
}

func noFiles(tb testing.TB) *workspace.View { return workspace.NewTree(tb.TempDir(), nil).Record() }

func TestClassify(t *testing.T) {
	files := workspace.NewTree(testenv.Project(t, `
-- Tests/late.gd --
`+strings.Repeat("# preamble\n", 1000)+`func test_a(): pass
-- Tests/helper.gd --
func make(): pass
-- addons/map/test/test_map.gd --
func test_a(): pass
`), nil).Record()
	for _, c := range []struct {
		path  string
		named bool
		want  lang.Verdict
	}{
		{"Tests/late.gd", false, lang.IsTest},
		{"Tests/helper.gd", false, lang.NotTest},
		{"game/hero.gd", false, lang.Maybe},
		{"addons/map/test/test_map.gd", false, lang.NotTest},
		{"addons/map/test/test_map.gd", true, lang.IsTest},
	} {
		if got := gdscript.New(nil).Classify(files, c.path, c.named); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestSniffWantsARunnerOutsideTestFolders(t *testing.T) {
	for head, want := range map[string]bool{
		"class_name A extends GdUnitTestSuite\r\n": true,
		"extends 'res://addons/gut/test.gd'":       true,
		"extends GutTest # of the hero":            true,
		"extends Node\nfunc test_spawn(): pass":    false,
	} {
		if got := gdscript.New(nil).Sniff(head); got != want {
			t.Errorf("%q: got %v", head, got)
		}
	}
}

func TestTestsAreFoundAndNamed(t *testing.T) {
	file := load(t, noFiles(t), `
func test_first(): pass
class TestInner extends GutTest:
	func test_inner(): pass
class Stub:
	func test_mode(): pass
static func test_data(): pass
func test_last(): pass
`)
	var got []string
	for _, test := range file.Tests {
		got = append(got, test.FullName())
	}
	if want := []string{"test_first", "TestInner > test_inner", "test_last"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheRunnerIsFoundThroughBaseScripts(t *testing.T) {
	files := workspace.NewTree(testenv.Project(t, `
-- game/project.godot --
-- game/test/base.gd --
class_name Arena
extends "../shared/root.gd"
-- game/shared/root.gd --
extends GdUnitTestSuite
-- game/test/loop.gd --
extends "loop.gd"
`), nil).Record()
	for base, want := range map[string]string{`"res://test/base.gd"`: "gdunit4", "Arena": "gdunit4", "GutTest": "gut", `"loop.gd"`: ""} {
		if got := load(t, files, "extends "+base+"\nfunc test_a(): unknown()").Dialect.Runner; got != want {
			t.Errorf("extends %s: got %q", base, got)
		}
	}
}

func TestConstantsAreEvaluated(t *testing.T) {
	for code, want := range map[string]string{
		`"a\t\"b\" \u00e9"`:  "a\t\"b\" é",
		`r'\d' + &"name"`:    `\dname`,
		"'''a\r\n'b'c'''":    "a\n'b'c",
		`"slot_%d.cfg" % id`: "slot_" + model.Unknown,
		`0x10 * 1_0 + LATER`: "160.5",
	} {
		file := load(t, noFiles(t), "func a(id): f("+code+")\nconst LATER = .5")
		if got := file.Text(file.Calls()[0].Arg(0)); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func FuzzAnalysis(f *testing.F) {
	f.Add("extends GutTest\nclass_name A\nvar a: A.B = 1:\n\tget: return a\nfunc test_a(do_skip = true):\n\tfor i in randi():\n\t\tmatch i:\n" +
		"\t\t\t[var b]: super(b if a else {c = 1})\n\tif a: yield(.f(), 'x')\n\telif b: assert_eq(a, func(): await wait_seconds(1))\n" +
		"class TestB:\n\tclass C extends 'a.gd'.D: pass\n")
	var enabled []rule.Enabled
	for _, r := range rules.All() {
		enabled = append(enabled, rule.Enabled{Rule: r})
	}
	files := noFiles(f)
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 1000 || lang.IsGenerated(text) { // either may be refused
			return
		}
		if notices := rule.Run(load(t, files, text), enabled, false).Notices; len(notices) > 0 {
			t.Error(notices)
		}
	})
}
