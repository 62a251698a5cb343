package cases

import (
	"slices"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/tabular"
)

// addOrdinary comes first: if it fails, the other failures mean little.
func (g *generator) addOrdinary() {
	job := g.job
	h := header{
		name: g.say("case.ordinary"), category: sample.Normal, priority: dataset.Critical, scenarios: in(fileScenario, databaseScenario),
		about: about(job.Command.Requirement, job.Input.Requirement, job.Output.Requirement, job.Key.Requirement, job.Database.Requirement),
	}
	for _, output := range g.Spec.Outputs {
		if output.Slot != spec.NoSlot {
			h.about = append(h.about, output.Requirement)
		}
	}
	g.add(h, g.ordinaryRecords(5))
	g.add(header{name: g.say("case.single"), category: sample.Boundary, priority: dataset.High, about: about(job.Input.Requirement), scenarios: in(fileScenario)},
		g.ordinaryRecords(1))
}

func (g *generator) ordinaryRecords(count int) *script {
	s := g.script()
	for range count {
		s.ordinary(true)
	}
	return s
}

func (g *generator) addForms() {
	input := &g.job.Input.Layout
	format := input.Format
	h := header{category: sample.Encoding, priority: dataset.High, about: about(g.job.Input.Requirement), scenarios: in(fileScenario)}
	forms := []dataset.Form{dataset.CRLF, dataset.BlankLines, dataset.NoFinalBreak}
	if input.Encoding.IsUTF8() {
		forms = slices.Insert(forms, 0, dataset.BOM)
	}
	switch format {
	case tabular.CSV:
		forms = append(forms, dataset.AllQuoted)
	case tabular.JSONL:
		forms = append(forms, dataset.OtherKeys)
	}
	for _, form := range forms {
		s := g.ordinaryRecords(3)
		s.file().Form, h.name = form, g.say("form."+string(form))
		if c := g.add(h, s); form == dataset.BOM && format == tabular.Fixed { // it makes the first record longer
			judge(c, g.say("judge.form"))
		}
	}
	if format != tabular.JSONL {
		s := g.script()
		if !slices.ContainsFunc(g.Spec.Tables, func(t *spec.Table) bool { return t.Delete }) {
			s.addBystanders()
		}
		h.name, h.category, h.scenarios = g.say("case.header-only"), sample.Blank, in(fileScenario, databaseScenario)
		if !input.Header {
			h.name = g.say("form.zero-bytes")
		}
		g.add(h, s)
	}
}

// malformation is a way to spoil a file, and whether the specification calls the result malformed.
type malformation struct {
	form, damage dataset.Form
	open         bool
}

func (g *generator) malformations() (all []malformation) {
	input := &g.job.Input.Layout
	isJSON, isFixed, isTSV := input.Format == tabular.JSONL, input.Format == tabular.Fixed, input.Format == tabular.TSV
	delimited, several := !isJSON && !isFixed, len(g.Spec.Inputs) > 1
	add := func(applies bool, more ...malformation) {
		if applies {
			all = append(all, more...)
		}
	}
	add(input.Header || isJSON, malformation{form: dataset.ZeroBytes, open: isJSON})
	add(input.Encoding.IsUTF8(), malformation{form: dataset.UTF16})
	add(input.Encoding.Lacking() != "", malformation{damage: dataset.BadBytes})
	add(isJSON, []malformation{{damage: dataset.CutShort}, {damage: dataset.NotObject, open: true}, {damage: dataset.ShortRow, open: true}, {damage: dataset.LongRow, open: true}}...)
	add(isFixed, []malformation{{damage: dataset.ByteLong}, {damage: dataset.SpaceAfter}}...)
	add(isFixed && input.Width() > utf8.UTFMax, malformation{damage: dataset.ByteShort})
	add(input.Header, []malformation{{form: dataset.NoHeader}, {form: dataset.WrongHeader}}...)
	add(input.Header && several, []malformation{{form: dataset.WrongFirst}, {form: dataset.OtherColumns}}...)
	add(delimited, []malformation{
		{form: dataset.ExtraColumn}, {damage: dataset.LongRow}, {damage: dataset.EmptyExtra}, {damage: dataset.OpenQuote, open: isTSV}, {damage: dataset.AfterQuote, open: isTSV},
	}...)
	add(delimited && several, []malformation{{form: dataset.MissingColumn}, {form: dataset.Delimiter}, {damage: dataset.ShortRow}, {damage: dataset.Delimiter}}...)
	return all
}

func (g *generator) malformedHeader(name string, category sample.Category) header {
	h := header{
		name: name, category: category, priority: dataset.Critical,
		about: about(g.job.Malformed.Requirement, g.job.Input.Requirement), scenarios: in(fileScenario, databaseScenario),
	}
	if !g.job.Malformed.Stated() {
		h.judge = g.say("judge.no-malformed")
	}
	return h
}

// addMalformed puts the damage after good rows, which must not be stored.
func (g *generator) addMalformed() {
	for _, m := range g.malformations() {
		h := g.malformedHeader(g.say("form."+string(m.form)), sample.Invalid)
		s := g.script()
		s.addBystanders()
		if m.form != dataset.ZeroBytes {
			s.advance(s.ordinary(false), false)
			s.ordinary(false)
		}
		if s.file().Form = m.form; m.damage != dataset.Plain {
			h.name = g.say("damage." + string(m.damage))
			s.damage(m.damage)
			s.ordinary(false)
		}
		switch {
		case m.form == dataset.ZeroBytes:
			h.category = sample.Blank
		case m.form == dataset.UTF16 || m.damage == dataset.BadBytes:
			h.category = sample.Encoding
		}
		if m.open {
			h.priority, h.judge = dataset.Low, g.say("judge.form")
		}
		g.add(h, s)
	}
	s := g.ordinaryRecords(1)
	s.spoilOne(0)
	s.damage(g.certainDamage())
	g.add(g.malformedHeader(g.say("case.invalid-then-malformed"), sample.Invalid), s).Several = true
}

// damage adds a damaged record. Its key does not matter, since nothing of the file is stored.
func (s *script) damage(damage dataset.Form) {
	s.file().Records = append(s.file().Records, dataset.Record{Values: s.Typical(), Subject: true, Damage: damage})
}

func (g *generator) certainDamage() dataset.Form {
	switch g.job.Input.Format {
	case tabular.JSONL:
		return dataset.CutShort
	case tabular.Fixed:
		return dataset.ByteLong
	}
	return dataset.LongRow
}
