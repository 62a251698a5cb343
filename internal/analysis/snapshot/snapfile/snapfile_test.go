package snapfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var sample = strings.ReplaceAll(`// Vitest Snapshot v1

exports[´cart > is empty 1´] = ´[]´;

exports[´cart > quotes \´a\´ and \${b} in C:\\ 12´] = ´
{
  "note": "exports[\´not an entry 1\´] = \´x\´;",
}
´; /* kept */

exports['formatted 2'] = ´´
`, "´", "`")

func TestParse(t *testing.T) {
	type read struct {
		Name, Spelled string
		Number, Lines int
	}
	want := []read{
		{"cart > is empty", "exports[`cart > is empty 1`]", 1, 1},
		{"cart > quotes `a` and ${b} in C:\\", "exports[`cart > quotes \\`a\\` and \\${b} in C:\\\\ 12`]", 12, 3},
		{"formatted", "exports['formatted 2']", 2, 0},
	}
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll(sample, "\n", lineEnd)
		entries, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		var got []read
		for _, entry := range entries {
			got = append(got, read{entry.Name, text[entry.Span.Lo:entry.Span.Hi], entry.Number, entry.Lines})
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with %q: %s", lineEnd, diff)
		}
	}
}

func TestParseKeepsWhatPrecedesAFault(t *testing.T) {
	for _, fault := range []string{"<<<<<<< HEAD\n", "exports[`b 1`] = `open", "/* open"} {
		entries, err := Parse("exports[`a 1`] = `1`;\n\n" + fault)
		if len(entries) != 1 || err == nil || !strings.HasPrefix(err.Error(), "line 3 ") {
			t.Errorf("%q: got %v, %v", fault, entries, err)
		}
	}
}

func TestOwnerAndPlacesAgree(t *testing.T) {
	for _, test := range []struct {
		snapshot, owner, place string
		layout                 Layout
	}{
		{"src/__snapshots__/a.test.tsx.snap", "src/a.test.tsx", "src/__snapshots__/a.test.tsx.snap", Jest},
		{"__snapshots__/a.spec.js.snap", "a.spec.js", "__snapshots__/a.spec.js.snap", Jest},
		{"tests/.pest/snapshots/Unit/CartTest/it_adds.snap", "tests/Unit/CartTest.php", "tests/.pest/snapshots/Unit/CartTest", Pest},
		{".pest/snapshots/Cart/adds__2.snap", "Cart.php", ".pest/snapshots/Cart", Pest},
		{"tests/__snapshots__/CartTest__test_adds__1.json", "tests/CartTest.php", "tests/__snapshots__", Spatie},
	} {
		owner, layout, ok := Owner(test.snapshot)
		if !ok || owner != test.owner || layout != test.layout {
			t.Errorf("Owner(%s) = %s, %v, %v", test.snapshot, owner, layout, ok)
		}
		if places := layout.Places(owner); !strings.Contains(strings.Join(places, "\n")+"\n", test.place+"\n") {
			t.Errorf("Places(%s) = %v", owner, places)
		}
	}
	for _, other := range []string{"a.test.ts.snap", "__snapshots__/page.html.snap", "__snapshots__/shot.png", "__snapshots__/cart_test.snap"} {
		if owner, _, ok := Owner(other); ok {
			t.Errorf("%s belongs to %s", other, owner)
		}
	}
}

func TestStoredNamesMeetTheirTitles(t *testing.T) {
	for _, test := range []struct {
		layout      Layout
		file, title string
		number      int
	}{
		{Pest, "it_adds_a__b.snap", "it adds a_b", 1},
		{Pest, "_cart__→_adds__3.snap", "cart adds", 3},
		{Pest, "adds_with_data_set___8____8___2.snap", "adds", 2},
		{Spatie, "CartTest__test_adds__2.json", "test_adds", 2},
		{Spatie, "CartTest__testAdds with data set #0__1.txt", "testAdds", 1},
		{Spatie, "CartTest__testAdds__s-empty.yml", "testAdds", 1},
	} {
		entry := test.layout.EntryOf("x/"+test.file, "a\nb\n")
		if test.layout.Fold(entry.Name) != test.layout.Fold(test.title) || entry.Number != test.number || entry.Lines != 2 {
			t.Errorf("%s: got %+v", test.file, entry)
		}
	}
	if got, want := Jest.Fold(`cart > two\nlines`), Jest.Fold("cart two\nlines"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("exports[`\\")
	f.Fuzz(func(t *testing.T, text string) {
		entries, _ := Parse(text)
		end := uint32(0)
		for _, entry := range entries {
			if entry.Span.Lo < end || !strings.HasPrefix(text[entry.Span.Lo:entry.Span.Hi], "exports") {
				t.Fatalf("bad span in %+v", entry)
			}
			end = entry.Span.Hi
		}
	})
}
