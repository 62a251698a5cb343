package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/spec/document"
	"github.com/testvet/testvet/internal/batch/wording"
)

// The limits of a specification.
const (
	MaxSize   = 1 << 20
	maxRows   = 500 // in one section
	maxFields = 200
	maxEvents = 1000 // states times conditions, each of which gets cases
	maxLength = 1_000_000
	maxErrors = 20
)

// Parse reads a specification in Markdown or JSON. Its error has one line for each fault, in the
// form path:line: cause; next step. Without a schema, look-ups and totals are prose.
func Parse(file *source.File, schema Schema) (*Spec, error) {
	if err := CheckEncoding(file); err != nil {
		return nil, err
	}
	p := &parser{spec: &Spec{Master: map[string][]string{}}, sections: map[string]*document.Section{}, masters: map[string]*formula.Table{}}
	if schema != nil {
		p.schema = sync.OnceValues(func() (database.Snapshot, error) { return schema(p.spec.Job.Database) })
	}
	if layout := p.readDocument(file); layout != nil {
		p.sortSections(layout)
	}
	// Each step needs the ones before it, so a fault would only cause false ones further on.
	for _, step := range []func(){p.readFields, p.readJob, p.checkLayouts, p.readBehaviour} {
		if len(p.faults) == 0 {
			step()
		}
	}
	if p.schemaErr != nil {
		return nil, p.schemaErr
	} else if len(p.faults) > 0 {
		return nil, p.failure(file.Path)
	}
	slices.SortStableFunc(p.spec.Requirements, func(a, b Requirement) int { return a.Line - b.Line })
	return p.spec, nil
}

type parser struct {
	spec     *Spec
	sections map[string]*document.Section
	prose    []document.Paragraph
	scope    formula.Scope
	ids      map[string]int // the line of each ID
	faults   []document.Error

	schema    func() (database.Snapshot, error)
	schemaErr error // of a schema that a rule needs
	masters   map[string]*formula.Table
	assigned  []string // the names left of all assignments
}

func (p *parser) fail(line int, format string, args ...any) {
	p.faults = append(p.faults, document.Error{Line: line, Message: fmt.Sprintf(format, args...)})
}

func (p *parser) failure(path string) error {
	slices.SortStableFunc(p.faults, func(a, b document.Error) int { return a.Line - b.Line })
	var all []error
	for _, fault := range p.faults[:min(len(p.faults), maxErrors)] {
		all = append(all, fmt.Errorf("%s:%d: %s", path, fault.Line, strings.ReplaceAll(fault.Message, "\n", " ")))
	}
	return errors.Join(all...)
}

func (p *parser) warn(kind ProblemKind, line int, text wording.Text) {
	p.spec.Problems = append(p.spec.Problems, Problem{kind, line, text})
}

// CheckEncoding refuses a text that is not UTF-8, at the first line that shows it.
func CheckEncoding(file *source.File) error {
	for offset, r := range file.Text {
		rest := file.Text[offset:]
		if r == utf8.RuneError && !strings.HasPrefix(rest, string(utf8.RuneError)) || strings.HasPrefix(rest, "\x1b$") { // the latter starts ISO-2022-JP
			return fmt.Errorf("%s:%d: this line is not UTF-8; save the file as UTF-8, with your editor's \"Save with encoding\" or, naming the encoding that it has, as in `%s`",
				file.Path, file.LineOf(uint32(offset)), escape.Shell("iconv", "-f", "CP932", "-t", "UTF-8", file.Path)+" > NEW")
		}
	}
	return nil
}

func (p *parser) readDocument(file *source.File) *document.Document {
	p.spec.Language = LanguageOf(file.Text)
	var layout *document.Document
	var err error
	if strings.HasPrefix(strings.TrimSpace(file.Text), "{") || strings.HasSuffix(strings.ToLower(file.Path), ".json") {
		layout, err = document.JSON(file)
	} else {
		layout, err = document.Markdown(file.Text)
	}
	if fault, ok := errors.AsType[*document.Error](err); ok {
		p.faults = append(p.faults, *fault)
		return nil
	}
	return layout
}

// LanguageOf looks for more Japanese than a few enum values in an English text would bring.
func LanguageOf(text string) wording.Language {
	kana, japanese, letters := 0, 0, 0
	for _, r := range text {
		if unicode.In(r, unicode.Hiragana, unicode.Katakana) {
			kana++
		}
		if unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han) {
			japanese++
		}
		if unicode.IsLetter(r) {
			letters++
		}
	}
	if kana > 0 && japanese*12 > letters {
		return wording.Japanese
	}
	return wording.English
}

func (p *parser) sortSections(layout *document.Document) {
	var parent *document.Section // the known section that deeper headings belong to
	names := nameSections(layout.Sections)
	for i, section := range layout.Sections {
		switch name := names[i]; {
		case name != "":
			if parent = p.sections[name]; parent == nil {
				parent = &document.Section{Heading: section.Heading, Line: section.Line}
				p.sections[name] = parent
			}
			parent.Depth = section.Depth
		case parent != nil && section.Depth > parent.Depth:
		default:
			parent = nil
			p.spec.Title = cmp.Or(p.spec.Title, bare(section.Heading))
			p.keepAsProse(section)
			continue
		}
		parent.Rows = append(parent.Rows, section.Rows...)
		parent.Prose = append(parent.Prose, section.Prose...)
	}
	for _, name := range []string{"job", "inputs", "outputs", "rules", "states", "tables", "interruptions"} {
		section := cmp.Or(p.sections[name], &document.Section{Line: 1})
		p.sections[name] = section
		if len(section.Rows) > maxRows {
			p.fail(section.Line, "this section has %d rows and the limit is %d; split the job's specification", len(section.Rows), maxRows)
		}
		if name == "job" {
			readListedSettings(section)
		}
		if name != "states" {
			p.prose = append(p.prose, section.Prose...)
		}
	}
	for _, needed := range [][2]string{{"job", "Job"}, {"inputs", "Input fields"}} {
		if section := p.sections[needed[0]]; len(section.Rows) == 0 {
			p.fail(section.Line, "there is no table under a heading %q; add one (`testvet batch init` writes an example)", needed[1])
		}
	}
	if len(p.prose) > maxRows {
		p.fail(p.prose[maxRows].Line, "there are more than %d paragraphs; move background text to another file", maxRows)
	}
}

