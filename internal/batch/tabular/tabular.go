// Package tabular knows the layouts of a job's files: delimited, fixed width and JSON Lines.
package tabular

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// Format is a kind of file.
type Format string

// The formats, named by their file extensions.
const (
	CSV   Format = "csv" // with any delimiter but a tab
	TSV   Format = "tsv"
	JSONL Format = "jsonl"
	Fixed Format = "txt"
)

// Layout is how a file holds its records.
type Layout struct {
	Format       Format
	Delimiter    string
	Header       bool
	QuotedValues bool // JSON Lines holds numbers and booleans as strings
	Encoding     Encoding
	Columns      []Column
}

// Column is a field's place in a record.
type Column struct {
	Name    string
	Width   int  // in bytes, in a file of fixed width
	Numeric bool // padded with zeros on the left, and not with spaces on the right
}

// Names lists the columns' names.
func (l *Layout) Names() []string {
	names := make([]string, len(l.Columns))
	for i, column := range l.Columns {
		names[i] = column.Name
	}
	return names
}

// Fits reports whether a value can be written in a column, and is read back as itself.
func (l *Layout) Fits(column int, value string) bool {
	if l.Format != Fixed {
		return l.Encoding.Has(value)
	}
	c := l.Columns[column]
	return l.Encoding.Has(value) && l.Encoding.Size(value) <= c.Width && !strings.ContainsAny(value, "\r\n") && c.unpad(l.Pad(column, value)) == value
}

// Read returns a file's records, or why it is malformed. A JSON null is an empty cell.
func (l *Layout) Read(data []byte) ([][]string, error) {
	text, ok := l.Encoding.Decode(data)
	switch text = strings.TrimPrefix(text, ByteOrderMark); {
	case !ok:
		return nil, fmt.Errorf("not %s", l.Encoding)
	case l.Format == JSONL:
		return readLines([]byte(text), l.Names())
	case l.Format == Fixed:
		return l.readFixed(text)
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.LazyQuotes = rune(l.Delimiter[0]), l.Format == TSV // some writers of TSV quote, and some never do
	if !l.Header {
		reader.FieldsPerRecord = len(l.Columns)
	}
	rows, err := reader.ReadAll()
	switch {
	case err != nil:
		return nil, err
	case !l.Header:
		return rows, nil
	case len(rows) == 0:
		return nil, errors.New("no header")
	case !slices.Equal(rows[0], l.Names()):
		return nil, fmt.Errorf("header %.200q", strings.Join(rows[0], l.Delimiter))
	}
	return rows[1:], nil
}

func readLines(data []byte, header []string) ([][]string, error) {
	var rows [][]string
	number := 0
	for line := range bytes.Lines(data) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var object map[string]json.RawMessage
		if err := json.Unmarshal(line, &object); err != nil || object == nil {
			return nil, fmt.Errorf("line %d is not a JSON object", number)
		}
		row := make([]string, len(header))
		for i, name := range header {
			if raw := object[name]; json.Unmarshal(raw, &row[i]) != nil {
				row[i] = withoutExponent(string(raw))
			}
			delete(object, name)
		}
		if len(object) > 0 {
			return nil, fmt.Errorf("line %d has a key that is not a field", number)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// withoutExponent spells out a number such as 1e-05, which is how many JSON libraries write 0.00001.
func withoutExponent(value string) string {
	if _, exponent, found := strings.Cut(strings.ToLower(value), "e"); found && len(exponent) <= len("-99") {
		if number, ok := new(big.Rat).SetString(value); ok {
			decimals, _ := number.FloatPrec()
			return number.FloatString(decimals)
		}
	}
	return value
}
