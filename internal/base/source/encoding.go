package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"
	"unsafe"
)

// Encoding is how a file was saved, kept so that a fix can save it the same way.
type Encoding struct {
	UTF16 binary.ByteOrder // nil for UTF-8, and for 8-bit encodings, whose bytes pass through
	BOM   bool
	CR    bool // every line ends in a lone carriage return, which the text has as a line feed
}

const byteOrderMark = "\uFEFF"

var (
	errBinary   = errors.New("it holds binary data, not text; save it as UTF-8 or exclude it")
	errUTF32    = errors.New("it is encoded as UTF-32; save it as UTF-8")
	errBadUTF16 = errors.New("it cannot be decoded: it starts as UTF-16 but is cut short or damaged; save it as UTF-8")
)

// Decode reads UTF-8 and UTF-16, with or without a byte order mark. Bytes that are not valid
// UTF-8 are kept: in a legacy encoding they only occur in strings and comments.
// Its errors name the cause and the next step, but not the file.
func Decode(path string, saved []byte) (*File, error) { return decodeOwned(path, bytes.Clone(saved)) }

// decodeOwned makes the text of the bytes themselves, so nothing may change them afterwards.
func decodeOwned(path string, saved []byte) (*File, error) {
	if bytes.HasPrefix(saved, []byte("\xFF\xFE\x00\x00")) || bytes.HasPrefix(saved, []byte("\x00\x00\xFE\xFF")) {
		return nil, errUTF32
	}
	encoding := Encoding{UTF16: utf16Order(saved)}
	if encoding.UTF16 != nil {
		var err error
		if saved, err = fromUTF16(saved, encoding.UTF16); err != nil {
			return nil, err
		}
	}
	saved, encoding.BOM = bytes.CutPrefix(saved, []byte(byteOrderMark))
	if isBinary(saved) {
		return nil, errBinary
	}
	if encoding.CR = bytes.IndexByte(saved, '\n') < 0 && bytes.IndexByte(saved, '\r') >= 0; encoding.CR {
		saved = bytes.ReplaceAll(saved, []byte("\r"), []byte("\n"))
	}
	return &File{Path: path, Text: unsafe.String(unsafe.SliceData(saved), len(saved)), Encoding: encoding}, nil
}

// Encode is the inverse of Decode.
func (e Encoding) Encode(text string) []byte {
	if e.CR {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	if e.BOM {
		text = byteOrderMark + text
	}
	if e.UTF16 == nil {
		return []byte(text)
	}
	units := utf16.Encode([]rune(text))
	saved := make([]byte, 2*len(units))
	for i, unit := range units {
		e.UTF16.PutUint16(saved[2*i:], unit)
	}
	return saved
}

// utf16Order recognises UTF-16 by its mark, or by the zero byte in each ASCII character.
func utf16Order(saved []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(saved, []byte("\xFF\xFE")):
		return binary.LittleEndian
	case bytes.HasPrefix(saved, []byte("\xFE\xFF")):
		return binary.BigEndian
	}
	head := saved[:min(len(saved), 256)]
	if bytes.IndexByte(head, 0) < 0 {
		return nil
	}
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch many := max(len(head)/4, 1); {
	case zeros[1] > many && zeros[0] <= zeros[1]/8:
		return binary.LittleEndian
	case zeros[0] > many && zeros[1] <= zeros[0]/8:
		return binary.BigEndian
	}
	return nil
}

func fromUTF16(saved []byte, order binary.ByteOrder) ([]byte, error) {
	if len(saved)%2 != 0 {
		return nil, errBadUTF16
	}
	units := make([]uint16, len(saved)/2)
	for i := range units {
		units[i] = order.Uint16(saved[2*i:])
	}
	runes := utf16.Decode(units)
	for i, unit := range utf16.Encode(runes) {
		if unit != units[i] { // a lone surrogate, which a fix could not write back
			return nil, errBadUTF16
		}
	}
	return []byte(string(runes)), nil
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
