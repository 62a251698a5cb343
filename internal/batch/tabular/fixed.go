package tabular

import (
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/batch/formula"
)

func isNumber(text string) bool {
	_, ok := formula.ParseNumber(text)
	return ok
}

// Pad fills a value up to its column's width. A sign stands before the zeros.
func (l *Layout) Pad(column int, value string) string {
	c := l.Columns[column]
	room := max(c.Width-l.Encoding.Size(value), 0)
	if !c.Numeric || !isNumber(value) {
		return value + strings.Repeat(" ", room)
	}
	digits := strings.TrimPrefix(value, "-")
	return value[:len(value)-len(digits)] + strings.Repeat("0", room) + digits
}

func (c Column) unpad(cell string) string {
	if !c.Numeric || !isNumber(cell) {
		if value := strings.TrimRight(cell, " "); !c.Numeric || !isNumber(value) {
			return value
		}
		return cell // a number that is padded like a text
	}
	digits := strings.TrimPrefix(cell, "-")
	sign := cell[:len(cell)-len(digits)]
	if digits = strings.TrimLeft(digits, "0"); digits == "" || digits[0] == '.' {
		digits = "0" + digits
	}
	return sign + digits
}

// Width is the length of a record of fixed width, without its line break.
func (l *Layout) Width() (bytes int) {
	for _, column := range l.Columns {
		bytes += column.Width
	}
	return bytes
}

func (l *Layout) readFixed(text string) ([][]string, error) {
	var rows [][]string
	number := 0
	for line := range strings.Lines(text) {
		record := l.Encoding.Encode(strings.TrimRight(line, "\r\n"))
		if number++; len(record) == 0 {
			continue
		} else if len(record) != l.Width() {
			return nil, fmt.Errorf("line %d has %d bytes, not %d", number, len(record), l.Width())
		}
		row := make([]string, len(l.Columns))
		for i, column := range l.Columns {
			cell, ok := l.Encoding.Decode(record[:column.Width])
			if !ok {
				return nil, fmt.Errorf("line %d cuts a character at an end of %s", number, column.Name)
			}
			row[i], record = column.unpad(cell), record[column.Width:]
		}
		rows = append(rows, row)
	}
	return rows, nil
}
