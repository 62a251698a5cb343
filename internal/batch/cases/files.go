package cases

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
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
	format := g.job.Input.Format
	h := header{category: sample.Encoding, priority: dataset.High, about: about(g.job.Input.Requirement), scenarios: in(fileScenario)}
	forms := []dataset.Form{dataset.BOM, dataset.CRLF, dataset.BlankLines, dataset.NoFinalBreak}
	switch format {
	case spec.CSV:
		forms = append(forms, dataset.AllQuoted)
	case spec.JSONL:
		forms = append(forms, dataset.OtherKeys)
	}
	for _, form := range forms {
		s := g.ordinaryRecords(3)
		s.file().Form, h.name = form, g.say("form."+string(form))
		g.add(h, s)
	}
	if format != spec.JSONL {
		s := g.script()
		if !slices.ContainsFunc(g.Spec.Tables, func(t *spec.Table) bool { return t.Delete }) {
			s.addBystanders()
		}
		h.name, h.category, h.scenarios = g.say("case.header-only"), sample.Blank, in(fileScenario, databaseScenario)
		g.add(h, s)
	}
}

// malformation is a way to spoil a file, and whether the specification calls the result malformed.
type malformation struct {
	form, damage dataset.Form
	open         bool
}

func (g *generator) malformations() []malformation {
	format := g.job.Input.Format
	all := []malformation{{form: dataset.ZeroBytes, open: format == spec.JSONL}, {form: dataset.UTF16}, {damage: dataset.BadBytes}}
	if format == spec.JSONL {
		return append(all, malformation{damage: dataset.CutShort}, malformation{damage: dataset.NotObject, open: true},
			malformation{damage: dataset.ShortRow, open: true}, malformation{damage: dataset.LongRow, open: true})
	}
	all = append(all, []malformation{
		{form: dataset.NoHeader}, {form: dataset.WrongHeader}, {form: dataset.ExtraColumn}, {damage: dataset.LongRow}, {damage: dataset.EmptyExtra},
		{damage: dataset.OpenQuote, open: format == spec.TSV}, {damage: dataset.AfterQuote, open: format == spec.TSV},
	}...)
	if len(g.Spec.Inputs) > 1 {
		all = append(all, []malformation{
			{form: dataset.MissingColumn}, {form: dataset.Delimiter}, {form: dataset.WrongFirst}, {form: dataset.OtherColumns},
			{damage: dataset.ShortRow}, {damage: dataset.Delimiter},
		}...)
	}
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
	if g.job.Input.Format == spec.JSONL {
		return dataset.CutShort
	}
	return dataset.LongRow
}
