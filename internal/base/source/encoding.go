package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding is how a file was saved, kept so that a fix can save it the same way.
type Encoding struct {
	BOM   bool
	UTF16 binary.ByteOrder // as the byte order mark says; nil for UTF-8, and for 8-bit encodings, whose bytes pass through
	CR    bool             // every line ends in a lone carriage return, which the text has as a line feed
}

var (
	errBinary   = errors.New("it is binary, UTF-32, or UTF-16 without a byte order mark; save it as UTF-8, or as UTF-16 with the mark, or exclude it")
	errBadUTF16 = errors.New("it cannot be decoded: it starts as UTF-16 but is cut short or damaged; save it as UTF-8")

	marks = map[string]Encoding{
		"\xEF\xBB\xBF": {BOM: true}, "\xFF\xFE": {BOM: true, UTF16: binary.LittleEndian}, "\xFE\xFF": {BOM: true, UTF16: binary.BigEndian},
	}
)

// Decode reads UTF-8, and UTF-16 with a byte order mark. Bytes that are not valid
// UTF-8 are kept: in a legacy encoding they only occur in strings and comments.
// Its errors name the cause and the next step, but not the file.
func Decode(path string, saved []byte) (*File, error) { return decodeOwned(path, bytes.Clone(saved)) }

// decodeOwned makes the text of the bytes themselves, so nothing may change them afterwards.
func decodeOwned(path string, saved []byte) (*File, error) {
	text, encoding := saved, Encoding{}
	for mark, marked := range marks {
		if bytes.HasPrefix(saved, []byte(mark)) {
			text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), saved) // damage shows in the next check
			encoding = marked
		}
	}
	switch {
	case isBinary(text):
		return nil, errBinary
	case encoding.UTF16 != nil && !bytes.Equal(encoding.Encode(string(text)), saved): // a fix could not write it back
		return nil, errBadUTF16
	}
	if encoding.CR = bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0; encoding.CR {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return &File{Path: path, Text: unsafe.String(unsafe.SliceData(text), len(text)), Encoding: encoding}, nil
}

// Encode is the inverse of Decode.
func (e Encoding) Encode(text string) []byte {
	if e.CR {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	if e.BOM {
		text = "\uFEFF" + text
	}
	if e.UTF16 != nil {
		order := unicode.Endianness(e.UTF16 == binary.LittleEndian)
		text, _ = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(text) // it replaces what it cannot encode
	}
	return []byte(text)
}

// isBinary allows the odd control character, since tests of parsers hold them in strings.
func isBinary(text []byte) bool {
	head := text[:min(len(text), 1024)]
	controls := 0
	for _, b := range head {
		if b < '\t' || b > '\r' && b < ' ' && b != '\x1b' {
			controls++
		}
	}
	return controls > 1 && controls*25 > len(head)
}
