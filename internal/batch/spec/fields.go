package spec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/wording"
)

const maxDecimals = 18

func (p *parser) readFields() {
	inputs := p.rows("inputs", "name", "type", "required", "optional", "bytes", "constraints", "example", "description")
	if len(inputs) > maxFields {
		p.fail(inputs[maxFields].line, "there are %d input fields and the limit is %d; split the job's specification", len(inputs), maxFields)
		return
	}
	unsaid := !slices.ContainsFunc(inputs, func(r row) bool { return r.has("required") || r.has("optional") })
	if unsaid {
		p.warn(Gap, p.sections["inputs"].Line, wording.T("problem.no-required"))
	}
	for _, r := range inputs {
		field := &Field{Requirement: p.require("", "IF", r.line, r.text), Name: bare(p.need(r, "name", "Field")), MaxLength: Unlimited}
		field.EmptyIsOpen, field.Required = unsaid, unsaid || p.isRequired(r, field.Name)
		if first := slices.IndexFunc(p.spec.Inputs, func(f *Field) bool { return f.Name == field.Name }); first >= 0 {
			p.fail(r.line, "the field %s is already defined on line %d; remove one of them", field.Name, p.spec.Inputs[first].Line)
		}
		field.File, field.column = &p.spec.Job.Input.Layout, len(p.spec.Inputs)
		p.readField(field, r)
		p.spec.Inputs = append(p.spec.Inputs, field)
	}
	for _, r := range p.rows("outputs", "name", "type", "bytes", "description") {
		output := &Output{Requirement: p.require("", "OF", r.line, r.text), Name: bare(p.need(r, "name", "Field")), Description: r.cells["description"]}
		if first := slices.IndexFunc(p.spec.Outputs, func(o *Output) bool { return o.Name == output.Name }); first >= 0 {
			p.fail(r.line, "the field %s is already defined on line %d; remove one of them", output.Name, p.spec.Outputs[first].Line)
		}
		if output.Shape, _ = p.shape(r); output.Type == Date {
			p.dateLayout(r.line, r.cells["type"])
			output.Layout, _, _ = cutDateLayout(r.text)
			_, output.Description, _ = cutDateLayout(output.Description)
		}
		p.addColumn(&p.spec.Job.Output.Layout, r, output.Name, output.Shape)
		p.spec.Outputs = append(p.spec.Outputs, output)
	}
}

// isRequired reads a column Required, or its opposite.
func (p *parser) isRequired(r row, name string) bool {
	column := "required"
	if !r.has(column) && r.has("optional") {
		column = "optional"
	}
	text := r.cells[column]
	if outright := columnWords.meaning(text); outright == "required" || outright == "optional" {
		return outright == "required"
	}
	answer := answerWords.meaning(text)
	if answer == "" && !isBlank(text) {
		p.fail(r.line, "%q does not say whether %s is %s; write yes or no", text, name, column)
	}
	return (answer == "yes") == (column == "required")
}

func (p *parser) readField(field *Field, r row) {
	var arguments []string
	field.Shape, arguments = p.shape(r)
	p.addColumn(field.File, r, field.Name, field.Shape)
	switch {
	case field.Type == Enum:
		field.Values = arguments
	case field.Type == Boolean:
		field.Values = []string{"true", "false"}
	case field.Type == String && len(arguments) == 1:
		p.constrain(field, "length 0.."+arguments[0])
	case field.Type == Decimal && len(arguments) == 2:
		if digits, err := strconv.Atoi(arguments[0]); err == nil && digits >= field.Decimals && digits <= 40 {
			largest := "0" + strings.Repeat("9", digits-field.Decimals) + strings.TrimSuffix("."+strings.Repeat("9", field.Decimals), ".")
			p.constrain(field, "-"+largest+".."+largest)
		}
	}
	if field.Constraints = r.cells["constraints"]; field.Type == Date {
		p.constrainDate(field, r.cells["type"], field.Constraints)
	} else if !isBlank(field.Constraints) {
		p.constrain(field, field.Constraints)
	}
	if !isBlank(r.cells["example"]) {
		field.Examples = append(field.Examples, list(r.cells["example"])...)
	}
	if description := r.cells["description"]; !isBlank(description) {
		p.note(field.Requirement, field.Name+": "+description)
	}
}

var typeForm = lazy.Regexp(`^([^(（]+)(?:[(（](.*)[)）])?$`)

