package sample

import (
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/spec"
)

func (p *prober) textProbes() {
	var hi *big.Int
	if p.MaxLength != spec.Unlimited || p.MaxBytes > 0 {
		hi = p.Hi
	}
	p.around(p.Lo, hi, spec.InLength, "probe.length-")
	p.byteProbes()
	if p.MaxLength != spec.Unlimited {
		for _, wide := range [][2]string{{"probe.max-two-bytes", "é"}, {"probe.max-three-bytes", "語"}, {"probe.max-four-bytes", "𠮷"}} {
			p.valid(Encoding, wide[0], strings.Repeat(wide[1], p.MaxLength))
		}
		p.invalid(Encoding, spec.InLength, "probe.wide-too-long", strings.Repeat("語", p.MaxLength+1))
	}
	if hi != nil {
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
		p.encodingFamily(),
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

// encodingFamily is the texts by which a legacy encoding differs from its neighbours, or trips a job that reads bytes.
func (p *prober) encodingFamily() []string {
	family := []string{"probe.encoding"}
	if p.File.Encoding.IsUTF8() && (p.output == nil || p.output.Encoding.IsUTF8()) {
		return family
	}
	// In Shift_JIS, the second byte of 表, 能 and ソ is a backslash, and that of ポ a bar.
	family = append(family, "表示能", "ソポ", "ｶﾅ", "Müßé", "€œ’", "Жук", "ąż", "αβ", "한글")
	if p.File.Encoding.IsShiftJIS() && (p.output == nil || p.output.Encoding.IsShiftJIS() || p.output.Encoding.IsUTF8()) {
		family = append(family, "髙①", "㈱～")
	}
	return family
}

// byteProbes fills the field's bytes with characters that have several, here or once a job holds
// them in UTF-8, starting at an odd and an even byte.
func (p *prober) byteProbes() {
	fill := func(bytes int) (texts []string) {
		for _, wide := range []string{"é", "Ж", "α", "ｱ", "表", "𠮷"} {
			if size := p.File.Encoding.Size(wide); size > 0 && bytes >= size {
				texts = append(texts, strings.Repeat("x", bytes%size)+strings.Repeat(wide, bytes/size),
					"x"+strings.Repeat(wide, (bytes-1)/size)+strings.Repeat("x", (bytes-1)%size))
			}
		}
		return texts
	}
	if p.MaxBytes > 0 {
		p.valid(Encoding, "probe.fills-wide", fill(p.MaxBytes)...)
		p.invalid(Encoding, spec.InLength, "probe.byte-too-long", fill(p.MaxBytes+1)...)
	}
	p.valid(Encoding, "probe.least-bytes", fill(p.MinBytes)...)
}

// fit cuts or pads a text to a permitted length.
func (p *prober) fit(text string) string {
	runes := []rune(text)
	for p.MaxLength != spec.Unlimited && len(runes) > p.MaxLength || p.MaxBytes > 0 && p.File.Encoding.Size(string(runes)) > p.MaxBytes {
		runes = runes[:len(runes)-1]
	}
	text = strings.TrimSpace(string(runes))
	return text + strings.Repeat("x", max(p.MinLength-utf8.RuneCountInString(text), p.MinBytes-p.File.Encoding.Size(text), 0))
}

// NearEmpty returns the valid values that are empty, and those that a job may take for it.
func (s *Sampler) NearEmpty() []string {
	return Distinct(slices.DeleteFunc([]string{"", " ", "0", "false", s.Typical()}, func(value string) bool { return !s.Accepts(value) }))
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
	return Distinct(slices.DeleteFunc(append(values, base), func(value string) bool { return value != strings.TrimSpace(value) || !s.Accepts(value) }))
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

// Written puts a value from elsewhere into the field's form. The result may be invalid.
func (s *Sampler) Written(value formula.Value) string {
	if typed := (spec.Shape{Type: s.Type}).Value(value.String()); typed.Kind != formula.Unknown {
		value = typed
	}
	return s.Show(value)
}

// Strangers returns valid values that are not among some keys: ordinary ones, and those that a
// careless look-up takes for a key.
func (s *Sampler) Strangers(keys []string) []string {
	values := append([]string{s.Typical(), s.Typical()}, s.Values...)
	for _, key := range []string{keys[0], keys[len(keys)/2], keys[len(keys)-1]} {
		if place := s.Place(s.Value(key)); place != nil {
			values = append(values, s.At(Shift(place, -1)), s.At(Shift(place, 1)))
		}
		for _, change := range Resemblances() {
			first, second := change(key)
			values = append(values, first, second)
		}
	}
	return slices.DeleteFunc(Distinct(values), func(value string) bool {
		return value == "" || value != strings.TrimSpace(value) || !s.Plain(value) || slices.Contains(keys, value)
	})
}
