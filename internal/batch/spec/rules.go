package spec

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/wording"
)

var (
	assignmentFrame = lazy.Regexp(`^(?:and|set|とする)*$`)
	quotedName      = lazy.Regexp("^`[^`=]+` *[=＝]")
	assignmentForm  = lazy.Regexp(`^([\pL_][\pL\pN_ .\-]*?)[ \x{A0}\x{3000}]*(?::=|[=＝]{1,2}|←)(.+)$`)
)

// assignments cuts a Then cell into names and expressions. It returns nil for prose.
func assignments(then string) (names, values []string) {
	code, _ := cutProse(then)
	if quotedName().MatchString(code) {
		code = strings.ReplaceAll(code, "`", "")
	}
	spans, rest := codeSpans(lineBreak().ReplaceAllString(code, ";"))
	if len(spans) == 0 {
		spans, rest = []string{rest}, ""
	}
	if !assignmentFrame().MatchString(fold(rest)) {
		return nil, nil
	}
	for _, statement := range split(formula.Ungroup(strings.Join(spans, ";")), commas) {
		for _, part := range splitAtAnd(statement) {
			match := assignmentForm().FindStringSubmatch(part)
			if match == nil {
				return nil, nil
			}
			names, values = append(names, match[1]), append(values, match[2])
		}
	}
	return names, values
}

var plainAssignment = lazy.Regexp(`^[\pL_][\pL\pN_]* *=[^=]`)

// splitAtAnd separates `a = 1 and b = 2`, but not `a = b > 1 and c == 2`.
func splitAtAnd(statement string) []string {
	var parts []string
	for i, piece := range strings.Split(statement, " and ") {
		if i == 0 || plainAssignment().MatchString(piece) {
			parts = append(parts, piece)
		} else {
			parts[len(parts)-1] += " and " + piece
		}
	}
	return parts
}

func (p *parser) readRules() {
	rows := p.rows("rules", "id", "when", "then", "level", "description")
	p.buildScope(rows)
	for _, r := range rows {
		rule := &Rule{When: r.cells["when"], Then: p.need(r, "then", "Then"), Level: p.level(r)}
		rule.Requirement = p.require(r.cells["id"], "BR", r.line, rule.When+" → "+rule.Then)
		if description := r.cells["description"]; !isBlank(description) {
			rule.Text += " (" + description + ")"
		}
		p.readRule(rule)
		p.spec.Rules = append(p.spec.Rules, rule)
	}
	p.checkCycles()
	for _, rule := range p.spec.Rules {
		p.weighProse(rule)
	}
}

// buildScope collects every name first, since a rule may read what a later one assigns.
func (p *parser) buildScope(rules []row) {
	s := p.spec
	p.scope.Table = p.master
	for slot, field := range s.Inputs {
		p.scope.Names = append(p.scope.Names, formula.Name{Text: field.Name, Slot: slot})
		p.scope.Words = append(p.scope.Words, field.Values...)
	}
	if s.States != nil {
		for _, name := range []string{s.States.Column, s.States.Table + "." + s.States.Column} {
			p.scope.Names = append(p.scope.Names, formula.Name{Text: name, Slot: s.StateSlot()})
		}
	}
	for _, r := range rules {
		names, values := assignments(r.cells["then"])
		p.assigned = append(p.assigned, names...)
		for i, name := range names {
			if !isTotal(name, values[i]) && s.ComputedAt(s.SlotOf(name)) == nil {
				computed := &Computed{Name: name, Slot: s.NewStateSlot() + 1 + len(s.Computed)}
				s.Computed = append(s.Computed, computed)
				p.scope.Names = append(p.scope.Names, formula.Name{Text: name, Slot: computed.Slot})
			}
		}
	}
}

func (p *parser) readRule(rule *Rule) {
	checkable := true
	if rule.Otherwise = conditionWords.meaning(rule.When) == "otherwise"; !rule.Otherwise {
		rule.Condition = p.condition(rule.Line, rule.When, rule.Level)
		checkable = rule.Condition != nil
	}
	names, values := assignments(rule.Then)
	rule.Rejects = p.rejects(rule.Then) && !rule.Otherwise
	checkable = checkable && (rule.Rejects || len(names) > 0)
	totals := len(p.spec.Totals)
	for i, name := range names {
		if isTotal(name, values[i]) {
			total := p.readTotal(rule, name, values[i])
			if checkable = checkable && total != nil; checkable {
				p.spec.Totals, rule.Values = append(p.spec.Totals, total), append(rule.Values, total.Of)
			}
			continue
		}
		value := p.expression(rule.Line, p.inPercent(name, values[i]), true, rule.Level)
		checkable = checkable && value != nil
		rule.Values = append(rule.Values, value)
		computed := p.spec.ComputedAt(p.spec.SlotOf(name))
		computed.Assignments = append(computed.Assignments, Assignment{Rule: rule, Value: value})
	}
	if checkable {
		rule.Level = cmp.Or(rule.Level, Automatic)
		if _, prose := cutProse(rule.Then); prose != "" && rule.Level == Automatic {
			p.spec.Notes = append(p.spec.Notes, &Note{Requirement: rule.Requirement, When: rule.Condition})
		}
	} else if rule.Level <= Automatic {
		rule.Level = Judged
		p.warn(Unchecked, rule.Line, wording.T("problem.prose-rule", rule.ID))
	}
	if rule.Level != Automatic {
		p.spec.Totals = p.spec.Totals[:totals]
	}
}

