//go:build unix

package lint

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/report"
)

// A shape is a project that can be made in any size. A file with § in its name is there once for each number, and so is
// each part of a text between « and ». § stands for the number.
type shape struct {
	name  string
	size  int
	files map[string]string
}

const (
	jsHead  = "import {render, screen, waitFor} from '@testing-library/react'\nconst sleep = (ms) => new Promise((r) => setTimeout(r, ms))\n"
	goHead  = "package a\nimport (\"math/rand\"; \"os\"; \"testing\"; \"time\")\nvar shared int\n"
	phpHead = "<?php\nclass ATest extends \\PHPUnit\\Framework\\TestCase {\n"
	gdHead  = "extends GutTest\nvar shared = 0\n"

	// These give work to as many rules as they can.
	jsSteps = `n = load(§); await sleep(50); expect(n).toBe(§); if (n) { expect(screen.queryByText('a§')).toBeNull() }
process.env.A§ = 'a'; const t§ = Date.now(); expect(Date.now() - t§).toBeLessThan(9); expect(f(Math.random() * 9)).toBe(1); vi.spyOn(a, 'b§');
try { await go() } catch (e) { expect(e).toBe(1) }; await waitFor(() => expect(screen.getByTestId('a')).toBeTruthy()); `
	goSteps = `n = load(§); time.Sleep(time.Second); if n != § { t.Fatal(n) }; os.Setenv("A§", "a"); shared = §
t§ := time.Now(); if time.Since(t§) > time.Second { t.Error() }; if f(rand.Intn(9)) != 1 { t.Error() }
go func() { t.Fatal() }(); select { case <-c: case <-time.After(time.Millisecond): t.Fatal() }; defer stop()
`
	phpSteps = `$n = load(§); sleep(1); $this->assertSame(§, $n); if ($n) { $this->assertTrue($n); } putenv('A§=a'); Shared::$a = §;
$t§ = microtime(true); $this->assertLessThan(1, microtime(true) - $t§); $this->assertSame(1, f(rand() * 9));
try { go(); } catch (Exception $e) { $this->assertSame(1, $e); }
`
	gdSteps = "\tshared = make(§)\n\tawait wait_seconds(1)\n\tassert_eq(shared, §)\n\tif shared:\n\t\tassert_true(shared)\n" +
		"\tEngine.time_scale = §\n\tassert_eq(f(randi() % 9), 1)\n\tvar t§ = Time.get_ticks_msec()\n\tassert_lt(Time.get_ticks_msec() - t§, 9)\n"
)

func js(text string) map[string]string {
	return map[string]string{"a.test.js": jsHead + text, "package.json": `{"devDependencies": {"vitest": "3", "@testing-library/react": "16"}}`}
}

func golang(text string) map[string]string {
	return map[string]string{"a_test.go": goHead + text, "go.mod": "module a\ngo 1.24\n"}
}

func php(text string) map[string]string { return map[string]string{"ATest.php": phpHead + text + "}"} }

func gdscript(text string) map[string]string {
	return map[string]string{"test/test_a.gd": gdHead + text, "project.godot": ""}
}

