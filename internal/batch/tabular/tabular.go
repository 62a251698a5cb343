// Package tabular reads a job's files: CSV, TSV and JSON Lines.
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
	"unicode/utf8"

	"github.com/testvet/testvet/internal/batch/spec"
)

// ByteOrderMark may start a file.
const ByteOrderMark = "\uFEFF"

// Read returns a file's records, or why it is malformed. A JSON null is an empty cell.
func Read(format spec.Format, data []byte, header []string) ([][]string, error) {
	data = bytes.TrimPrefix(data, []byte(ByteOrderMark))
	if !utf8.Valid(data) {
		return nil, errors.New("not UTF-8")
	}
	if format == spec.JSONL {
		return readLines(data, header)
	}
	reader := csv.NewReader(bytes.NewReader(data))
	if format == spec.TSV {
		reader.Comma, reader.LazyQuotes = '\t', true // some writers quote, and some never do
	}
	rows, err := reader.ReadAll()
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, errors.New("no header")
	case !slices.Equal(rows[0], header):
		return nil, fmt.Errorf("header %.200q", strings.Join(rows[0], string(reader.Comma)))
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