var wholePercentage = lazy.Regexp(`^ *(\d+) ?[%％] *$`)

// inPercent reads `discount = 15%` as 15 where the field is an integer, which cannot hold 0.15.
func (p *parser) inPercent(name, value string) string {
	output := indexNamed(p.spec.Outputs, name, func(o *Output) string { return o.Name })
	if output < 0 || p.spec.Outputs[output].Type != Integer {
		return value
	}
	return wholePercentage().ReplaceAllString(value, "$1")
}

// rejects reports whether a Then cell makes a record invalid. It may repeat the exit code for that.
func (p *parser) rejects(then string) bool {
	then = plain(then)
	if match := exitForm().FindStringSubmatch(then); match != nil && match[1] == strconv.Itoa(p.spec.Job.Invalid.Exit) {
		then = strings.Replace(then, match[0], "", 1)
	}
	return rejectionWords.meaning(then) != ""
}

var (
	connectives    = lazy.Regexp(`^(?:and|or|not|かつ|または|if|when|の場合|のとき|の時)*$`)
	conditionFrame = lazy.Regexp(`(?i)^(?:if|when) |の(?:場合|とき|時)。?$`)
)

// condition reads a When cell. It returns nil for prose.
func (p *parser) condition(line int, text string, level int) *formula.Expr {
	if isBlank(text) || bare(text) == "*" || conditionWords.meaning(text) == "always" {
		text = "true"
	}
	if field := p.fieldListing(bare(text)); field != nil {
		text = field.Name + " == " + strconv.Quote(bare(text))
	}
	spans, rest := codeSpans(text)
	isCode := len(spans) > 0 && connectives().MatchString(fold(rest))
	if isCode && len(spans) == 1 && !strings.Contains(plain(rest), "not") {
		text = spans[0]
	} else if isCode {
		text = conditionFrame().ReplaceAllString(text, "")
		for _, span := range spans {
			text = strings.Replace(text, "`"+span+"`", " ("+span+") ", 1)
		}
	}
	return p.expression(line, strings.ReplaceAll(text, "`", ""), isCode, level)
}

// fieldListing returns the only enum that lists a word which is not a name too, or nil.
func (p *parser) fieldListing(word string) *Field {
	fields := slices.DeleteFunc(slices.Clone(p.spec.Inputs), func(f *Field) bool { return f.Type != Enum || !slices.Contains(f.Values, word) })
	if len(fields) != 1 || word == "true" || p.spec.SlotOf(word) != NoSlot {
		return nil
	}
	return fields[0]
}

// expression returns nil for what cannot be computed. In code that is meant to be checked, a
// misspelt name is a fault, and any other obstacle is reported.
func (p *parser) expression(line int, text string, isCode bool, level int) *formula.Expr {
	expression, err := formula.Parse(text, p.scope)
	if err == nil {
		p.checkConstants(line, expression)
		return expression
	}
	if isCode {
		p.cannotCompute(line, text, level, err)
	}
	return nil
}

func (p *parser) cannotCompute(line int, text string, level int, err error) {
	if level > Automatic {
		return
	}
	if failed, ok := errors.AsType[schemaError](err); ok {
		p.schemaErr = failed.error
	}
	if unknown, ok := errors.AsType[*formula.UnknownNameError](err); ok {
		var names []string
		for _, name := range p.scope.Names {
			names = append(names, name.Text)
		}
		if meant := nearest(unknown.Name, names); meant != "" {
			p.fail(line, "there is no field %q; write %q, or set the rule's level to 2", unknown.Name, meant)
		}
	}
	p.warn(Unchecked, line, wording.T("problem.expression", strings.TrimSpace(text), err.Error()))
}

// checkConstants reports a field that is compared with a value it can never have.
func (p *parser) checkConstants(line int, expression *formula.Expr) {
	for _, comparison := range expression.Comparisons() {
		constant, equality := comparison.Constant()
		if !equality || constant.Kind != formula.Text && constant.Kind != formula.Number {
			continue
		}
		if slot := comparison.Slots()[0]; slot < len(p.spec.Inputs) && !p.spec.Inputs[slot].Accepts(constant.String()) {
			field := p.spec.Inputs[slot]
			p.warn(Contradiction, line, wording.T("problem.constant", field.Name, constant.String(), field.Line))
		}
	}
}

// Reads lists the slots that the rules of a computed value read.
func (c *Computed) Reads() []int {
	var slots []int
	for _, assignment := range c.Assignments {
		slots = slices.Concat(slots, assignment.Rule.Condition.Slots(), assignment.Value.Slots())
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}

// Sources lists, in order, every slot that the given ones depend on, themselves included.
func (s *Spec) Sources(slots []int) []int {
	all := slices.Clone(slots)
	for i := 0; i < len(all); i++ {
		if computed := s.ComputedAt(all[i]); computed != nil {
			for _, slot := range computed.Reads() {
				if !slices.Contains(all, slot) {
					all = append(all, slot)
				}
			}
		}
	}
	slices.Sort(all)
	return all
}

func (p *parser) checkCycles() {
	for _, computed := range p.spec.Computed {
		for _, assignment := range computed.Assignments {
			reads := slices.Concat(assignment.Rule.Condition.Slots(), assignment.Value.Slots())
			if slices.Contains(p.spec.Sources(reads), computed.Slot) {
				p.fail(assignment.Rule.Line, "contradiction: %s depends on itself, and rules have no order; give the earlier value a name of its own", computed.Name)
				return
			}
		}
	}
}
