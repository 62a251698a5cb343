// Package sample makes values for one field: ordinary ones, and those that probe its constraints.
package sample

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/spec"
)

// Sampler draws a field's values from a seeded source.
type Sampler struct {
	*spec.Field
	// Lo and Hi are the ends of the line on which At places values: steps of a number, days, or
	// the length of a text. They are nil if values have no order.
	Lo, Hi *big.Int
	// Keys find a row of master data. Ordinary values are drawn from them half of the time, or always.
	Keys     []string
	OnlyKeys bool

	random         *rand.Rand
	pattern        *syntax.Regexp
	usualLo, width *big.Int
	known          string // a valid value, for when a draw finds none
}

const (
	longestUsual = 1000  // of a text without a limit
	firstDay     = 0     // 1970-01-01
	lastShortDay = 29219 // 2049-12-31, up to which libraries agree on a year of two digits
	lastDay      = 47846 // 2100-12-31
)

// New fails if no valid value can be found.
func New(field *spec.Field, random *rand.Rand) (*Sampler, error) {
	s := &Sampler{Field: field, random: random}
	if field.Pattern != nil {
		var err error
		if s.pattern, err = syntax.Parse(field.Pattern.String(), syntax.Perl); err != nil {
			return nil, err
		}
	}
	s.setLine()
	for _, example := range field.Examples {
		s.known = example
	}
	if s.known = s.draw(2000); s.known == "" {
		return nil, fmt.Errorf("contradiction: no value was found that meets all constraints of %s (%s); correct them, or add one as in \"e.g. `VALUE`\"",
			field.Name, field.Constraints)
	}
	return s, nil
}

func (s *Sampler) setLine() {
	switch {
	case s.Type == spec.String:
		letter := s.File.Encoding.Size("x")
		least, most := max(s.MinLength, s.MinBytes/letter, 1), s.MaxLength
		if s.MaxBytes > 0 && (most == spec.Unlimited || s.MaxBytes/letter < most) {
			most = s.MaxBytes / letter
		} else if most == spec.Unlimited {
			most = max(s.MinLength, s.MinBytes) + longestUsual
		}
		s.Lo, s.Hi = big.NewInt(int64(least)), big.NewInt(int64(most))
	case s.Type == spec.Date:
		last := big.NewInt(lastDay)
		if s.Layout != "" && !strings.Contains(string(s.Layout), "YYYY") {
			last.SetInt64(lastShortDay)
		}
		s.Lo, s.Hi = s.ends(big.NewInt(firstDay), last, big.NewInt(365))
		s.usualLo, s.width = s.Lo, new(big.Int).Sub(s.Hi, s.Lo)
	case s.Numeric():
		unit := formula.Scale(s.Decimals).Num()
		far := new(big.Int).Mul(unit, big.NewInt(1e12))
		s.Lo, s.Hi = s.ends(new(big.Int).Neg(far), far, far)
		span := new(big.Int).Mul(unit, big.NewInt(100_000))
		lo, hi := s.ends(unit, span, span)
		s.usualLo, s.width = lo, new(big.Int).Sub(hi, lo)
	}
}

// ends closes an open range with the given ends, or a span away from the other end.
func (s *Sampler) ends(openLo, openHi, span *big.Int) (lo, hi *big.Int) {
	lo, hi = s.Steps()
	if lo == nil {
		if lo = openLo; hi != nil && hi.Cmp(lo) <= 0 {
			lo = new(big.Int).Sub(hi, span)
		}
	}
	if hi == nil {
		if hi = openHi; hi.Cmp(lo) <= 0 {
			hi = new(big.Int).Add(lo, span)
		}
	}
	return s.writable(lo), s.writable(hi)
}

// writable moves a number toward zero until it fits the field's bytes.
func (s *Sampler) writable(place *big.Int) *big.Int {
	digits := s.MaxBytes - min(s.Decimals, 1)
	if !s.Numeric() || s.MaxBytes == 0 || len(s.At(place)) <= s.MaxBytes {
		return place
	} else if place.Sign() < 0 {
		digits--
	}
	if digits <= s.Decimals {
		return new(big.Int)
	}
	nines := Shift(formula.Scale(digits).Num(), -1)
	return nines.Mul(nines, big.NewInt(int64(place.Sign())))
}

