package cache

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"time"
	"unsafe"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/workspace"
)

// decoder mirrors encoder. Once the data has run out or makes no sense, it yields zeros.
type decoder struct {
	data    []byte
	damaged bool
	strings []string
	facts   []*workspace.Fact
	bases   []*workspace.Basis
}

// decode returns nil for damaged data. The result's strings share data, which must not change.
func decode(data []byte) map[string]*entry {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	d := &decoder{data: data[:end]}
	count := d.length()
	entries := make(map[string]*entry, count)
	for range count {
		path, stored := d.text(), &entry{}
		copy(stored.digest[:], d.bytes(len(stored.digest)))
		stored.basis = d.basis()
		stored.result = Result{d.flag(), d.number(), d.number(), list(d, d.finding)}
		entries[path] = stored
	}
	if d.damaged {
		return nil
	}
	return entries
}

func list[T any](d *decoder, read func(*T)) []T {
	length := d.length()
	if length == 0 {
		return nil
	}
	items := make([]T, length)
	for i := range items {
		read(&items[i])
	}
	return items
}

func (d *decoder) basis() *workspace.Basis {
	if known := d.reference(len(d.bases)); known > 0 {
		return d.bases[known-1]
	}
	b := &workspace.Basis{
		Facts:  list(d, func(f **workspace.Fact) { *f = d.fact() }),
		Shared: list(d, func(shared **workspace.Basis) { *shared = d.basis() }),
	}
	d.bases = append(d.bases, b)
	return b
}

func (d *decoder) fact() *workspace.Fact {
	if known := d.reference(len(d.facts)); known > 0 {
		return d.facts[known-1]
	}
	f := &workspace.Fact{Question: workspace.Question{Path: d.text(), Folder: d.flag()}}
	copy(f.Answer[:], d.bytes(len(f.Answer)))
	d.facts = append(d.facts, f)
	return f
}

func (d *decoder) finding(found *finding.Finding) {
	found.Rule, found.Message, found.Help = d.text(), d.text(), d.text()
	found.Test = testid.ID{File: d.text(), Name: d.text(), Variant: d.text()}
	found.Series = d.text()
	found.Evidence = finding.Evidence{Reason: d.text(), Confidence: finding.Confidence(d.text())}
	found.Fingerprint = d.uniqueText()
	found.Level = finding.Level(d.reference(int(finding.Error)))
	found.Wait = time.Duration(d.wide())
	found.Location = d.location()
	found.Related = list(d, func(related *finding.Related) { related.Location, related.Message = d.location(), d.text() })
	if d.flag() {
		found.Fix = &finding.Fix{Title: d.text(), Safe: d.flag()}
		found.Fix.Edits = list(d, func(edit *finding.Edit) { edit.Location, edit.Text = d.location(), d.text() })
	}
	if properties := d.bytes(d.length()); len(properties) > 0 && json.Unmarshal(properties, &found.Properties) != nil {
		d.fail()
	}
}

func (d *decoder) location() finding.Location {
	return finding.Location{
		File:  d.text(),
		Span:  source.Span{Lo: uint32(d.number()), Hi: uint32(d.number())},
		Start: source.Position{Line: d.number(), Column: d.number()},
		End:   source.Position{Line: d.number(), Column: d.number()},
	}
}

func (d *decoder) text() string {
	if known := d.reference(len(d.strings)); known > 0 {
		return d.strings[known-1]
	}
	text := d.uniqueText()
	d.strings = append(d.strings, text)
	return text
}

func (d *decoder) uniqueText() string {
	text := d.bytes(d.length())
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (d *decoder) bytes(length int) []byte {
	if length > len(d.data) {
		d.fail()
		return nil
	}
	taken := d.data[:length]
	d.data = d.data[length:]
	return taken
}

// length reads a count of things that take a byte or more each.
func (d *decoder) length() int { return d.reference(len(d.data)) }

// reference reads a number that is at most limit.
func (d *decoder) reference(limit int) int {
	n := d.wide()
	if n > uint64(limit) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) flag() bool { return d.wide() != 0 }

func (d *decoder) number() int { return int(d.wide()) }

func (d *decoder) wide() uint64 {
	n, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.data = d.data[size:]
	return n
}

func (d *decoder) fail() { d.data, d.damaged = nil, true }
