package aria

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/treesitter"
)

// In each sample, the element under test is the one with the attribute `data-it`.
var certain = []struct{ jsx, want string }{
	{`<button data-it>Pay</button>`, `getByRole('button', { name: 'Pay' })`},
	{"<button data-it>\n  Pay\n  now {/* soon */}\n</button>", `getByRole('button', { name: 'Pay now' })`},
	{`<button data-it>Don't &amp; {"won't"}</button>`, `getByRole('button', { name: "Don't & won't" })`},
	{`<button data-it><svg aria-hidden="true"><title>x</title></svg> Pay <b>all</b></button>`, `getByRole('button', { name: 'Pay all' })`},
	{`<button data-it aria-label="Close">{count}</button>`, `getByRole('button', { name: 'Close' })`},
	{`<button data-it title="Undo" />`, `getByRole('button', { name: 'Undo' })`},
	{`<a data-it href={count + "/"}>Docs</a>`, `getByRole('link', { name: 'Docs' })`},
	{`<a data-it>Docs</a>`, `getByText('Docs')`},
	{`<h3 data-it>請求書</h3>`, `getByRole('heading', { name: '請求書' })`},
	{`<div data-it role="tab">Plans</div>`, `getByRole('tab', { name: 'Plans' })`},
	{`<div data-it role="alert">{count}</div>`, `getByRole('alert')`},
	{`<img data-it alt="Map" />`, `getByRole('img', { name: 'Map' })`},
	{`<input data-it type="submit" value="Go" />`, `getByRole('button', { name: 'Go' })`},
	{`<label><input data-it type="checkbox" /> Agree</label>`, `getByRole('checkbox', { name: 'Agree' })`},
	{`<label>Size <select data-it><option>S</option></select></label>`, `getByRole('combobox', { name: 'Size' })`},
	{`<><label htmlFor={count}>Age</label><input data-it id={count} type="number" /></>`, `getByRole('spinbutton', { name: 'Age' })`},
	{`<><label htmlFor="p">PIN</label><input data-it id="p" type="password" /></>`, `getByLabelText('PIN')`},
	{`<input data-it placeholder="Find" title="Not the name" />`, `getByPlaceholderText('Find')`},
	{`<section data-it aria-labelledby="h"><h2 id="h">News</h2></section>`, `getByRole('region', { name: 'News' })`},
	{`<fieldset data-it><legend>Ship to</legend></fieldset>`, `getByRole('group', { name: 'Ship to' })`},
	{`<div data-it aria-label="Chart" />`, `getByLabelText('Chart')`},
	{`<p data-it><i /> No results</p>`, `getByText('No results')`},
	{`<ul><li data-it>One</li></ul>`, `getByText('One')`},
	{`<div hidden={count > 0}><button data-it>Pay</button></div>`, `getByText('Pay')`},
}

func subject(t *testing.T, jsx string) Element {
	t.Helper()
	tree, err := treesitter.Parse("a.tsx", "const A = () => "+jsx)
	if err != nil {
		t.Fatal(err)
	}
	for element := range Elements(tree.Root()) {
		if element.Has("data-it", "true") {
			return element
		}
	}
	t.Fatalf("no element under test in %s", jsx)
	return Element{}
}

func spell(query Query, dialect Dialect) string {
	return query.Method(dialect, "get") + "(" + query.Arguments(dialect, '\'') + ")"
}

func TestFindNamesTheQuery(t *testing.T) {
	for _, test := range certain {
		element := subject(t, test.jsx)
		query, sight := element.Find()
		if got := spell(query, TestingLibrary); sight != Certain || got != test.want || !element.MayMatch(query) {
			t.Errorf("%s: got %s with sight %d, want %s", test.jsx, got, sight, test.want)
		}
	}
}

func TestFindClaimsNoMoreThanItSees(t *testing.T) {
	for want, samples := range map[Sight][]string{
		Unclear: {
			`<Button data-it>Pay</Button>`,
			`<button data-it {...props}>Pay</button>`,
			`<div data-it role={role} />`,
			`<input data-it type={type} />`,
			`<Field label="PIN"><input data-it type="password" /></Field>`,
		},
		Partial: {
			`<button data-it>{label}</button>`,
			`<button data-it><Icon /> Pay</button>`,
			`<button data-it>Pay<b>all</b></button>`,
			`<button data-it>Pay&nbsp;all</button>`,
			`<button data-it aria-labelledby="elsewhere" />`,
			`<>{wide && <label htmlFor="a">A</label>}<input data-it id="a" /></>`,
			`<><label htmlFor="a">A</label><label htmlFor="a">B</label><input data-it id="a" /></>`,
			`<><Label htmlFor="a">A</Label><input data-it id="a" /></>`,
			`<ul data-it />`,
			`<><Modal isOpen /><button data-it title="Undo" /></>`,
		},
		Nothing: {
			`<canvas data-it />`,
			`<div data-it>{children}</div>`,
			`<div data-it>Total <b>3</b></div>`,
			`<img data-it alt="" />`,
			`<input data-it type="hidden" />`,
			`<div aria-hidden><button data-it>Pay</button></div>`,
			`<table data-it role="presentation" />`,
		},
	} {
		for _, jsx := range samples {
			if query, sight := subject(t, jsx).Find(); sight != want {
				t.Errorf("%s: got %+v with sight %d, want %d", jsx, query, sight, want)
			}
		}
	}
}

func TestPlaywrightMatchesExactly(t *testing.T) {
	for query, want := range map[Query]string{
		{By: "Role", Role: "button", Text: "Pay"}: `getByRole('button', { name: 'Pay', exact: true })`,
		{By: "Role", Role: "main"}:                `getByRole('main')`,
		{By: "LabelText", Text: `a "b"`}:          `getByLabel('a "b"', { exact: true })`,
		{By: "PlaceholderText", Text: "Find"}:     `getByPlaceholder('Find', { exact: true })`,
		{By: "Text", Text: "Hi"}:                  `getByText('Hi', { exact: true })`,
	} {
		if got := spell(query, Playwright); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTestingLibraryFindsTheSameElement(t *testing.T) {
	modules, folder := testenv.NodeModules(t, "runners"), t.TempDir()
	var suite strings.Builder
	suite.WriteString("import React from 'react'\nimport { render, screen } from '@testing-library/react'\nconst count = 1\n")
	for _, test := range certain {
		fmt.Fprintf(&suite, "test(%q, () => { render(%s); expect(screen.%s.hasAttribute('data-it')).toBe(true) })\n", test.want, test.jsx, test.want)
	}
	if err := os.WriteFile(filepath.Join(folder, "a.test.jsx"), []byte(suite.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(modules, filepath.Join(folder, "node_modules")); err != nil {
		t.Fatal(err)
	}
	vitest := exec.Command(filepath.Join(modules, ".bin", "vitest"), "run", "--globals", "--environment=jsdom")
	vitest.Dir = folder
	if output, err := vitest.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
