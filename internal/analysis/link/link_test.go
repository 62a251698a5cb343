package link_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/analysis/link"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/lang/project"
)

// load links a.test.tsx of a project given as a txtar archive.
func load(t *testing.T, archive string, helpers link.Helpers) *model.File {
	t.Helper()
	p := project.New(testenv.Project(t, archive), project.Options{Helpers: helpers})
	view := p.Tree.Record()
	src, err := view.Read("a.test.tsx")
	if err != nil {
		t.Fatal(err)
	}
	file, err := p.Load(view, src)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// probes returns the first argument of each call of probe.
func probes(file *model.File) []*model.Value {
	var values []*model.Value
	for _, call := range file.Calls() {
		if call.CalleeName() == "probe" {
			values = append(values, call.Arg(0))
		}
	}
	return values
}

func TestOriginFollowsNamesToTheirSource(t *testing.T) {
	file := load(t, `
-- support/index.ts --
export * from './render';
export * from '@testing-library/react';
export { default as events } from '@testing-library/user-event';
-- support/render.tsx --
import * as rtl from '@testing-library/react';
import userEvent from '@testing-library/user-event';
export const show = (ui) => ({ user: userEvent.setup(), ...rtl.render(ui) });
-- a.test.tsx --
import { events, screen as page, show } from './support';
const { strictEqual: same } = require('node:assert');
let session;
beforeEach(() => { session = events.setup(); });
const typeInto = (user) => probe(user.type);
it('resolves', () => {
  const { user, container: root } = show(<p />);
  typeInto(user);
  probe(page.getByRole);
  probe(root);
  probe(session.click);
  probe(same);
  probe(window.setTimeout);
  { const page = load(); probe(page.getByRole); }
});
`, link.Helpers{})
	var got []string
	for _, value := range probes(file) {
		symbol := file.Origin(value).Symbol
		got = append(got, symbol.Module+" "+symbol.Name)
	}
	want := []string{
		"@testing-library/user-event setup().type",
		"@testing-library/react screen.getByRole",
		"@testing-library/react render().container",
		"@testing-library/user-event setup().click",
		"assert strictEqual",
		" setTimeout",
		" load().getByRole",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTextEvaluatesWhatIsConstant(t *testing.T) {
	file := load(t, `
-- limits.ts --
export const PORT = 80;
-- a.test.tsx --
import { PORT } from './limits';
const host = { name: 'h\u00e9' };
let moving = 1;
moving = 2;
probe(`+"`${host.name}:${PORT * 100 + 80}/${moving}`"+`);
probe('\uD83E\uDDEA' + "\x41\n");
`, link.Helpers{})
	var got []string
	for _, value := range probes(file) {
		got = append(got, file.Text(value))
	}
	if diff := cmp.Diff([]string{"hé:8080/" + model.Unknown, "🧪A\n"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestCyclesEnd(t *testing.T) {
	file := load(t, `
-- helpers/a.ts --
export * from './b';
export { loop } from './b';
import { pong } from './b';
export const ping = async () => { await pong(); };
-- helpers/b.ts --
export * from './a';
export { loop } from './a';
import { ping } from './a';
export const pong = async () => { await ping(); };
-- a.test.tsx --
import { loop, missing, ping } from './helpers/a';
const x = y, y = x;
class Self extends Self {}
it('ends', async () => {
  await ping(); await loop(); await missing(); await x(); new Self().run();
  await new Promise((resolve) => setTimeout(resolve, x));
});
`, link.Helpers{})
	sleeps := slices.Collect(file.With(model.Sleep))
	if len(sleeps) != 1 || sleeps[0].Measured {
		t.Errorf("got %d sleeps, want one of unknown length", len(sleeps))
	}
}

func TestConfiguredHelpersStandInForTheirSource(t *testing.T) {
	file := load(t, `
-- a.test.tsx --
import { idle, mountApp, mustShow } from '@company/testing';
it('uses a private package', async () => {
  await idle(250);
  mustShow(probe(mountApp().container));
});
`, link.Helpers{Sleep: []string{"idle"}, Render: []string{"mount*"}, Assert: []string{"must*"}})
	sleeps := slices.Collect(file.With(model.Sleep))
	if len(sleeps) != 1 || sleeps[0].Amount != 250*time.Millisecond {
		t.Errorf("got sleeps %+v, want one of 250ms", sleeps)
	}
	if got := file.Origin(probes(file)[0]).Symbol.Name; got != "render().container" {
		t.Errorf("got origin %q", got)
	}
	if !file.Tests[0].Has(model.MayAssert) {
		t.Error("the assertion helper is not a check")
	}
}

func TestEverySpellingGivesTheSameDemand(t *testing.T) {
	file := load(t, `
-- a.test.tsx --
import assert from 'node:assert';
it('compares', () => {
  expect(a).toBeLessThan(b);
  expect(a).not.toBeGreaterThan(b);
  expect(a).to.be.below(b);
  expect(a < b).toBe(true);
  assert.ok(!(a >= b));
  if (a > b) throw new Error('too large');
});
`, link.Helpers{})
	if len(file.Asserts) != 6 {
		t.Fatalf("got %d assertions, want 6", len(file.Asserts))
	}
	for _, assertion := range file.Asserts {
		demand := file.Demands(assertion)[0]
		if demand.Relation != model.Less || demand.Negated || demand.Left.Name != "a" || demand.Right.Name != "b" {
			t.Errorf("%s: got %+v", assertion.Call.Source(), demand)
		}
	}
}

func TestLocateJoinsReportedNamesToDeclarations(t *testing.T) {
	file := load(t, `
-- a.test.tsx --
describe('shelf', () => {
  it('holds books', () => {
  });
  it.each([1, 2])('holds %i books', () => {});
  it(`+"`lists ${kind}`"+`, () => {});
  it('twin', () => {});
  it('twin', () => {});
});
`, link.Helpers{})
	for _, c := range []struct {
		name       string
		line, want int
	}{
		{"shelf > holds books", 0, 2},
		{"anything", 3, 2},
		{"shelf holds 2 books", 0, 4},
		{"shelf › lists poems", 0, 5},
		{"shelf holds books with data set #1", 0, 2},
		{"shelf twin", 0, 0},
		{"shelf twin", 7, 7},
		{"unknown", 99, 0},
	} {
		got := 0
		if test := file.Locator().Locate(c.name, c.line); test != nil {
			got = file.Source.LineOf(test.Extent().Lo)
		}
		if got != c.want {
			t.Errorf("Locate(%q, %d) is on line %d, want %d", c.name, c.line, got, c.want)
		}
	}
}

// A helper that calls the next one twice makes a million paths, which must not all be walked.
func TestHelpersAreSummarisedOnce(t *testing.T) {
	var text strings.Builder
	text.WriteString("-- a.test.tsx --\nconst h0 = () => new Promise((r) => setTimeout(r, 1));\n")
	for level := 1; level <= 20; level++ {
		fmt.Fprintf(&text, "async function h%d() { await h%d(); await h%[2]d(); }\n", level, level-1)
	}
	text.WriteString("it('waits', () => h20());\n")
	test := load(t, text.String(), link.Helpers{}).Tests[0]
	if count := len(slices.Collect(test.With(model.Sleep))); count == 0 || count > 100 {
		t.Errorf("got %d sleeps, want a bounded number", count)
	}
}
