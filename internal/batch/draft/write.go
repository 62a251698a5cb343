package draft

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

func escapeCell(text string) string {
	return strings.NewReplacer("|", `\|`, "<!--", "< !--").Replace(text)
}

func tableRow(cells ...string) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escapeCell(cell)
	}
	return "| " + strings.Join(escaped, " | ") + " |"
}

func (d *drafter) row(cells ...string) { d.lines = append(d.lines, tableRow(cells...)) }

// section starts a table from a phrase that has its heading and its columns, less those to leave out.
func (d *drafter) section(key string, without ...int) {
	parts := strings.Split(d.language.Say(key), "|")
	var columns []string
	for i, column := range parts[1:] {
		if !slices.Contains(without, i) {
			columns = append(columns, column)
		}
	}
	d.lines = append(d.lines, "", "## "+parts[0], "", tableRow(columns...), "|"+strings.Repeat("---|", len(columns)))
}

// leave notes something to do at the last line.
func (d *drafter) leave(text wording.Text) {
	d.left = append(d.left, leftover{len(d.lines), d.language.Of(text)})
}

// open writes a setting that the document does not give.
func (d *drafter) open(setting, standIn string, what wording.Text) {
	d.standIns[len(d.lines)] = tableRow(setting, standIn)
	d.row(setting, todo)
	d.leave(what)
}

func (d *drafter) write(title string) {
	d.lines = []string{"# " + escapeCell(title)}
	fixed := d.writeJob()
	if _, has := d.fields[input]; has {
		d.writeFields(input, fixed[input])
	} else {
		d.section("draft.inputs", 3)
		d.standIns[len(d.lines)] = tableRow("some", "string", "yes")
		d.row(todo, todo, "", "", "")
		d.leave(wording.T("draft.no-inputs"))
	}
	if _, has := d.fields[output]; has {
		d.writeFields(output, fixed[output])
	} else {
		d.leave(wording.T("draft.no-outputs"))
	}
	for _, part := range []struct {
		key  string
		rows [][]string
	}{{"draft.rules", d.rules}, {"draft.tables", d.actions}, {"draft.states", d.transitions}} {
		if len(part.rows) > 0 {
			d.section(part.key)
		}
		for _, row := range part.rows {
			d.row(row...)
		}
	}
	if len(d.transitions) > 0 {
		for at := len(d.lines) - len(d.transitions); at < len(d.lines); at++ {
			d.standIns[at] = "" // they cannot be read without a key and a column
		}
		d.lines = append(d.lines, "", todo)
		d.leave(wording.T("draft.state"))
	}
}

func (d *drafter) writeFields(file subject, fixed bool) {
	const required, bytes, constraints = 2, 3, 4
	t := d.fields[file]
	var without []int
	if file == output || max(t.required, t.nullable) < 0 {
		without = append(without, required)
	}
	if !fixed {
		without = append(without, bytes)
	}
	if file == output {
		without = append(without, constraints)
	}
	d.section(map[subject]string{input: "draft.inputs", output: "draft.outputs"}[file], without...)
	d.leave(wording.T("draft.source", d.path, t.line))
	seen := map[string]int{}
	for _, row := range t.rows {
		f := t.field(row, fixed)
		if f.name == "" || joined(row, t.name) == "" { // a subheading
			continue
		}
		if seen[f.name]++; seen[f.name] > 1 { // as FILLER is
			f.name += strconv.Itoa(seen[f.name])
		}
		if file == output && f.kind == "date" && len(f.constraints) > 0 && dateLayout().MatchString(f.constraints[0]) {
			f.kind += " (" + f.constraints[0] + ")"
		}
		var cells []string
		for i, cell := range []string{f.name, f.kind, f.required, strconv.Itoa(f.width), strings.Join(f.constraints, "; "), strings.Join(f.remarks, "; ")} {
			if !slices.Contains(without, i) {
				cells = append(cells, cell)
			}
		}
		if d.row(cells...); f.kind == todo {
			cells[1] = "string"
			d.standIns[len(d.lines)-1] = tableRow(cells...)
		}
		for _, doubt := range f.doubts {
			d.leave(doubt)
		}
	}
}

// try reads the draft as a specification, and lists what that finds beside the guesses.
func (d *drafter) try(path string) (left []string) {
	lines := slices.Clone(d.lines)
	for at, standIn := range d.standIns {
		lines[at] = standIn
	}
	s, err := spec.Parse(&source.File{Path: path, Text: strings.Join(lines, "\n")}, nil)
	if err == nil {
		for _, problem := range s.Problems {
			d.left = append(d.left, leftover{problem.Line, d.language.Of(problem.Text)})
		}
		for _, field := range s.Inputs {
			if slices.ContainsFunc(s.Notes, func(note *spec.Note) bool { return note.ID == field.ID }) {
				d.left = append(d.left, leftover{field.Line, d.language.Say("draft.remark", field.Name)})
			}
		}
	}
	slices.SortStableFunc(d.left, func(a, b leftover) int { return a.line - b.line })
	for _, item := range d.left {
		left = append(left, fmt.Sprintf("%s:%d: %s", path, item.line, item.text))
	}
	if _, hasInputs := d.fields[input]; err != nil && hasInputs {
		left = append(left, strings.Split(err.Error(), "\n")...)
	}
	return left
}