// shape reads a Type cell, and returns what stands in its brackets.
func (p *parser) shape(r row) (Shape, []string) {
	text := bare(p.need(r, "type", "Type"))
	match := typeForm().FindStringSubmatch(text)
	if match == nil || typeWords.meaning(match[1]) == "" {
		if text != "" {
			p.fail(r.line, "the type %q is not known; write string, enum, integer, decimal(N), date or boolean, or a string with a pattern", text)
		}
		return Shape{Type: String}, nil
	}
	shape, arguments := Shape{Type: Type(typeWords.meaning(match[1]))}, list(match[2])
	if shape.Type == Decimal {
		var err error
		if len(arguments) > 0 {
			shape.Decimals, err = strconv.Atoi(plain(arguments[len(arguments)-1]))
		}
		if len(arguments) == 0 || err != nil || shape.Decimals < 0 || shape.Decimals > maxDecimals {
			p.fail(r.line, "%q does not give the number of decimals, from 0 to %d; write it as in decimal(2)", text, maxDecimals)
			shape.Decimals = 0
		}
	}
	return shape, arguments
}

// checkField finds the constraints that no value can meet together.
func (p *parser) checkField(field *Field) {
	lo, hi := field.Steps()
	switch {
	case field.Type == Enum && len(field.Values) == 0:
		p.fail(field.Line, "the enum %s has no values; list them, as in \"red, green\"", field.Name)
	case lo != nil && hi != nil && lo.Cmp(hi) > 0:
		p.fail(field.Line, "contradiction: no %s is in the range of %s (%s); put the lower end first", field.Shape, field.Name, field.Constraints)
	case field.MaxLength != Unlimited && field.MinLength > field.MaxLength, field.MaxBytes > 0 && max(field.MinLength, field.MinBytes) > field.MaxBytes:
		p.fail(field.Line, "contradiction: the least length of %s is above its greatest; put the lower end first", field.Name)
	case field.MaxLength == 0:
		p.fail(field.Line, "contradiction: %s can only be empty; raise its length", field.Name)
	default:
		for _, value := range slices.Concat(field.Values, field.Examples) {
			if !field.Fits(value) {
				p.fail(field.Line, "contradiction: the value %q of %s does not fit its bytes, or %s; correct one of them", value, field.Name, field.File.Encoding)
			} else if IsEmpty(value) || !field.Accepts(value) {
				p.fail(field.Line, "contradiction: the value %q of %s breaks the field's own constraints; correct one of them", value, field.Name)
			}
		}
	}
}

func (p *parser) inputNamed(name string) int {
	return indexNamed(p.spec.Inputs, name, func(f *Field) string { return f.Name })
}

// indexNamed prefers the exact spelling, and else ignores case and width.
func indexNamed[T any](items []T, name string, nameOf func(T) string) int {
	if exact := slices.IndexFunc(items, func(item T) bool { return nameOf(item) == name }); exact >= 0 {
		return exact
	}
	name = strings.Map(formula.Narrow, name)
	return slices.IndexFunc(items, func(item T) bool { return strings.EqualFold(strings.Map(formula.Narrow, nameOf(item)), name) })
}

// SlotOf says where the value of an output field or a database column of this name comes from.
func (s *Spec) SlotOf(name string) int {
	if index := indexNamed(s.Computed, name, func(c *Computed) string { return c.Name }); index >= 0 {
		return s.Computed[index].Slot
	}
	if index := indexNamed(s.Inputs, name, func(f *Field) string { return f.Name }); index >= 0 {
		return index
	}
	if s.States != nil && strings.EqualFold(name, s.States.Column) {
		return s.NewStateSlot()
	}
	return NoSlot
}

var (
	unchanged   = lazy.Regexp(`^(?:as read|as is|as given|as in the input|unchanged|copied|same as (?:the )?input|そのまま|入力のまま|入力値|入力どおり|入力と同じ)[.。]?$`)
	transformed = lazy.Regexp(`upper|lower.?case|trim|mask|convert|normali[sz]|rounded|padded|formatted|truncat|\b(?:first|last) \d|initials|abbreviat|prefixed|hashed|変換|大文字|小文字|マスク|丸め|編集`)
)

func (p *parser) linkOutputs() {
	for _, output := range p.spec.Outputs {
		output.Slot = p.spec.SlotOf(output.Name)
		description := plain(output.Description)
		computed := p.spec.ComputedAt(output.Slot)
		switch {
		case computed != nil:
			computed.Shape = output.Shape
			if unchanged().MatchString(description) {
				p.warn(Contradiction, output.Line, wording.T("problem.read-and-computed", output.Name, computed.Assignments[0].Rule.ID))
			}
		case output.Slot == NoSlot || transformed().MatchString(description):
			output.Slot = NoSlot
			p.warn(Gap, output.Line, wording.T("problem.no-rule", output.Name))
		}
		if output.Slot == NoSlot || !isBlank(description) && !unchanged().MatchString(description) {
			p.note(output.Requirement, output.Name+": "+output.Description)
		}
	}
}
