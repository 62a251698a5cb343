package sample

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/spec"
)

func (p *prober) numberProbes() {
	typical := p.Typical()
	unsigned := strings.TrimPrefix(typical, "-")
	whole, _, _ := strings.Cut(typical, ".")
	for _, special := range [][2]string{{"probe.zero", p.At(new(big.Int))}, {"probe.negative", "-" + unsigned}} {
		if strings.Trim(special[1], "0.") != "-" {
			p.valid(Boundary, special[0], special[1])
			p.invalid(Invalid, spec.InRange, special[0], special[1])
		}
	}
	if p.Decimals > 0 && p.Lo.Sign() < 0 { // the sign is lost where the whole part is read alone
		p.valid(Boundary, "probe.near-zero", p.At(big.NewInt(-1)), p.At(big.NewInt(1)), "-0.5")
	}
	p.invalid(Invalid, spec.HasType, "probe.not-number", "abc", typical+"x", "-", "1.2.3")
	p.invalid(Invalid, spec.HasType, "probe.nan", "NaN", "Infinity")
	longer := func(value, digit string) string {
		if p.Decimals == 0 {
			return value + "." + digit
		}
		return value + digit
	}
	p.invalid(Invalid, spec.InDecimals, "probe.decimals", longer(typical, "1"), longer(typical, "5"), longer(p.At(p.Lo), "9"))
	if p.Decimals > 0 {
		p.valid(Normal, "probe.fewer-decimals", whole, strings.TrimSuffix(typical[:len(typical)-1], "."))
	}
	p.largeNumberProbes(typical)
	p.opened = append(p.opened, "+"+unsigned, "00"+unsigned, longer(typical, "0"), whole+"e0", strings.Map(widenDigit, typical))
}

// largeNumberProbes uses numbers that wrap to a valid one in 32 and in 64 bits.
func (p *prober) largeNumberProbes(typical string) {
	wrapped := func(bits uint) string {
		sum := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), bits))
		return p.Show(formula.Value{Kind: formula.Number, Num: sum.Add(sum, p.Value(typical).Num)})
	}
	p.invalid(Volume, spec.InRange, "probe.huge-number", wrapped(32), wrapped(64), strings.Repeat("9", 40))
	p.valid(Volume, "probe.large-number", wrapped(32))
	if p.Max == nil {
		p.opened = append(p.opened, wrapped(64))
	}
}

func (p *prober) dateProbes() {
	date := func(cell string) time.Time {
		day, _ := time.Parse(time.DateOnly, p.Value(cell).String())
		return day
	}
	write := func(year int, month time.Month, day int) string {
		return p.Layout.Write(fmt.Sprintf("%04d", year), fmt.Sprintf("%02d", month), fmt.Sprintf("%02d", day))
	}
	var leapDays, noLeapDays, monthEnds, noDays []string
	for year, last := date(p.At(p.Lo)).Year(), date(p.At(p.Hi)).Year(); year <= last; year++ {
		day := write(year, time.February, 29)
		switch exists := p.Value(day).Kind == formula.Date; {
		case !p.Accepts(write(year, time.February, 28)):
		case exists && (len(leapDays) < 3 || year%100 == 0):
			leapDays = append(leapDays, day)
		case !exists && (len(noLeapDays) < 3 || year%100 == 0):
			noLeapDays = append(noLeapDays, day)
		}
	}
	typical := p.Typical()
	usual := date(typical)
	year := usual.Year()
	for month := time.January; month <= time.December; month++ {
		last := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
		if monthEnds = append(monthEnds, write(year, month, last)); p.Accepts(write(year, month, last)) {
			noDays = append(noDays, write(year, month, max(last, 29)+1))
		}
	}
	p.valid(Boundary, "probe.leap-day", leapDays...)
	p.invalid(Boundary, spec.HasType, "probe.no-leap-day", noLeapDays...)
	p.valid(Boundary, "probe.month-ends", monthEnds...)
	p.invalid(Invalid, spec.HasType, "probe.no-such-day", append(noDays, write(year, 13, usual.Day()), write(year, 0, usual.Day()), write(year, usual.Month(), 0))...)
	unpadded := p.Layout.Write(usual.Format("2006"), strconv.Itoa(min(int(usual.Month()), 9)), strconv.Itoa(min(usual.Day(), 9)))
	p.invalid(Invalid, spec.HasType, "probe.date-form", usual.Format(time.DateOnly), usual.Format("2006/01/02"), usual.Format("20060102"), usual.Format("02-01-2006"),
		unpadded, usual.Format("06-01-02"), typical+"T00:00:00", "yesterday")
	p.opened = append(p.opened, strings.Map(widenDigit, typical))
}
