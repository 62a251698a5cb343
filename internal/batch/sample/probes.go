package sample

import (
	"math/big"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/tabular"
	"github.com/testvet/testvet/internal/batch/wording"
)

// Category is a column of the test matrix.
type Category string

// The categories.
const (
	Normal   Category = "normal"
	Boundary Category = "boundary"
	Blank    Category = "empty"
	Invalid  Category = "invalid"
	Encoding Category = "encoding"
	Volume   Category = "volume"
	State    Category = "state"
	Rerun    Category = "rerun"
)

// Categories lists the matrix's columns in order.
func Categories() []Category {
	return []Category{Normal, Boundary, Blank, Invalid, Encoding, Volume, State, Rerun}
}

// Probe is a set of values that ask the same question of a field.
type Probe struct {
	Category Category
	Name     wording.Text
	Values   []string
	Breaks   spec.Constraint // the only one that each value breaks; empty for valid values
	Open     bool            // the specification does not say whether they are valid
}

// veryLong stays below 128 KiB, the cell limit of common CSV readers, which no specification mentions.
const veryLong = 100_000

type prober struct {
	*Sampler
	output *tabular.Layout // that the field's text may reach, or nil
	probes []Probe
	opened []string
}

// Probes returns every question worth asking of the field. Valid values keep to what the output, if any, can hold.
func (s *Sampler) Probes(output *tabular.Layout) []Probe {
	p := &prober{Sampler: s, output: output}
	typical := s.Typical()
	p.opened = []string{" " + typical, typical + " "}
	if len(s.Values) == 0 {
		p.valid(Normal, "probe.typical", typical)
	}
	p.blankProbes()
	switch s.Type {
	case spec.String:
		p.textProbes()
	case spec.Enum, spec.Boolean:
		p.choiceProbes()
	case spec.Date:
		p.rangeProbes()
		p.dateProbes()
	default:
		p.rangeProbes()
		p.numberProbes()
	}
	if s.pattern != nil {
		p.patternProbes()
	}
	p.open(Invalid, "probe.open", p.opened...)
	return p.probes
}

func (p *prober) open(category Category, name string, values ...string) {
	if values = slices.DeleteFunc(Distinct(values), func(value string) bool { return !p.canWrite(value) }); len(values) > 0 {
		p.probes = append(p.probes, Probe{Category: category, Name: wording.T(name), Values: values, Open: true})
	}
}

func (p *prober) canWrite(value string) bool {
	return p.Fits(value) && (p.File.Encoding.Surely(value) || slices.Contains(p.Values, value))
}

// reachesOutput is true of a value that is too long for the output, which is then a question for a person.
func (p *prober) reachesOutput(value string) bool {
	return p.output == nil || p.Type != spec.String || p.output.Encoding.Surely(value) && (p.output.Format != tabular.Fixed || !strings.Contains(value, "\n"))
}

// Distinct drops the repeats of a value.
func Distinct(values []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}

func (p *prober) valid(category Category, name string, values ...string) {
	p.invalid(category, "", name, values...)
}

// invalid keeps the values that break this constraint and no other.
func (p *prober) invalid(category Category, constraint spec.Constraint, name string, values ...string) {
	probe := Probe{Category: category, Name: wording.T(name), Breaks: constraint}
	for _, value := range Distinct(values) {
		_, broken := p.Check(value)
		switch {
		case spec.IsEmpty(value) && category != Blank, !p.canWrite(value), constraint == "" && !p.reachesOutput(value):
		case len(broken) > 1 || len(broken) == 1 && broken[0] != constraint || len(broken) == 0 && constraint != "":
		case p.File.Format == tabular.TSV && (strings.ContainsAny(value, "\t\r\n") || strings.HasPrefix(value, `"`)):
			p.opened = append(p.opened, value) // TSV has no agreed way to write it
		default:
			probe.Values = append(probe.Values, value)
		}
	}
	if probe.Open = p.Prose && constraint == "" && category != Blank && name != "probe.typical"; len(probe.Values) > 0 {
		p.probes = append(p.probes, probe)
	}
}

