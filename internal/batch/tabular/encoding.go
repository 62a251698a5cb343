package tabular

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/japanese"
)

// ByteOrderMark may start a file in UTF-8.
const ByteOrderMark = "\uFEFF"

// Undecodable stands in a text for the bytes of Lacking.
const Undecodable = "\uFFFF"

// Encoding is a file's character encoding. The zero Encoding is UTF-8.
type Encoding struct {
	name  string
	codec encoding.Encoding
}

// EncodingNamed finds an encoding by a name that IANA or the web gives it. Shift_JIS is Windows-31J.
func EncodingNamed(name string) (Encoding, bool) {
	name = strings.ToLower(name)
	name = cmp.Or(map[string]string{"cp932": "shift_jis", "windows-932": "shift_jis", "shiftjis": "shift_jis", "eucjp": "euc-jp", "latin-1": "latin1", "ascii": "us-ascii"}[name], name)
	codec, _ := ianaindex.MIME.Encoding(name) // first, since the web takes ISO-8859-1 and ASCII for Windows-1252
	if codec == nil {
		codec, _ = htmlindex.Get(name)
	}
	if codec == nil || codec == encoding.Replacement {
		return Encoding{}, false
	}
	if usual, _ := ianaindex.MIME.Name(codec); usual != "UTF-8" {
		return Encoding{cmp.Or(usual, name), codec}, true
	}
	return Encoding{}, true
}

func (e Encoding) String() string { return cmp.Or(e.name, "UTF-8") }

// IsUTF8 reports whether the encoding is the default.
func (e Encoding) IsUTF8() bool { return e.codec == nil }

// IsShiftJIS reports whether the encoding is Windows-31J.
func (e Encoding) IsShiftJIS() bool { return e.codec == japanese.ShiftJIS }

// Encode writes a text. A character that the encoding lacks is replaced.
func (e Encoding) Encode(text string) []byte {
	if before, after, found := strings.Cut(text, Undecodable); found {
		return slices.Concat(e.Encode(before), []byte(e.Lacking()), e.Encode(after))
	}
	if e.IsUTF8() {
		return []byte(text)
	}
	data, _ := encoding.ReplaceUnsupported(e.codec.NewEncoder()).Bytes([]byte(text)) // replacing leaves no error
	return data
}

// Decode reports false for bytes that the encoding lacks.
func (e Encoding) Decode(data []byte) (string, bool) {
	if e.IsUTF8() {
		return string(data), utf8.Valid(data)
	}
	text, err := e.codec.NewDecoder().Bytes(data)
	return string(text), err == nil && !bytes.ContainsRune(text, utf8.RuneError)
}

// Size is the length of a text in bytes, without a byte order mark.
func (e Encoding) Size(text string) int {
	if e.IsUTF8() {
		return len(text)
	}
	return len(e.Encode(" "+text)) - len(e.Encode(" "))
}

// Has reports whether a text can be written.
func (e Encoding) Has(text string) bool {
	if e.IsUTF8() || !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return true
	}
	again, _ := e.Decode(e.Encode(text))
	return again == text
}

// Surely is Has without what only some libraries know, which in the East Asian encodings is the
// vendors' symbols and the Latin letters.
func (e Encoding) Surely(text string) bool {
	isEastAsian := e.Has("中") && !e.Has("😀")
	return e.Has(text) && (!isEastAsian || e.IsShiftJIS() || !strings.ContainsFunc(text, func(r rune) bool { return r > '~' && r < '\u3000' }))
}

// Lacking returns bytes that are no character, or "" if any bytes are.
func (e Encoding) Lacking() string {
	candidates := []string{"\xE9\xFF", "\xA5", "\xAE", "\xA1"}
	if strings.HasPrefix(e.name, "windows-") { // elsewhere, other libraries read these as control characters
		candidates = append(candidates, "\x81", "\x98")
	}
	for _, candidate := range candidates {
		if _, ok := e.Decode([]byte(candidate)); !ok && e.Size(" ") == 1 {
			return candidate
		}
	}
	return ""
}
