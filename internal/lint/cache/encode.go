package cache

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/workspace"
)

// The format is private to one binary: numbers as varints, then a checksum. A string, fact or basis is
// written out where it first occurs, after a 0; later it is its number, counted from 1.
// Package gob takes several times as long, and decoding is most of a warm run.
type encoder struct {
	data    []byte
	strings map[string]int
	facts   map[*workspace.Fact]int
	bases   map[*workspace.Basis]int
}

func encode(w io.Writer, entries map[string]*entry) error {
	e := &encoder{strings: map[string]int{}, facts: map[*workspace.Fact]int{}, bases: map[*workspace.Basis]int{}}
	e.number(len(entries))
	for path, entry := range entries {
		e.text(path)
		e.data = append(e.data, entry.digest[:]...)
		e.basis(entry.basis)
		e.flag(entry.result.IsTest)
		e.number(entry.result.Tests)
		e.number(entry.result.Ignored)
		e.number(len(entry.result.Findings))
		for i := range entry.result.Findings {
			if err := e.finding(&entry.result.Findings[i]); err != nil {
				return err
			}
		}
	}
	_, err := w.Write(binary.LittleEndian.AppendUint32(e.data, crc32.ChecksumIEEE(e.data)))
	return err
}

// basis numbers a basis after its parts, so that no data can decode to a cycle.
func (e *encoder) basis(b *workspace.Basis) {
	known := e.bases[b]
	if e.number(known); known > 0 {
		return
	}
	e.number(len(b.Facts))
	for _, f := range b.Facts {
		e.fact(f)
	}
	e.number(len(b.Shared))
	for _, shared := range b.Shared {
		e.basis(shared)
	}
	e.bases[b] = len(e.bases) + 1
}

func (e *encoder) fact(f *workspace.Fact) {
	known := e.facts[f]
	if e.number(known); known == 0 {
		e.facts[f] = len(e.facts) + 1
		e.text(f.Path)
		e.flag(f.Folder)
		e.data = append(e.data, f.Answer[:]...)
	}
}

func (e *encoder) finding(found *finding.Finding) (err error) {
	for _, text := range []string{found.Rule, found.Message, found.Help, found.Test.File, found.Test.Name, found.Test.Variant, found.Series, found.Evidence.Reason, string(found.Evidence.Confidence)} {
		e.text(text)
	}
	e.uniqueText(found.Fingerprint)
	e.number(int(found.Level))
	e.data = binary.AppendUvarint(e.data, uint64(found.Wait))
	e.location(found.Location)
	e.number(len(found.Related))
	for _, related := range found.Related {
		e.location(related.Location)
		e.text(related.Message)
	}
	if e.flag(found.Fix != nil); found.Fix != nil {
		e.text(found.Fix.Title)
		e.flag(found.Fix.Safe)
		e.number(len(found.Fix.Edits))
		for _, edit := range found.Fix.Edits {
			e.location(edit.Location)
			e.text(edit.Text)
		}
	}
	var properties []byte
	if len(found.Properties) > 0 {
		properties, err = json.Marshal(found.Properties)
	}
	e.uniqueText(string(properties))
	return err
}

func (e *encoder) location(at finding.Location) {
	e.text(at.File)
	for _, n := range []int{int(at.Span.Lo), int(at.Span.Hi), at.Start.Line, at.Start.Column, at.End.Line, at.End.Column} {
		e.number(n)
	}
}

func (e *encoder) text(text string) {
	known := e.strings[text]
	if e.number(known); known == 0 {
		e.strings[text] = len(e.strings) + 1
		e.uniqueText(text)
	}
}

func (e *encoder) uniqueText(text string) {
	e.number(len(text))
	e.data = append(e.data, text...)
}

func (e *encoder) number(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}
