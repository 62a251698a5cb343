package formula

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds. Unknown spreads through every operation whose result depends on it.
const (
	Unknown Kind = iota
	Empty
	Number
	Text
	Bool
	Date
)

// Value is what an expression yields. Values are never changed in place.
type Value struct {
	Kind Kind
	Num  *big.Rat // a number, or a date's days since 1970
	Text string
	Bool bool
}

const (
	secondsPerDay = 24 * 60 * 60
	smallDigits   = 18 // fit into an int64
)

// ParseNumber reads plain decimal notation, such as -12.50.
func ParseNumber(text string) (Value, bool) {
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	if !isDigits(whole) || hasPoint && !isDigits(fraction) {
		return Value{}, false
	}
	if len(text) <= smallDigits { // several times as fast as SetString
		digits, scale := int64(0), int64(1)
		for i := range len(text) {
			if text[i] >= '0' {
				digits = digits*10 + int64(text[i]-'0')
			}
		}
		for range len(fraction) {
			scale *= 10
		}
		if text[0] == '-' {
			digits = -digits
		}
		if !hasPoint {
			return integer(digits), true
		}
		return Value{Kind: Number, Num: big.NewRat(digits, scale)}, true
	}
	number, ok := new(big.Rat).SetString(text)
	return Value{Kind: Number, Num: number}, ok
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// ParseDate reads YYYY-MM-DD.
func ParseDate(text string) (Value, bool) {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return Value{}, false
	}
	return Value{Kind: Date, Num: new(big.Rat).SetInt64(day.Unix() / secondsPerDay)}, true
}

func integer(n int64) Value { return Value{Kind: Number, Num: new(big.Rat).SetInt64(n)} }

func truth(b bool) Value { return Value{Kind: Bool, Bool: b} }

// True reports whether the value is known to be true.
func (v Value) True() bool { return v.Kind == Bool && v.Bool }

func (v Value) time() time.Time { return time.Unix(v.Num.Num().Int64()*secondsPerDay, 0).UTC() }

// String writes the value as a file would hold it. A number without an end is cut at 12 decimals.
func (v Value) String() string {
	switch v.Kind {
	case Number:
		if decimals, exact := v.Num.FloatPrec(); exact {
			return v.Num.FloatString(decimals)
		}
		return v.Num.FloatString(12)
	case Date:
		return v.time().Format(time.DateOnly)
	case Bool:
		return strconv.FormatBool(v.Bool)
	default:
		return v.Text
	}
}

// as reads a text as another kind, since dates and coded numbers are written in quotes.
func (v Value) as(kind Kind) Value {
	if v.Kind == Number && kind == Bool && (v.String() == "0" || v.String() == "1") { // as SQLite keeps them
		return truth(v.Num.Sign() > 0)
	}
	if v.Kind != Text {
		return v
	}
	converted, ok := v, false
	switch kind {
	case Number:
		converted, ok = ParseNumber(v.Text)
	case Date:
		converted, ok = ParseDate(v.Text)
	case Bool:
		converted, ok = truth(v.Text == "true"), v.Text == "true" || v.Text == "false"
	}
	if !ok {
		return v
	}
	return converted
}

// Compare orders two values, and reports false if they have no order.
func Compare(a, b Value) (int, bool) {
	a, b = a.as(b.Kind), b.as(a.Kind)
	if a.Kind != b.Kind {
		return 0, false
	}
	switch a.Kind {
	case Number, Date:
		return Order(a.Num, b.Num), true
	case Text, Bool:
		return strings.Compare(a.String(), b.String()), true
	}
	return 0, false
}

// Order is a.Cmp(b), without its allocations for numbers of everyday size.
func Order(a, b *big.Rat) int {
	small := func(n *big.Rat) (numerator, denominator int64, ok bool) {
		if n.IsInt() {
			return n.Num().Int64(), 1, n.Num().BitLen() <= 42
		}
		return n.Num().Int64(), n.Denom().Int64(), n.Num().BitLen() <= 42 && n.Denom().BitLen() <= 20
	}
	an, ad, aOK := small(a)
	bn, bd, bOK := small(b)
	if aOK && bOK {
		return cmp.Compare(an*bd, bn*ad)
	}
	return a.Cmp(b)
}

func equal(a, b Value) Value {
	switch {
	case a.Kind == Unknown || b.Kind == Unknown:
		return Value{}
	case a.Kind == Empty || b.Kind == Empty:
		return truth(a.String() == b.String())
	}
	if order, ok := Compare(a, b); ok {
		return truth(order == 0)
	}
	return Value{}
}

// Scale returns ten to the power of decimals.
func Scale(decimals int) *big.Rat {
	if decimals < 0 {
		return new(big.Rat).Inv(Scale(-decimals))
	}
	return new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil))
}

// Floor returns the greatest integer that is not above number.
func Floor(number *big.Rat) *big.Int { return new(big.Int).Div(number.Num(), number.Denom()) }

// Ceil returns the least integer that is not below number.
func Ceil(number *big.Rat) *big.Int {
	below := Floor(new(big.Rat).Neg(number))
	return below.Neg(below)
}
