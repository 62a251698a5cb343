package lower_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang/js/lower"
	"github.com/testvet/testvet/treesitter"
)

const productCode = `import React, { type Props, useId as id } from "react";
import * as maths from './maths'
/* a comment */
export * from './all';
export * as named from './named';
export {
  first, // why
  second as other,
} from './pair';
export { id, maths };
export const LIMIT = 1_000;
export const TITLE = 'it\u0027s'
export const SUM = 1 + 2;
export async function load() {}
export abstract class Shape {}
export type Alias = string;
export default React.memo(Row);
`

func describe(v *model.Value) any {
	switch v.Kind {
	case model.Number:
		return v.Num
	case model.Member:
		return v.X.Name + "#" + v.Name
	}
	return v.Name
}

func TestOutlineSaysWhereExportsComeFrom(t *testing.T) {
	file := lower.Outline(&source.File{Path: "a.ts", Text: productCode})
	got := map[string]any{"*": describe(file.ReExports[0])}
	for name, value := range file.Exports {
		got[name] = describe(value)
	}
	want := map[string]any{
		"*": "./all", "named": "./named", "first": "./pair#first", "other": "./pair#second", "id": "react#useId", "maths": "./maths",
		"LIMIT": 1000.0, "TITLE": "it's", "SUM": "SUM", "load": "load", "Shape": "Shape", "default": "default",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// FuzzLower checks that any text, parsed or not, gives values that lie inside it.
func FuzzLower(f *testing.F) {
	f.Add(productCode)
	f.Add("for (const [a, { b = 1, ...c }] of x) { try { switch (a) { case 1: break } } catch ({ e }) { d?.[`${e}\\u{1F}`]++ } }")
	f.Add("class A extends B { constructor(private p: P) { super() } get g() { return <X.Y a={1} {...b}>{c && <d />}</X.Y> } }")
	f.Add("it('x', async () => { await (a ? new B : delete c.d")
	f.Fuzz(func(t *testing.T, text string) {
		src := &source.File{Path: "a.tsx", Text: text}
		lower.Outline(src)
		tree, err := treesitter.Parse(src.Path, text)
		if err != nil {
			return
		}
		for _, call := range lower.File(src, tree).Calls() {
			for part := range call.Parts() {
				if part.Span.Lo > part.Span.Hi || int(part.Span.Hi) > len(text) {
					t.Fatalf("a value spans %v of %d bytes", part.Span, len(text))
				}
			}
			if !call.Span.Contains(call.Focus()) || call.Label() == "" {
				t.Fatalf("%q has the focus %v", call.Source(), call.Focus())
			}
		}
	})
}