// At returns the value at a place on the field's line. It may be invalid.
func (s *Sampler) At(place *big.Int) string {
	switch s.Type {
	case spec.String:
		return s.ofLength(int(place.Int64()))
	case spec.Date:
		return s.Show(formula.Value{Kind: formula.Date, Num: new(big.Rat).SetInt(place)})
	}
	digits := new(big.Int).Abs(place).String()
	if s.Decimals > 0 {
		digits = strings.Repeat("0", max(s.Decimals+1-len(digits), 0)) + digits
		digits = digits[:len(digits)-s.Decimals] + "." + digits[len(digits)-s.Decimals:]
	}
	if place.Sign() < 0 {
		return "-" + digits
	}
	return digits
}

// Place returns where a constant lies on the field's line, or nil.
func (s *Sampler) Place(constant formula.Value) *big.Int {
	if s.Type == spec.Date {
		constant, _ = formula.ParseDate(constant.String())
	}
	if s.Lo == nil || constant.Num == nil {
		return nil
	}
	place := formula.Floor(new(big.Rat).Mul(constant.Num, formula.Scale(s.Decimals)))
	if place.Cmp(s.Lo) < 0 || place.Cmp(s.Hi) > 0 {
		return nil
	}
	return place
}

// Shift moves a place by some steps.
func Shift(place *big.Int, steps int64) *big.Int { return new(big.Int).Add(place, big.NewInt(steps)) }

// Typical returns a valid value that is not empty and has nothing special about it.
func (s *Sampler) Typical() string { return s.draw(50) }

func (s *Sampler) draw(tries int) string {
	for range tries {
		var value string
		switch {
		case len(s.Keys) > 0 && (s.OnlyKeys || s.random.IntN(2) == 0):
			return s.Keys[s.random.IntN(len(s.Keys))]
		case s.Prose && len(s.Examples) > 0:
			return s.Examples[s.random.IntN(len(s.Examples))]
		case len(s.Values) > 0:
			return s.Values[s.random.IntN(len(s.Values))]
		case s.pattern != nil:
			value = s.match(3 + s.random.IntN(2)*s.MinLength)
		case s.Type == spec.String:
			return s.word(min(max(6+s.random.IntN(6), int(s.Lo.Int64())), int(s.Hi.Int64())))
		default:
			value = s.At(s.usualPlace())
			if s.MinLength+s.MinBytes+s.MaxBytes == 0 && s.MaxLength == spec.Unlimited && s.Layout == "" {
				return value
			}
		}
		if value == strings.TrimSpace(value) && value != "" && s.Accepts(value) {
			return value
		}
	}
	return s.known
}

// usualPlace favours small numbers half of the time, since a wide range would hide them.
func (s *Sampler) usualPlace() *big.Int {
	place := new(big.Int).SetUint64(s.random.Uint64())
	if s.Numeric() && s.random.IntN(2) == 0 {
		bits := min(s.width.BitLen(), 64)
		place.Rsh(place, uint(64-bits+s.random.IntN(bits/2+1)))
	}
	return place.Add(place.Mod(place, Shift(s.width, 1)), s.usualLo)
}

func (s *Sampler) word(length int) string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	word := make([]byte, length)
	for i := range word {
		word[i] = letters[s.random.IntN(len(letters))]
	}
	if length > 0 {
		word[0] -= 'a' - 'A'
	}
	return string(word)
}

// ofLength returns a text of that many characters, which matches the pattern if one is found.
func (s *Sampler) ofLength(length int) string {
	if s.pattern == nil || length <= 0 {
		return s.word(max(length, 0))
	}
	var value string
	for try := 0; try < 200 && try*length < 100_000; try++ {
		if value = s.match(length); utf8.RuneCountInString(value) == length && s.Pattern.MatchString(value) {
			return value
		}
		if value = s.resize(value, length); s.Pattern.MatchString(value) {
			return value
		}
	}
	return s.word(length)
}

// resize repeats or removes characters at one place.
func (s *Sampler) resize(value string, length int) string {
	runes := []rune(value)
	if len(runes) == 0 {
		return s.word(length)
	}
	if excess := len(runes) - length; excess > 0 {
		at := s.random.IntN(length + 1)
		return string(runes[:at]) + string(runes[at+excess:])
	}
	at := s.random.IntN(len(runes))
	return string(runes[:at]) + strings.Repeat(string(runes[at]), length-len(runes)) + string(runes[at:])
}