var shapes = []shape{
	{"js/files", 100, map[string]string{
		"p§/a.test.js": jsHead + "import {load} from './a'\nit('a', async () => { let n; " + jsSteps + "})", "p§/a.js": "export const load = () => §",
	}},
	{"js/barrel", 200, map[string]string{
		"t/a§.test.js": "import {f§} from '../src'\nit('a', () => { expect(f§()).toBe(1) })",
		"src/index.js": "«export * from './m§'\n»", "src/m§.js": "export function f§() {}",
	}},
	{"js/tests", 100, js("let n\n«it('a§', async () => { " + jsSteps + "})\n»")},
	{"js/one-line", 100, js(strings.ReplaceAll("let n; «it('é§', async () => { "+jsSteps+"}); »", "\n", ";"))},
	{"js/suites", 300, js(`let n
«describe('s§', () => { beforeEach(() => { n = make(); vi.useFakeTimers(); process.env.A = 'a' }); afterEach(() => { vi.useRealTimers(); delete process.env.A })
it('a', async () => { await sleep(9); expect(n).toBe(1) }) })
»`)},
	{"js/hooks", 200, js("let n\n«beforeEach(() => { n = make(); process.env.A§ = 'a' }); afterEach(() => { stop() }); it('a§', async () => { await sleep(9); expect(n).toBe(1) })\n»")},
	{"js/steps", 100, js("it('a', async () => { let n\n«" + jsSteps + "\n»})")},
	{"js/shared", 300, js("const seen = []\n«describe('s§', () => { it('a', () => { seen.push(§); expect(seen).toHaveLength(1) }) })\n»")},
	{"js/ignores", 300, js("it('a', async () => {\n«// testvet:ignore flaky/fixed-wait\nawait sleep(50); expect(read()).toBe(§)\n»})")},
	{"js/waits", 500, js("it('a', async () => {\n«act(§); await sleep(50); expect(read()).toBe(§)\n»})")},
	{"js/helper", 100, js("async function all() { let n\n«" + jsSteps + "\n»}\n«it('a§', () => all())\n»")},
	{"js/playwright", 200, js(`import {test, expect} from '@playwright/test'
test('a', async ({page}) => {
«await page.click('#a§'); page.fill('a', 'b'); await page.waitForTimeout(50); expect(await page.locator('a').isVisible()).toBe(true)
»})`)},
	{"js/cypress", 300, map[string]string{
		"cypress/e2e/a.cy.js": "it('a', () => {\n«cy.get('a').click(); cy.intercept('/a§').as('a§'); cy.wait('@a§'); cy.wait(50)\n»})",
	}},
	{"go/files", 100, map[string]string{"go.mod": "module a\n", "a§_test.go": goHead + "func TestA§(t *testing.T) { var n int; " + goSteps + "}"}},
	{"go/tests", 100, golang("«func TestA§(t *testing.T) { t.Parallel(); var n int; " + goSteps + "}\n»")},
	{"go/subtests", 100, golang("func TestA(t *testing.T) { var n int\n«defer stop(); t.Run(\"a§\", func(t *testing.T) { t.Parallel(); " + goSteps + "})\n»}")},
	{"go/steps", 100, golang("func TestA(t *testing.T) { var n int\n«" + goSteps + "»}")},
	{"php/files", 100, map[string]string{"tests/A§Test.php": strings.Replace(phpHead, "ATest", "A§Test", 1) + "function testA() { " + phpSteps + "}}"}},
	{"php/tests", 100, php("«function testA§() { " + phpSteps + "}\n»")},
	{"php/steps", 100, php("function testA() {\n«" + phpSteps + "»}")},
	{"gdscript/files", 100, map[string]string{"project.godot": "", "test/test_a§.gd": gdHead + "func test_a():\n" + gdSteps}},
	{"gdscript/tests", 100, gdscript("«func test_a§():\n" + gdSteps + "»")},
	{"gdscript/steps", 100, gdscript("func test_a():\n«" + gdSteps + "»")},
}

func numbered(text string, number int) string {
	return strings.ReplaceAll(text, "§", strconv.Itoa(100000+number))
}

func (s shape) write(b *testing.B, size int) (root string) {
	root = b.TempDir()
	for name, template := range s.files {
		var text strings.Builder
		for template != "" {
			var plain, part string
			plain, template, _ = strings.Cut(template, "«")
			part, template, _ = strings.Cut(template, "»")
			text.WriteString(plain)
			for number := range size {
				text.WriteString(numbered(part, number))
			}
		}
		for number := 0; number == 0 || number < size && strings.Contains(name, "§"); number++ {
			path := filepath.Join(root, numbered(name, number))
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				b.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(numbered(text.String(), number)), 0o644); err != nil {
				b.Fatal(err)
			}
		}
	}
	return root
}

// BenchmarkGrowth reports how many times the CPU a cold run takes on ten times the input. It holds one large run against
// ten small ones, so that both give the collector the same work.
func BenchmarkGrowth(b *testing.B) {
	b.Cleanup(CollectLessOften())
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			cold := func(root string, times int) time.Duration {
				return cpuTime(func() {
					for range times {
						result := run(b, Options{Root: root, Cache: b.TempDir(), Preset: os.Getenv("TESTVET_BENCH_PRESET")})
						if err := report.JSON(io.Discard, result.Report, report.Outcome{}); err != nil || result.Report.Tests == 0 || len(result.Report.Notices) > 0 {
							b.Fatalf("%d tests, notices %v, error %v", result.Report.Tests, result.Report.Notices, err)
						}
					}
				})
			}
			smallRoot, largeRoot := s.write(b, s.size), s.write(b, 10*s.size)
			cold(smallRoot, 1) // builds the tables
			small, large := time.Hour, time.Hour
			for b.Loop() {
				small, large = min(small, cold(smallRoot, 10)/10), min(large, cold(largeRoot, 1))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.Seconds(), "large-cpu-s")
			b.ReportMetric(float64(large)/float64(small), "x-tenth")
			if program := os.Getenv("TESTVET"); program != "" {
				b.ReportMetric(float64(programTime(b, program, largeRoot))/float64(programTime(b, program, smallRoot)), "x-tenth-as-program")
			}
		})
	}
}

// programTime returns the least CPU time of five cold runs, each in a process of its own.
func programTime(b *testing.B, program, root string) time.Duration {
	least := time.Hour
	for range 5 {
		command := exec.CommandContext(b.Context(), program, "lint", "--format", "json", "--fail-on", "never")
		command.Dir, command.Env = root, append(os.Environ(), "TESTVET_CACHE="+b.TempDir())
		if err := command.Run(); err != nil {
			b.Fatal(err)
		}
		least = min(least, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
	}
	return least
}