// keepAsProse keeps a section that has no meaning by rule, unless it is a known one misspelt.
func (p *parser) keepAsProse(section *document.Section) {
	known := []string{"Input fields", "Output fields", "Business rules", "States", "Tables", "Interruptions"}
	if meant := nearest(section.Heading, known); meant != "" && len(section.Rows) > 0 {
		p.fail(section.Line, "the heading %q is not known; write %q, or a heading less like it", section.Heading, meant)
	} else if len(section.Rows) > 0 {
		p.warn(Unchecked, section.Line, wording.T("problem.section", section.Heading))
	}
	p.prose = append(p.prose, section.Prose...)
	for _, row := range section.Rows {
		p.prose = append(p.prose, document.Paragraph{Line: row.Line, Text: rowText(row)})
	}
}

func rowText(row document.Row) string {
	var texts []string
	for _, cell := range row.Cells {
		if cell.Text != "" {
			texts = append(texts, cell.Text)
		}
	}
	return strings.Join(texts, " | ")
}

// row is a table row whose columns are known by their meaning.
type row struct {
	line  int
	text  string
	cells map[string]string
}

func (r row) has(column string) bool {
	_, present := r.cells[column]
	return present
}

// rows reads a section's tables. What stands in other columns than the given ones is kept as prose.
func (p *parser) rows(section string, columns ...string) []row {
	var rows []row
	for _, raw := range p.sections[section].Rows {
		r := row{line: raw.Line, text: rowText(raw), cells: map[string]string{}}
		for _, cell := range raw.Cells {
			column := columnWords.meaning(cell.Column)
			if section == "job" && settingWords.meaning(cell.Column) == "key" {
				column = "name"
			} else if section == "rules" && column == "action" {
				column = "then"
			}
			if constraint := asConstraint(cell); section == "inputs" && constraint != "" {
				r.cells["constraints"] = strings.TrimPrefix(r.cells["constraints"]+"; "+constraint, "; ")
			} else if slices.Contains(columns, column) && !r.has(column) {
				r.cells[column] = cell.Text
			} else if !isBlank(cell.Text) && column != "id" && cell.Column != "#" {
				p.prose = append(p.prose, document.Paragraph{Line: raw.Line, Text: cell.Column + ": " + cell.Text})
			}
		}
		rows = append(rows, r)
	}
	return rows
}

// need returns a cell that must not be empty.
func (p *parser) need(r row, column, heading string) string {
	if bare(r.cells[column]) == "" {
		p.fail(r.line, "this row has nothing in a column %q; fill it in, or check the table's header", heading)
	}
	return r.cells[column]
}

// require registers a line. Without an ID of the user's, it gets the next free one with the prefix.
func (p *parser) require(id, prefix string, line int, text string) Requirement {
	if p.ids == nil {
		p.ids = map[string]int{}
	}
	id = strings.Map(formula.Narrow, bare(id))
	if first, taken := p.ids[id]; taken {
		p.fail(line, "the ID %s is already used on line %d; give each row its own", id, first)
	}
	for number := 1; isBlank(id); number++ {
		if free := fmt.Sprintf("%s-%03d", prefix, number); p.ids[free] == 0 && !p.usedByAuthor(free) {
			id = free
		}
	}
	p.ids[id] = line
	requirement := Requirement{ID: id, Line: line, Text: text}
	p.spec.Requirements = append(p.spec.Requirements, requirement)
	return requirement
}

func (p *parser) usedByAuthor(id string) bool {
	return slices.ContainsFunc(slices.Concat(p.sections["rules"].Rows, p.sections["interruptions"].Rows), func(r document.Row) bool {
		return slices.ContainsFunc(r.Cells, func(cell document.Cell) bool { return bare(cell.Text) == id })
	})
}

// note hands part of a line to a person.
func (p *parser) note(requirement Requirement, text string) {
	requirement.Text = text
	p.spec.Notes = append(p.spec.Notes, &Note{Requirement: requirement})
}

func (p *parser) readBehaviour() {
	p.readStateColumn()
	p.readTables()
	p.readRules()
	p.readTransitions()
	p.linkOutputs()
	for _, table := range p.spec.Tables {
		p.checkActions(table)
	}
	p.readInterruptions()
	slices.SortStableFunc(p.prose, func(a, b document.Paragraph) int { return a.Line - b.Line })
	for _, paragraph := range p.prose {
		p.note(p.require("", "NT", paragraph.Line, paragraph.Text), paragraph.Text)
	}
}

var levelForm = lazy.Regexp(`^(?:level|lv|l|レベル)? ?([123])\b`)

// level reads a Level cell; it returns zero for an empty one.
func (p *parser) level(r row) int {
	text := r.cells["level"]
	if match := levelForm().FindStringSubmatch(plain(text)); match != nil {
		return int(match[1][0] - '0')
	}
	if !isBlank(text) {
		p.fail(r.line, "the level %q is not known; write 1, 2 or 3, or leave it empty", text)
	}
	return 0
}
