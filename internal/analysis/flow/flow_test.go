package flow_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang/project"
)

// load links a file, and returns its calls by the callee's name.
func load(t testing.TB, path, text string) (*model.File, map[string]*model.Value) {
	t.Helper()
	p := project.New(t.TempDir(), project.Options{})
	file, err := p.Load(p.Tree.Record(), &source.File{Path: path, Text: text})
	if err != nil || len(file.Unparsed) > 0 {
		t.Fatalf("%v, unparsed %v in\n%s", err, file.Unparsed, text)
	}
	calls := map[string]*model.Value{}
	for _, call := range file.Calls() {
		calls[call.CalleeName()] = call
	}
	return file, calls
}

func inTest(t *testing.T, body string) map[string]*model.Value {
	t.Helper()
	path, text := "a.test.js", "it('x', async () => { "+body+" })"
	if code, isGo := strings.CutPrefix(body, "go: "); isGo {
		path, text = "a_test.go", "package a\nimport \"testing\"\nfunc TestX(t *testing.T) { "+code+" }"
	} else if whole, isFile := strings.CutPrefix(body, "file: "); isFile {
		text = whole
	}
	_, calls := load(t, path, text)
	return calls
}

func TestOrderOfTwoCalls(t *testing.T) {
	const apart, precedes, dominates = 0, 1, 2
	for body, want := range map[string]int{
		"a(); b()":                      dominates,
		"b(a())":                        dominates,
		"b(); a()":                      apart,
		"if (x) a(); b()":               precedes,
		"if (x) a(); else b()":          apart,
		"if (x) { a(); return } b()":    apart,
		"if (x) a(); else throw e; b()": dominates,
		"switch (x) { case 1: a(); break; case 2: b() }":          apart,
		"switch (x) { case 1: a(); case 2: b() }":                 precedes,
		"try { a() } catch { b() }":                               precedes,
		"try { a(); return } finally { b() }":                     dominates,
		"for (const x of y) { if (x) { a(); break } } b()":        precedes,
		"for (;;) { if (x) { a(); break } } b()":                  dominates,
		"out: for (;;) { for (;;) { a(); break out } } b()":       dominates,
		"rows.forEach(() => { a() }); b()":                        dominates,
		"go: defer b(); a()":                                      dominates,
		"go: defer a(); b()":                                      apart,
		"go: defer b(); defer a()":                                dominates,
		"go: if x { a() } else { t.Fatal() }; b()":                dominates,
		"go: switch { case x: a(); case y: b() }":                 apart,
		"file: it('x', () => { b() }); beforeEach(() => { a() })": dominates,
		"file: afterEach(() => { a() }); it('x', () => { b() })":  apart,
		"file: it('x', () => { b() }); a()":                       dominates,
	} {
		calls, got := inTest(t, body), apart
		if flow.Dominates(calls["a"], calls["b"]) {
			got = dominates
		} else if flow.Precedes(calls["a"], calls["b"]) {
			got = precedes
		}
		if got != want {
			t.Errorf("%s: got %d, want %d", body, got, want)
		}
	}
}

func TestReachable(t *testing.T) {
	for body, want := range map[string]bool{
		"return; a()":                            false,
		"if (x) return; a()":                     true,
		"if (x) return; else throw e; a()":       false,
		"for (const x of y) return; a()":         true,
		"try { return } finally { b() } a()":     false,
		"const unused = () => a()":               false,
		"const used = () => a(); b(used)":        true,
		"return used(); function used() { a() }": true,
		"return; b(() => a())":                   false,
	} {
		if got := flow.Reachable(inTest(t, body)["a"]); got != want {
			t.Errorf("%s: got %v", body, got)
		}
	}
}

