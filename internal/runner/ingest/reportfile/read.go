// Package reportfile is what the readers of test, coverage and mutation reports share: loading a
// file that another tool wrote, its XML, and the paths inside it.
package reportfile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/base/source"
)

// MaxSize is the limit for one report.
const MaxSize = 256 << 20

// Read returns the text of the report at path. Like Decode, it leaves it to the caller to name the file in an error.
func Read(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > MaxSize {
		return "", errTooLarge
	}
	saved, err := source.ReadBytes(path, MaxSize)
	if err != nil {
		return "", err
	}
	if unpacked, err := gzip.NewReader(bytes.NewReader(saved)); err == nil {
		if saved, err = io.ReadAll(io.LimitReader(unpacked, MaxSize+1)); err != nil {
			return "", fmt.Errorf("it cannot be unpacked (%w); copy it again", err)
		}
	}
	return Decode(saved)
}

var errTooLarge = fmt.Errorf("it is larger than %d MB; split the run into shards, or make the tests print less", MaxSize>>20)

// Decode returns a report as valid UTF-8.
func Decode(saved []byte) (string, error) {
	if len(saved) > MaxSize {
		return "", errTooLarge
	}
	file, err := source.Decode("", saved)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(file.Text) == "" {
		return "", errors.New("it is empty, so the tool ended before it wrote it; read the tool's own output")
	}
	if utf8.ValidString(file.Text) {
		return file.Text, nil
	}
	return repair(file.Text), nil
}

// repair reads each byte that is not UTF-8 as Latin-1, the only other encoding that reports declare.
func repair(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			r = rune(text[0])
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}
