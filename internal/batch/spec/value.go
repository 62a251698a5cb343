package spec

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/batch/formula"
)

// Constraint names one way in which a field's value can be invalid.
type Constraint string

// The constraints.
const (
	IsRequired Constraint = "required"
	HasType    Constraint = "type"
	InDecimals Constraint = "decimals"
	InRange    Constraint = "range"
	InLength   Constraint = "length"
	InPattern  Constraint = "pattern"
	InValues   Constraint = "values"
)

// IsEmpty reports whether a cell counts as empty.
func IsEmpty(cell string) bool { return strings.TrimSpace(cell) == "" }

// Value reads a cell. One that is not of the type is Unknown.
func (s Shape) Value(cell string) formula.Value {
	var value formula.Value
	switch {
	case IsEmpty(cell):
		value.Kind = formula.Empty
	case s.Numeric():
		value, _ = formula.ParseNumber(cell)
	case s.Type == Date:
		value = s.Layout.read(cell)
	case s.Type == Boolean && (cell == "true" || cell == "false"):
		value = formula.Value{Kind: formula.Bool, Bool: cell == "true"}
	case s.Type != Boolean:
		value = formula.Value{Kind: formula.Text, Text: cell}
	}
	return value
}

// Check reads a cell and lists the constraints that it breaks.
func (f *Field) Check(cell string) (formula.Value, []Constraint) {
	value := f.Value(cell)
	switch {
	case value.Kind == formula.Empty && f.Required:
		return value, []Constraint{IsRequired}
	case value.Kind == formula.Empty:
		return value, nil
	case value.Kind == formula.Unknown:
		return value, []Constraint{HasType}
	}
	var broken []Constraint
	if _, fraction, _ := strings.Cut(cell, "."); f.Numeric() && len(fraction) > f.Decimals {
		broken = append(broken, InDecimals)
	}
	if f.Min != nil && formula.Order(value.Num, f.Min) < 0 || f.Max != nil && formula.Order(value.Num, f.Max) > 0 {
		broken = append(broken, InRange)
	}
	if length := utf8.RuneCountInString(cell); length < f.MinLength || f.MaxLength != Unlimited && length > f.MaxLength || !f.inBytes(cell) {
		broken = append(broken, InLength)
	}
	if f.Pattern != nil && !f.Pattern.MatchString(cell) {
		broken = append(broken, InPattern)
	}
	if f.Type == Enum && !slices.Contains(f.Values, cell) {
		broken = append(broken, InValues)
	}
	return value, broken
}

func (f *Field) inBytes(cell string) bool {
	if f.MinBytes+f.MaxBytes == 0 {
		return true
	}
	size := f.File.Encoding.Size(cell)
	return size >= f.MinBytes && (f.MaxBytes == 0 || size <= f.MaxBytes)
}

// Fits reports whether the input's layout can hold a cell. One that it cannot is no case.
func (f *Field) Fits(cell string) bool { return f.File.Fits(f.column, cell) }

// Accepts reports whether a cell breaks no constraint, and can be written.
func (f *Field) Accepts(cell string) bool {
	_, broken := f.Check(cell)
	return len(broken) == 0 && f.Fits(cell)
}

// Show writes a value in the field's form, with all its decimals.
func (s Shape) Show(value formula.Value) string {
	if value.Kind == formula.Date && s.Layout != "" {
		parts := strings.Split(value.String(), "-")
		return s.Layout.Write(parts[0], parts[1], parts[2])
	}
	if value.Kind == formula.Number {
		if decimals, exact := value.Num.FloatPrec(); exact && decimals <= s.Decimals {
			return value.Num.FloatString(s.Decimals)
		}
	}
	return value.String()
}
