package sample

import (
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/batch/spec"
)

func (p *prober) textProbes() {
	var hi *big.Int
	if p.MaxLength != spec.Unlimited {
		hi = p.Hi
	}
	p.around(p.Lo, hi, spec.InLength, "probe.length-")
	for _, wide := range [][2]string{{"probe.max-two-bytes", "é"}, {"probe.max-three-bytes", "語"}, {"probe.max-four-bytes", "𠮷"}} {
		if hi != nil {
			p.valid(Encoding, wide[0], strings.Repeat(wide[1], p.MaxLength))
		}
	}
	if hi != nil {
		p.invalid(Encoding, spec.InLength, "probe.wide-too-long", strings.Repeat("語", p.MaxLength+1))
		p.invalid(Volume, spec.InLength, "probe.very-long", p.word(max(veryLong, 2*p.MaxLength)))
	} else {
		p.valid(Volume, "probe.long", p.At(p.Hi))
		if p.Pattern == nil {
			p.opened = append(p.opened, p.word(veryLong))
		}
	}
	p.invalid(Encoding, spec.InLength, "probe.wide-too-short", strings.Repeat("語", max(p.MinLength-1, 0)))
	for _, family := range [][]string{
		{"probe.unicode", "Łódź Straße", "山田 太郎", "a😀b", "مرحبا", "Ａ１ｶﾅ①", "e\u0301e\u0301", "a\u2028b", "a\u00A0b"},
		{"probe.quotes", "O'Neil", `a"b"c`, `"a" b`, `a\b\`},
		{"probe.delimiters", "a,b", "a;b|c", "a\tb", "a  b"},
		{"probe.line-break", "a\nb", "a\n\nb"},
		{"probe.sql", "x' OR '1'='1", "'); DROP TABLE t; --", "%_?:a$1"},
		{"probe.code-like", "007", "1e5", "0", "true", "=1+1", "#a", "<b>&amp;", "%s{0}$(a)"},
	} {
		values := make([]string, len(family)-1)
		for i, text := range family[1:] {
			values[i] = p.fit(text)
		}
		p.valid(Encoding, family[0], values...)
	}
	p.opened = append(p.opened, p.Typical()+"\n")
}

// fit cuts or pads a text to a permitted length.
func (p *prober) fit(text string) string {
	if runes := []rune(text); p.MaxLength != spec.Unlimited && len(runes) > p.MaxLength {
		text = strings.TrimSpace(string(runes[:p.MaxLength]))
	}
	return text + strings.Repeat("x", max(p.MinLength-utf8.RuneCountInString(text), 0))
}

// NearEmpty returns the valid values that are empty, and those that a job may take for it.
func (s *Sampler) NearEmpty() []string {
	return distinct(slices.DeleteFunc([]string{"", " ", "0", "false", s.Typical()}, func(value string) bool { return !s.Accepts(value) }))
}

// Near returns valid texts that hold a constant or just miss it. Some are base with the constant
// written over a part of it, since a rule may read any part.
func (s *Sampler) Near(constant, base string) []string {
	const maxOffset = 16
	values := []string{constant, strings.ToUpper(constant), strings.ToLower(constant), constant + "x", "x" + constant, "x" + constant + "x"}
	runes, size := []rune(base), utf8.RuneCountInString(constant)
	for at := 0; at+size <= len(runes); at++ {
		if at <= maxOffset || at+size == len(runes) {
			values = append(values, string(runes[:at])+constant+string(runes[at+size:]))
		}
	}
	return distinct(slices.DeleteFunc(append(values, base), func(value string) bool { return value != strings.TrimSpace(value) || !s.Accepts(value) }))
}

// Plain reports whether a value is valid, in the one form that the specification is sure to allow.
func (s *Sampler) Plain(value string) bool {
	return s.Accepts(value) && (!s.Numeric() || s.Show(s.Value(value)) == value)
}

// Resemblances lists ways to make two texts of one that are equal to a look-up which ignores case,
// compares numbers, matches a prefix or cuts the end off. The results may be invalid.
func Resemblances() []func(string) (first, second string) {
	stem := func(text string) string {
		_, size := utf8.DecodeLastRuneInString(text)
		return text[:len(text)-size]
	}
	return []func(string) (string, string){
		func(text string) (string, string) { return strings.ToLower(text), text },
		func(text string) (string, string) { return strings.ToUpper(text), text },
		func(text string) (string, string) { return "0" + text, text },
		func(text string) (string, string) { return text + text[len(stem(text)):], text },
		func(text string) (string, string) { return text, stem(text) },
		func(text string) (string, string) { return stem(text) + "1", text },
	}
}
