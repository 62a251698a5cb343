package sample

import (
	"fmt"
	"math/big"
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
	year := func(place *big.Int) int {
		day, _ := time.Parse(time.DateOnly, p.At(place))
		return day.Year()
	}
	var leapDays, noLeapDays, monthEnds, noDays []string
	inRange := func(y int, month string) bool {
		return p.Accepts(fmt.Sprintf("%04d-%s-28", y, month)) && y >= year(p.Lo) && y <= year(p.Hi)
	}
	for y := year(p.Lo); y <= year(p.Hi); y++ {
		day := fmt.Sprintf("%04d-02-29", y)
		switch _, exists := formula.ParseDate(day); {
		case !inRange(y, "02"):
		case exists && (len(leapDays) < 3 || y%100 == 0):
			leapDays = append(leapDays, day)
		case !exists && (len(noLeapDays) < 3 || y%100 == 0):
			noLeapDays = append(noLeapDays, day)
		}
	}
	typical := p.Typical()
	y, _ := time.Parse(time.DateOnly, typical)
	for month := time.January; month <= time.December; month++ {
		last := time.Date(y.Year(), month+1, 0, 0, 0, 0, 0, time.UTC)
		if monthEnds = append(monthEnds, last.Format(time.DateOnly)); p.Accepts(last.Format(time.DateOnly)) {
			noDays = append(noDays, fmt.Sprintf("%s%02d", last.Format("2006-01-"), max(last.Day(), 29)+1))
		}
	}
	p.valid(Boundary, "probe.leap-day", leapDays...)
	p.invalid(Boundary, spec.HasType, "probe.no-leap-day", noLeapDays...)
	p.valid(Boundary, "probe.month-ends", monthEnds...)
	p.invalid(Invalid, spec.HasType, "probe.no-such-day",
		append(noDays, y.Format("2006-13-02"), y.Format("2006-00-02"), y.Format("2006-01-")+"00")...)
	early := time.Date(y.Year(), min(y.Month(), time.September), min(y.Day(), 9), 0, 0, 0, 0, time.UTC)
	p.invalid(Invalid, spec.HasType, "probe.date-form", y.Format("2006/01/02"), y.Format("20060102"), y.Format("02-01-2006"),
		early.Format("2006-1-2"), y.Format("06-01-02"), typical+"T00:00:00", "yesterday")
	p.opened = append(p.opened, strings.Map(widenDigit, typical))
}