func TestUnderFollowsTheLifeCycle(t *testing.T) {
	const sleep = "await new Promise((r) => setTimeout(r, 9))"
	for text, want := range map[string]flow.Certainty{
		"it('x', async () => { FAKE; SLEEP })":                                                     flow.Must,
		"it('x', async () => { SLEEP; FAKE })":                                                     flow.Never,
		"it('x', async () => { if (x) FAKE; SLEEP })":                                              flow.May,
		"it('x', async () => { if (x) { FAKE } else { SLEEP } })":                                  flow.Never,
		"it('x', async () => { if (x) { FAKE; return } SLEEP })":                                   flow.Never,
		"it('x', async () => { SLEEP }); beforeEach(() => FAKE)":                                   flow.Must,
		"afterEach(() => FAKE); it('x', async () => { SLEEP })":                                    flow.Never,
		"beforeEach(async () => { SLEEP }); beforeEach(() => FAKE)":                                flow.Never,
		"FAKE; describe('y', () => { beforeAll(() => REAL); it('x', async () => { SLEEP }) })":     flow.Never,
		"describe('y', () => { beforeAll(() => FAKE) }); it('x', async () => { SLEEP })":           flow.Never,
		"it('x', async () => { try { FAKE; await act(async () => { SLEEP }) } finally { REAL } })": flow.Must,
	} {
		file, _ := load(t, "a.test.js", strings.NewReplacer("SLEEP", sleep, "FAKE", "vi.useFakeTimers()", "REAL", "vi.useRealTimers()").Replace(text))
		if got := flow.Under(slices.Collect(file.With(model.Sleep))[0], model.FakeClock); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestLastWrite(t *testing.T) {
	others := strings.Repeat("it('o', () => { v = 'other' }); ", 20)
	for _, body := range []string{
		"let v = 'no'; v = 'yes'; a(v)",
		"let v = 'yes'; if (x) { v = 'no' } else { a(v) }",
		"let v = 'yes'; if (x) { v = 'no'; return } a(v)",
		"let v = 'yes'; a(v); v = 'no'",
		"file: let v = 'no'; beforeEach(() => { v = 'yes' }); " + others + "it('x', () => a(v))",
	} {
		if got := flow.LastWrite(inTest(t, body)["a"].Arg(0)).Value; got.Name != "yes" {
			t.Errorf("%s: got %q", body, got.Name)
		}
	}
}

// statement is a random program of calls, branches and returns.
type statement struct {
	call      string // "" for a branch, "return" for a return
	then, els []statement
}

func generate(random *rand.Rand, depth int, names *[]string) (list []statement) {
	for range random.IntN(4) {
		switch choice := random.IntN(8); {
		case choice == 0:
			list = append(list, statement{call: "return"})
		case choice < 4 && depth > 0:
			list = append(list, statement{then: generate(random, depth-1, names), els: generate(random, depth-1, names)})
		default:
			*names = append(*names, fmt.Sprint("f", len(*names)))
			list = append(list, statement{call: (*names)[len(*names)-1]})
		}
	}
	return list
}

func spell(list []statement) (text string) {
	for _, s := range list {
		switch s.call {
		case "":
			text += "if (x) { " + spell(s.then) + "} else { " + spell(s.els) + "} "
		case "return":
			text += "return; "
		default:
			text += s.call + "(); "
		}
	}
	return text
}

// traces returns the calls of every way through a program.
func traces(list []statement) (all [][]string) {
	switch {
	case len(list) == 0 || list[0].call == "return":
		return [][]string{nil}
	case list[0].call == "":
		return append(traces(slices.Concat(list[0].then, list[1:])), traces(slices.Concat(list[0].els, list[1:]))...)
	}
	for _, rest := range traces(list[1:]) {
		all = append(all, append([]string{list[0].call}, rest...))
	}
	return all
}

func TestAnswersAgreeWithEveryTrace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var names []string
		program := generate(random, 3, &names)
		calls, ways := inTest(t, spell(program)), traces(program)
		for _, b := range names {
			reaching := slices.DeleteFunc(slices.Clone(ways), func(way []string) bool { return !slices.Contains(way, b) })
			if flow.Reachable(calls[b]) != (len(reaching) > 0) || flow.Always(calls[b]) != (len(reaching) == len(ways)) {
				t.Fatalf("%s is on %d of %d ways through %s", b, len(reaching), len(ways), spell(program))
			}
			for _, a := range names {
				if len(reaching) == 0 || !flow.Reachable(calls[a]) {
					continue
				}
				after := len(slices.DeleteFunc(slices.Clone(reaching), func(way []string) bool { return !slices.Contains(way[:slices.Index(way, b)], a) }))
				if flow.Precedes(calls[a], calls[b]) != (after > 0) || flow.Dominates(calls[a], calls[b]) != (after == len(reaching)) {
					t.Fatalf("%s follows %s on %d of %d ways through %s", b, a, after, len(reaching), spell(program))
				}
			}
		}
	}
}
