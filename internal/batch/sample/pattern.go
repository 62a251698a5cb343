package sample

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/batch/spec"
)

const (
	plainCharacters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	longestMatch    = 1 << 21
	shortest        = -1 // as a stretch, takes the fewest repetitions
	longest         = -2
)

// match writes a text along the pattern. An open repetition goes on for up to stretch more times.
// Anchors are passed over, so the caller checks the result.
func (s *Sampler) match(stretch int) string {
	var out strings.Builder
	budget := longestMatch
	s.write(&out, s.pattern, stretch, &budget)
	return out.String()
}

func (s *Sampler) write(out *strings.Builder, node *syntax.Regexp, stretch int, budget *int) {
	*budget--
	switch node.Op {
	case syntax.OpLiteral:
		out.WriteString(string(node.Rune))
		*budget -= len(node.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteByte(plainCharacters[s.random.IntN(len(plainCharacters))])
	case syntax.OpCharClass:
		out.WriteRune(s.member(node.Rune))
	case syntax.OpAlternate:
		s.write(out, node.Sub[s.random.IntN(len(node.Sub))], stretch, budget)
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		for count := s.repetitions(node, stretch); count > 0 && *budget > 0; count-- {
			s.write(out, node.Sub[0], stretch, budget)
		}
	default:
		for _, sub := range node.Sub {
			s.write(out, sub, stretch, budget)
		}
	}
}

func (s *Sampler) repetitions(node *syntax.Regexp, stretch int) int {
	least, most := node.Min, node.Max
	switch node.Op {
	case syntax.OpStar:
		least, most = 0, -1
	case syntax.OpPlus:
		least, most = 1, -1
	case syntax.OpQuest:
		least, most = 0, 1
	}
	if most < 0 {
		most = least + max(stretch, 5)
	}
	switch stretch {
	case shortest:
		return least
	case longest:
		return most
	}
	return least + s.random.IntN(most-least+1)
}

// member draws from a class, given as pairs of ends. Of a wide one, such as [^,], it takes letters and digits.
func (s *Sampler) member(ranges []rune) rune {
	size := 0
	for i := 0; i < len(ranges); i += 2 {
		size += int(ranges[i+1]-ranges[i]) + 1
	}
	var drawn rune
	for try := 0; try < 40 && size > 0; try++ {
		if size > len(plainCharacters) && try < 20 {
			if drawn = rune(plainCharacters[s.random.IntN(len(plainCharacters))]); inClass(ranges, drawn) {
				break
			}
			continue
		}
		index := rune(s.random.IntN(size))
		for i := 0; index >= 0; i += 2 {
			drawn, index = ranges[i]+index, index-(ranges[i+1]-ranges[i]+1)
		}
		if unicode.IsPrint(drawn) {
			break
		}
	}
	return drawn
}

func inClass(ranges []rune, r rune) bool {
	for i := 0; i < len(ranges); i += 2 {
		if ranges[i] <= r && r <= ranges[i+1] {
			return true
		}
	}
	return false
}

// Literals lists the fixed texts in a pattern, which may be nil.
func Literals(pattern *regexp.Regexp) []string {
	if pattern == nil {
		return nil
	}
	var literals []string
	root, _ := syntax.Parse(pattern.String(), syntax.Perl) // it has been compiled
	for nodes := []*syntax.Regexp{root}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Sub...) {
		if nodes[0].Op == syntax.OpLiteral {
			literals = append(literals, string(nodes[0].Rune))
		}
	}
	return literals
}

// patternProbes edits matching texts and lets the pattern sort the results, so it needs no
// knowledge of the pattern's structure.
func (p *prober) patternProbes() {
	bases := Distinct([]string{p.Typical(), p.match(shortest), p.match(longest)})
	var matches, replaced, resized, around []string
	for range 12 {
		matches = append(matches, p.Typical())
	}
	for _, base := range bases {
		runes := []rune(base)
		if !p.Accepts(base) || len(runes) == 0 || len(runes) > 200 {
			continue
		}
		for at := range runes {
			before, after := string(runes[:at]), string(runes[at+1:])
			replaced = append(replaced, p.edges(before, after)...)
			resized = append(resized, before+after, before+string(runes[at])+string(runes[at:]))
		}
		around = append(around, base+"X", base+"0", base+"!", "X"+base, "0"+base, "!"+base)
	}
	replaced, resized = p.unpadded(replaced), p.unpadded(resized)
	p.valid(Normal, "probe.pattern-matches", matches...)
	p.valid(Boundary, "probe.pattern-edges", slices.Concat(p.unpadded(bases), replaced, resized, around)...)
	p.invalid(Invalid, spec.InPattern, "probe.pattern-around", around...)
	p.invalid(Boundary, spec.InPattern, "probe.pattern-length", resized...)
	p.invalid(Invalid, spec.InPattern, "probe.pattern-character", replaced...)
	p.invalid(Invalid, spec.InPattern, "probe.wrong-case", strings.ToLower(bases[0]), strings.ToUpper(bases[0]))
	// Engines differ in whether \d and \w cover other scripts.
	if wide := widen(bases[0]); strings.Contains(p.Pattern.String(), `\d`) || strings.Contains(p.Pattern.String(), `\w`) {
		p.opened = append(p.opened, wide)
	} else {
		p.invalid(Encoding, spec.InPattern, "probe.wide", wide, strings.Map(widenDigit, bases[0]))
	}
}

// unpadded drops texts with spaces around them, whose fate the specification leaves open.
func (p *prober) unpadded(values []string) []string {
	return slices.DeleteFunc(values, func(value string) bool { return value != strings.TrimSpace(value) })
}

// edges fills a gap with the characters at which the pattern changes its mind, and with the ends
// of each alphabet.
func (p *prober) edges(before, after string) []string {
	var values []string
	matches := func(i int) bool { return p.Pattern.MatchString(before + plainCharacters[i:i+1] + after) }
	for i, c := range plainCharacters {
		if strings.ContainsRune("09AZaz", c) || matches(i) != matches(i-1) || matches(i) != matches(i+1) {
			values = append(values, before+string(c)+after)
		}
	}
	return append(values, before+"_"+after, before+"-"+after, before+" "+after)
}

func widenDigit(r rune) rune {
	if r >= '0' && r <= '9' {
		return r - '0' + '０'
	}
	return r
}

func widen(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '!' && r <= '~' {
			return r - '!' + '！'
		}
		return r
	}, text)
}
