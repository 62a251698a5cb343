package lint

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/rules"
)

const sleepingTest = "test('größe', async () => {\n  await new Promise((done) => setTimeout(done, 9))\n  expect(a()).toBe(1)\n})\n"

func run(t testing.TB, options Options, paths ...string) *Result {
	t.Helper()
	linter, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	result, err := linter.Run(t.Context(), paths...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestABadFileGivesANoticeAndStopsNoOther(t *testing.T) {
	root := t.TempDir()
	causes := map[string]string{}
	for name, c := range map[string]struct{ text, cause string }{
		"large.test.ts":  {strings.Repeat("//\n", source.MaxCodeSize), "too large"},
		"binary.test.ts": {strings.Repeat("\x01\x02\x03", 50), "binary"},
		"cut.test.ts":    {"\xFF\xFEa\x00b", "cannot be decoded"},
		"syntax.test.ts": {"test('a', () => { ) ( })", "syntax error at line 1"},
		"deep.test.ts":   {strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000), "nests more than"},
	} {
		testenv.WriteFile(t, root, name, c.text)
		causes[name] = c.cause
	}
	testenv.WriteFile(t, root, "good.test.ts", sleepingTest)
	testenv.WriteFile(t, root, "video.ts", strings.Repeat("G\x01\x02\x03", 50))
	report := run(t, Options{Root: root}).Report
	if len(report.Findings) != 1 || len(report.Notices) != len(causes) {
		t.Errorf("got %v and %v", report.Findings, report.Notices)
	}
	for _, notice := range report.Notices {
		if cause, bad := causes[notice.File]; !bad || !strings.Contains(notice.Message, cause) {
			t.Errorf("got %v, want %q", notice, cause)
		}
	}
}

func TestTestsAreFoundPastTheHeadOfAFileInATestFolder(t *testing.T) {
	root := t.TempDir()
	late := strings.Repeat("//\n", source.HeadSize) + sleepingTest
	testenv.WriteFile(t, root, "test/late.js", late)
	testenv.WriteFile(t, root, "test/data.js", strings.Repeat("//\n", source.HeadSize))
	testenv.WriteFile(t, root, "src/late.js", late)
	if files := run(t, Options{Root: root}).Files; len(files) != 1 || files[0].Path != "test/late.js" || len(files[0].Findings) != 1 {
		t.Errorf("got %v, want test/late.js with one finding", files)
	}
}

func TestARuleThatPanicsGivesANotice(t *testing.T) {
	root := testenv.Project(t, "-- a.test.ts --\n"+sleepingTest)
	enabled := []rule.Enabled{{Rule: &rule.Rule{ID: "a/crash", Langs: rule.EveryLang, Check: func(*rule.Pass) { panic("boom") }}}}
	for _, r := range rules.All() {
		if r.ID == "flaky/fixed-wait" {
			enabled = append(enabled, rule.Enabled{Rule: r})
		}
	}
	report := run(t, Options{Root: root, Rules: enabled}).Report
	if len(report.Findings) != 1 || len(report.Notices) != 1 || !strings.Contains(report.Notices[0].Message, "a/crash crashed (boom)") {
		t.Errorf("got %v and %v", report.Findings, report.Notices)
	}
}

func TestHowAFileWasSavedChangesNothing(t *testing.T) {
	outcome := func(saved []byte) string {
		root := t.TempDir()
		testenv.WriteFile(t, root, "checks.ts", string(saved)) // a test by its text alone
		var all []string
		for _, found := range run(t, Options{Root: root}).Report.Findings {
			all = append(all, fmt.Sprint(found.Location.Start, found.Location.End, found.Message, found.Fingerprint))
		}
		return strings.Join(all, "\n")
	}
	want := outcome([]byte(sleepingTest))
	for _, encoding := range []source.Encoding{{BOM: true}, {UTF16: binary.LittleEndian, BOM: true}, {UTF16: binary.BigEndian, BOM: true}} {
		if got := outcome(encoding.Encode(strings.ReplaceAll(sleepingTest, "\n", "\r\n"))); got != want || want == "" {
			t.Errorf("%+v: got %q, want %q", encoding, got, want)
		}
	}
}

func TestOutputIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	root := testenv.Project(t, "-- helper.ts --\nexport const settle = () => new Promise((done) => setTimeout(done, 50))")
	for i := range 60 {
		testenv.WriteFile(t, root, fmt.Sprintf("%d/%d.test.ts", i%7, i),
			"import { settle } from '../helper'\n"+strings.Repeat("test('a', async () => { await settle() })\n", i))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := run(t, Options{Root: root, Preset: "all"}).Report
	runtime.GOMAXPROCS(8)
	if got := run(t, Options{Root: root, Preset: "all"}).Report; !cmp.Equal(want, got) || got.Files != 60 {
		t.Errorf("%d files; %s", got.Files, cmp.Diff(want, got))
	}
}

func TestACancelledRunFails(t *testing.T) {
	linter, err := New(Options{Root: testenv.Project(t, "-- a.test.ts --\n"+sleepingTest)})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := linter.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// versions holds what each file of a project may be at some time. "" means that it is absent.
var versions = map[string][]string{
	"package.json":        {`{"devDependencies": {"vitest": "3"}}`, `{"devDependencies": {"jest": "30"}}`},
	"tsconfig.json":       {"", `{"compilerOptions": {"paths": {"@kit": ["./src/helper"]}}}`, `{"compilerOptions": {"paths": {"@kit": ["./src/other"]}}}`},
	"vitest.config.ts":    {"", "export default { test: { setupFiles: ['./setup.ts'] } }"},
	"setup.ts":            {"", "vi.useFakeTimers()", "export {}"},
	".gitignore":          {"", "b.test.ts"},
	".testvet.yml":        {"", "rules: {flaky/fixed-wait: error}", "helpers: {sleep: settle}", "exclude: a.test.ts", "report-unused-ignores: true"},
	"src/helper.ts":       {"", "export const settle = () => new Promise((done) => setTimeout(done, 50))", "export * from './other'", "export const settle = () => 1"},
	"src/helper/index.ts": {"", "export const settle = () => new Promise((done) => setTimeout(done, 60))"},
	"src/other.ts":        {"", "export const settle = () => new Promise((done) => setTimeout(done, 70))", "export * from './helper'", "export const settle = ) ("},
	"src/a.test.ts": {"", sleepingTest,
		"import { settle } from './helper'\ntest('a', async () => { await settle(); expect(a()).toMatchSnapshot() })",
		"import { settle } from './helper'\n// testvet:ignore flaky/fixed-wait\ntest('a', async () => { await settle() })"},
	"src/b.test.ts":                    {"import { settle } from '@kit'\ntest('b', async () => { await settle(); expect(a()).toBe(1) })"},
	"src/__snapshots__/a.test.ts.snap": {"", "exports[`a 1`] = `1`;\n", "exports[`gone 1`] = `1`;\n", "exports[`a 1`] = `\n" + strings.Repeat("line\n", 300) + "`;\n"},
	"go/go.mod":                        {"module a\ngo 1.20", "module a\ngo 1.24"},
	"go/helper_test.go":                {"", "package a\nimport \"time\"\nfunc settle() { time.Sleep(time.Second) }", "package a\nfunc settle() {}"},
	"go/a_test.go":                     {"package a\nimport (\"math/rand\"; \"testing\")\nfunc TestA(t *testing.T) { rand.Seed(1); settle(); if f(rand.Intn(9)) { t.Fatal() } }"},
}

func TestWarmEqualsColdAfterAnyEdit(t *testing.T) {
	root, cacheFolder := t.TempDir(), t.TempDir()
	random, names := rand.New(rand.NewPCG(1, 2)), slices.Sorted(maps.Keys(versions))
	edit := func(name string) {
		text := versions[name][random.IntN(len(versions[name]))]
		if testenv.WriteFile(t, root, name, text); text == "" {
			os.Remove(filepath.Join(root, name))
		}
	}
	for _, name := range names {
		edit(name)
	}
	hits, distinct := 0, map[string]bool{}
	for step := range 250 {
		name := names[random.IntN(len(names))]
		edit(name)
		file, _ := config.Find(root, root)
		settings, err := config.Load(root, file)
		if err != nil {
			t.Fatal(err)
		}
		cold, warm := run(t, Options{Root: root, Config: settings}), run(t, Options{Root: root, Config: settings, Cache: cacheFolder})
		if !cmp.Equal(cold.Report, warm.Report) || cold.Ignored != warm.Ignored {
			t.Fatalf("step %d, after an edit of %s: %s", step, name, cmp.Diff(cold.Report, warm.Report))
		}
		for _, file := range warm.Files {
			if file.Counts == nil && file.IsTest {
				hits++
			}
		}
		distinct[fmt.Sprint(len(cold.Report.Findings), cold.Report.Notices)] = true
	}
	if hits < 100 || len(distinct) < 4 {
		t.Errorf("%d hits and %d kinds of result are too few to show anything", hits, len(distinct))
	}
}
