package verify

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/testvet/testvet/internal/batch/spec"
)

// forms is a second reading of the types. It is written apart from spec.Field.Check on purpose, so
// that a mistake in either shows as a disagreement instead of a wrong verdict on the job.
type forms struct{ number, date *regexp.Regexp }

func newForms() forms {
	return forms{regexp.MustCompile(`^-?\d+(\.\d+)?$`), regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)}
}

func (f forms) breaks(s *spec.Spec, cells []string) []string {
	var all []string
	for i, field := range s.Inputs {
		for _, constraint := range f.violations(field, cells[i]) {
			all = append(all, field.ID+":"+string(constraint))
		}
	}
	return all
}

func (f forms) violations(field *spec.Field, cell string) []spec.Constraint {
	var found []spec.Constraint
	unless := func(holds bool, constraint spec.Constraint) {
		if !holds {
			found = append(found, constraint)
		}
	}
	if !strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsSpace(r) }) {
		unless(!field.Required, spec.IsRequired)
		return found
	}
	position, typed := f.position(field, cell)
	if unless(typed, spec.HasType); !typed {
		return found
	}
	if point := strings.IndexByte(cell, '.'); field.Numeric() && point >= 0 {
		unless(len(cell)-point-1 <= field.Decimals, spec.InDecimals)
	}
	length, size := len([]rune(cell)), field.File.Encoding.Size(cell)
	unless((field.Min == nil || field.Min.Cmp(position) <= 0) && (field.Max == nil || field.Max.Cmp(position) >= 0), spec.InRange)
	unless(length >= field.MinLength && (field.MaxLength == spec.Unlimited || length <= field.MaxLength) &&
		size >= field.MinBytes && (field.MaxBytes == 0 || size <= field.MaxBytes), spec.InLength)
	unless(field.Pattern == nil || field.Pattern.MatchString(cell), spec.InPattern)
	unless(field.Type != spec.Enum || slices.Contains(field.Values, cell), spec.InValues)
	return found
}

// position returns the number that a range applies to, and whether the cell is of the field's type.
func (f forms) position(field *spec.Field, cell string) (*big.Rat, bool) {
	if field.Layout != "" {
		cell = standardDate(string(field.Layout), cell)
	}
	switch {
	case field.Numeric() && f.number.MatchString(cell):
		return new(big.Rat).SetString(cell)
	case field.Type == spec.Date && f.date.MatchString(cell):
		year, _ := strconv.Atoi(cell[:4])
		month, _ := strconv.Atoi(cell[5:7])
		day, _ := strconv.Atoi(cell[8:])
		date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
		return new(big.Rat).SetInt64(date.Unix() / 86400), date.Day() == day && int(date.Month()) == month
	case field.Type == spec.Boolean:
		return nil, slices.Contains(field.Values, cell)
	}
	return nil, field.Type == spec.String || field.Type == spec.Enum
}

// standardDate picks a date's characters by the letters of its layout. It returns "" if they do not line up.
func standardDate(layout, cell string) string {
	if len(cell) != len(layout) {
		return ""
	}
	parts := map[byte]string{}
	for i := range len(layout) {
		if strings.IndexByte("YMD", layout[i]) < 0 && cell[i] != layout[i] {
			return ""
		}
		parts[layout[i]] += cell[i : i+1]
	}
	if year := parts['Y']; len(year) == 2 && year >= "69" { // as POSIX reads it
		parts['Y'] = "19" + year
	} else if len(year) == 2 {
		parts['Y'] = "20" + year
	}
	return parts['Y'] + "-" + parts['M'] + "-" + parts['D']
}