func (p *prober) blankProbes() {
	if p.EmptyIsOpen {
		p.open(Blank, "probe.empty", "", " ")
		return
	}
	var constraint spec.Constraint
	if p.Required {
		constraint = spec.IsRequired
	}
	// At a permitted length, so that only the check for emptiness can refuse it.
	length := min(max(p.MinLength, 1), longestUsual)
	p.invalid(Blank, constraint, "probe.empty", "")
	p.invalid(Blank, constraint, "probe.spaces", strings.Repeat(" ", length))
	if p.Required && p.Type == spec.String {
		p.invalid(Blank, constraint, "probe.other-spaces", strings.Repeat("\t", length), strings.Repeat("\u3000", length))
	}
	nulls := []string{"NULL", "null", "None", "N/A", `\N`}
	p.valid(Blank, "probe.null-text", nulls...)
	if p.Required {
		p.invalid(Blank, p.foreign(), "probe.null-text", nulls...)
	} else if !p.Accepts(nulls[0]) {
		p.opened = append(p.opened, nulls[0])
	}
}

// foreign is the constraint that a text of another kind breaks.
func (p *prober) foreign() spec.Constraint {
	switch p.Type {
	case spec.Enum:
		return spec.InValues
	case spec.String:
		return spec.InPattern
	}
	return spec.HasType
}

// around probes the three values at each end that the specification gives.
func (p *prober) around(lo, hi *big.Int, constraint spec.Constraint, prefix string) {
	var seen []string
	probe := func(end *big.Int, steps int64, name string) {
		if end == nil || slices.Contains(seen, Shift(end, steps).String()) {
			return
		}
		seen = append(seen, Shift(end, steps).String())
		value := p.At(Shift(end, steps))
		p.valid(Boundary, prefix+name, value)
		p.invalid(Boundary, constraint, prefix+name, value)
	}
	probe(lo, -1, "below-min")
	probe(lo, 0, "min")
	if lo == nil || hi == nil || Shift(lo, 1).Cmp(hi) < 0 {
		probe(lo, 1, "above-min")
		probe(hi, -1, "below-max")
	}
	probe(hi, 0, "max")
	probe(hi, 1, "above-max")
}

func (p *prober) rangeProbes() {
	lo, hi := p.Steps()
	p.around(lo, hi, spec.InRange, "probe.range-")
	if p.MaxBytes > 0 && p.Numeric() && (hi == nil || hi.Cmp(p.Hi) != 0) {
		p.valid(Boundary, "probe.fills", p.At(p.Hi))
	}
}

func (p *prober) choiceProbes() {
	var cased, partial []string
	for _, value := range p.Values {
		runes := []rune(value)
		first, rest := string(runes[:1]), string(runes[1:])
		cased = append(cased, strings.ToUpper(value), strings.ToLower(value), strings.ToUpper(first)+strings.ToLower(rest))
		partial = append(partial, string(runes[:len(runes)-1]), rest, value+"x")
	}
	if len(p.Values) > 1 {
		partial = append(partial, p.Values[0]+p.Values[1], p.Values[0]+","+p.Values[1], p.Values[0]+" "+p.Values[1])
	}
	p.valid(Normal, "probe.each-value", p.Values...)
	p.invalid(Invalid, p.foreign(), "probe.unlisted", "unlisted")
	if p.Type == spec.Boolean {
		p.opened = append(p.opened, "TRUE", "False", "1", "0", "yes")
		return
	}
	p.invalid(Invalid, spec.InValues, "probe.wrong-case", cased...)
	p.invalid(Invalid, spec.InValues, "probe.partial", p.unpadded(partial)...)
	if wide := widen(p.Values[0]); strings.Trim(p.Values[0], "0123456789") != "" {
		p.invalid(Encoding, spec.InValues, "probe.wide", wide)
	} else {
		p.opened = append(p.opened, wide, "0"+p.Values[0])
	}
}
