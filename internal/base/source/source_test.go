package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	const text = "it('größe 日本 🙂', () => {})\r\n"
	for _, encoding := range []Encoding{
		{}, {BOM: true},
		{UTF16: binary.LittleEndian, BOM: true},
		{UTF16: binary.BigEndian, BOM: true},
	} {
		file, err := Decode("a.ts", encoding.Encode(text))
		if err != nil || file.Text != text || file.Encoding != encoding {
			t.Errorf("%+v: got %+v, %v", encoding, file, err)
		}
	}
}

func TestLoneCarriageReturnsReadAsLineFeedsAndAreKept(t *testing.T) {
	const saved = "import a from 'a'\rit('b')\r"
	file, err := Decode("a.ts", []byte(saved))
	if err != nil || file.Text != "import a from 'a'\nit('b')\n" || string(file.Encoding.Encode(file.Text)) != saved {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestColumnsOnALongLine(t *testing.T) {
	const head, part, partUnits = "é\n", "a日🙂", 4
	file := &File{Text: head + strings.Repeat(part, 1000)}
	for i := range 1001 {
		if got, want := file.Position(uint32(len(head)+i*len(part))), (Position{2, 1 + i*partUnits}); got != want {
			t.Fatalf("after %d parts: got %v, want %v", i, got, want)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for saved, want := range map[string]error{
		"\xFF\xFE\x00\x00a\x00\x00\x00":           errBinary,
		"i\x00t\x00(\x00)\x00":                    errBinary,
		"\x00i\x00t\x00(\x00)":                    errBinary,
		"\xFF\xFEa\x00b":                          errBadUTF16,
		"\xFF\xFEa\x00\x00\xD8":                   errBadUTF16,
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00": errBinary,
		"// caf\xe9\n":                            nil,
		"const nul = '\x00'\n":                    nil,
		"":                                        nil,
	} {
		if _, err := Decode("a.ts", []byte(saved)); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", saved, err, want)
		}
	}
}

func FuzzDecodeLosesNothing(f *testing.F) {
	f.Add([]byte("\xFF\xFEa\x00\n\x00"))
	f.Add([]byte("\xEF\xBB\xBFcaf\xe9\r"))
	f.Fuzz(func(t *testing.T, saved []byte) {
		if file, err := Decode("a.ts", saved); err == nil && !bytes.Equal(file.Encoding.Encode(file.Text), saved) {
			t.Errorf("%q would be saved as %q", saved, file.Encoding.Encode(file.Text))
		}
	})
}

func TestPositionsCountUTF16Units(t *testing.T) {
	file := &File{Text: "a\r\né🙂x\ry\n"}
	for marker, want := range map[string]Position{"a": {1, 1}, "🙂": {2, 2}, "x": {2, 4}, "y": {3, 1}} {
		offset := uint32(strings.Index(file.Text, marker))
		if got := file.Position(offset); got != want || file.Offset(want) != offset {
			t.Errorf("%s: got %v and offset %d, want %v and %d", marker, got, file.Offset(want), want, offset)
		}
	}
	if line := file.Slice(file.Line(2)); file.LineCount() != 4 || line != "é🙂x" {
		t.Errorf("got %d lines, the second %q", file.LineCount(), line)
	}
	if got := file.Offset(Position{1, 99}); got != 1 {
		t.Errorf("a column past the line's end gives offset %d, want 1", got)
	}
}

func TestReadNamesTheCause(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "large"), make([]byte, 11), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"large": "too large", ".": "not a regular file", "missing": "cannot be read"} {
		_, err := Read(filepath.Join(folder, name), name, 10)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, fs.ErrNotExist) != (name == "missing") {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

// BenchmarkReadAgainstReadFile reports the time of reading a small file as a multiple of that of os.ReadFile.
func BenchmarkReadAgainstReadFile(b *testing.B) {
	file := filepath.Join(b.TempDir(), "a.ts")
	if err := os.WriteFile(file, make([]byte, 4<<10), 0o600); err != nil {
		b.Fatal(err)
	}
	var ours, stock []time.Duration
	for b.Loop() {
		start := time.Now()
		_, ourErr := ReadBytes(file, MaxCodeSize)
		between := time.Now()
		_, stockErr := os.ReadFile(file)
		ours, stock = append(ours, between.Sub(start)), append(stock, time.Since(between))
		if err := errors.Join(ourErr, stockErr); err != nil {
			b.Fatal(err)
		}
	}
	slices.Sort(ours)
	slices.Sort(stock)
	b.ReportMetric(float64(ours[len(ours)/2]), "ns/read")
	b.ReportMetric(float64(ours[len(ours)/2])/float64(stock[len(stock)/2]), "x-ReadFile")
}
