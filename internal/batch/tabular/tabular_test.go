package tabular

import (
	"fmt"
	"slices"
	"testing"
)

func fixed(t testing.TB, name string) *Layout {
	t.Helper()
	encoding, known := EncodingNamed(name)
	if !known {
		t.Fatalf("%s is not known", name)
	}
	return &Layout{Format: Fixed, Encoding: encoding, Columns: []Column{{Name: "name", Width: 4}, {Name: "sum", Width: 5, Numeric: true}}}
}

func TestEncodings(t *testing.T) {
	for name, want := range map[string]string{
		"Shift_JIS": `Shift_JIS 955C false E9FF.`, "cp932": `Shift_JIS 955C false E9FF.`, "Windows-31J": `Shift_JIS 955C false E9FF.`,
		"EUC-JP": `EUC-JP C9BD false E9FF.`, "Windows-1252": `windows-1252 1A true 81.`, "latin1": `ISO-8859-1 1A false .`,
		"utf8": `UTF-8 E8A1A8 true E9FF.`,
	} {
		e := fixed(t, name).Encoding
		if got := fmt.Sprintf("%s %X %v %X.", e, e.Encode("表"), e.Has("€"), e.Lacking()); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestFixedWidth(t *testing.T) {
	layout := fixed(t, "Shift_JIS")
	for text, want := range map[string]string{
		"表示-01.5\r\n\nｱ   00000": `[["表示" "-1.5"] ["ｱ" "0"]]`,
		"a        \n":            `[["a" ""]]`,
		"a   12   \n":            `[["a" "12   "]]`,
		"表示  00001\n":            "line 1 has 11 bytes, not 9",
		"abc表0001\n":             "line 1 cuts a character at an end of name",
		"ab\uFFFF00001\n":        "not Shift_JIS",
	} {
		rows, err := layout.Read(layout.Encoding.Encode(text))
		if got := fmt.Sprintf("%q", rows); err == nil && got != want || err != nil && err.Error() != want {
			t.Errorf("%q: got %s and %v, want %s", text, got, err, want)
		}
	}
	for value, want := range map[string]bool{"表示": true, "a表示": false, "a ": false, "é": false, "a\nb": false} {
		if layout.Fits(0, value) != want {
			t.Errorf("%q fits: want %v", value, want)
		}
	}
}

func FuzzWhatFitsIsReadBack(f *testing.F) {
	f.Add("表a", "-0.5")
	layout := fixed(f, "Shift_JIS")
	f.Fuzz(func(t *testing.T, name, sum string) {
		if layout.Fits(0, name) && layout.Fits(1, sum) {
			rows, err := layout.Read(layout.Encoding.Encode(layout.Pad(0, name) + layout.Pad(1, sum)))
			if err != nil || len(rows) != 1 || !slices.Equal(rows[0], []string{name, sum}) {
				t.Errorf("got %q, %v", rows, err)
			}
		}
	})
}
