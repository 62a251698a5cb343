package spec

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/spec/document"
	"github.com/testvet/testvet/internal/batch/wording"
)

var (
	stateColumn  = lazy.Regexp("`(?:\\w+\\.)?([\\pL_][\\pL\\pN_]*)\\.([\\pL_][\\pL\\pN_]*)`|\\b([A-Za-z_]\\w+)\\.([A-Za-z_]\\w+)")
	columnOf     = lazy.Regexp("(?i)(?:column `([^`]+)`|`([^`]+)`(?: column)?) (?:of|in) (?:the )?(?:table )?`([^`]+)`")
	tablesColumn = lazy.Regexp("(?:`([^`]+)`|(\\w+)) ?テーブルの ?(?:`([^`]+)`|(\\w+))")
	sentenceEnd  = lazy.Regexp(`\. +|。`)
	noMatch      = lazy.Regexp(`(?:match|一致|該当|当てはま).*(?:invalid|left out|rejected|不正|無効|除外)`)
	noState      = lazy.Regexp(`^(?:\((?:none|new|start|initial|deleted|removed|no row|なし|新規|削除|未登録)\)|none|なし|[-—–∅]*)$`)
	anyState     = lazy.Regexp(`^(?:\*|\(?(?:any|すべて|任意)\)?)$`)
)

// namedColumn finds the column that a sentence names, with its table.
func namedColumn(sentence string) (table, column string) {
	if match := stateColumn().FindStringSubmatch(sentence); match != nil {
		return match[1] + match[3], match[2] + match[4]
	}
	if match := columnOf().FindStringSubmatch(sentence); match != nil {
		return match[3], match[1] + match[2]
	}
	if match := tablesColumn().FindStringSubmatch(sentence); match != nil {
		return match[1] + match[2], match[3] + match[4]
	}
	return "", ""
}

func (p *parser) readStateColumn() {
	section := p.sections["states"]
	if len(section.Rows) == 0 {
		p.prose = append(p.prose, section.Prose...)
		return
	}
	states := &States{Names: []string{None}}
	for _, paragraph := range section.Prose {
		for _, sentence := range sentenceEnd().Split(paragraph.Text, -1) {
			if table, column := namedColumn(sentence); table != "" && states.Table == "" {
				states.Table, states.Column = table, column
				states.Requirement = p.require("ST-000", "", paragraph.Line, paragraph.Text)
			} else if fold(sentence) != "" && !noMatch().MatchString(plain(sentence)) {
				p.prose = append(p.prose, document.Paragraph{Line: paragraph.Line, Text: strings.TrimSpace(sentence)})
			}
		}
	}
	switch job := p.spec.Job; {
	case states.Table == "":
		p.fail(section.Line, "the states have no column; add a sentence such as \"The state is `orders.status`.\"")
	case job.Database.Engine == NoDatabase:
		p.fail(section.Line, "there are states but no Database setting; add one")
	case len(job.Key.Fields) == 0:
		p.fail(section.Line, "there are states but no Key setting; name the field that finds a record's row")
	}
	p.spec.States = states
}

func (p *parser) readTransitions() {
	states := p.spec.States
	if states == nil {
		return
	}
	name := func(text string) string {
		if noState().MatchString(plain(bare(text))) {
			return None
		}
		if text = bare(text); !slices.Contains(states.Names, text) {
			states.Names = append(states.Names, text)
		}
		return text
	}
	var fromAny []*Transition
	for _, r := range p.rows("states", "id", "from", "when", "to") {
		t := &Transition{When: p.need(r, "when", "When")}
		from := r.cells["from"]
		if !r.has("from") {
			p.need(r, "from", "From")
		}
		switch parts := split(lastSeparator().ReplaceAllString(strings.ReplaceAll(from, " / ", ","), ","), commas); {
		case anyState().MatchString(plain(from)):
			fromAny = append(fromAny, t)
		case len(parts) == 0:
			t.From = []string{None}
		default:
			for _, part := range parts {
				t.From = append(t.From, name(part))
			}
		}
		t.To = name(p.need(r, "to", "To"))
		t.Requirement = p.require(r.cells["id"], "ST", r.line, from+" → "+r.cells["to"]+": "+t.When)
		if t.Condition = p.condition(r.line, t.When, Automatic); t.Condition == nil {
			p.fail(r.line, "the condition %s cannot be computed, so no record's fate is known; write it with input fields, as in `action == \"ship\"`", t.When)
		}
		states.Transitions = append(states.Transitions, t)
	}
	for _, t := range fromAny {
		t.From = states.Names[1:]
	}
	conditions := map[string]bool{}
	for _, t := range states.Transitions {
		conditions[t.When] = true
	}
	if len(states.Names)*len(conditions) > maxEvents {
		p.fail(states.Line, "%d states and %d conditions make more than %d pairs to test; split the job's specification", len(states.Names), len(conditions), maxEvents)
	}
}

func (p *parser) readTables() {
	for _, r := range p.rows("tables", "name", "action") {
		table := &Table{Requirement: p.require("", "TB", r.line, r.text), Name: bare(p.need(r, "name", "Table"))}
		words := strings.FieldsFunc(plain(p.need(r, "action", "Actions")), func(r rune) bool { return strings.ContainsRune(commas+" /・+", r) })
		if len(words) == 1 && strings.Trim(words[0], "crud") == "" {
			words = strings.Split(words[0], "")
		}
		flags := map[string]*bool{"create": &table.Create, "read": &table.Read, "update": &table.Update, "delete": &table.Delete}
		for _, word := range words {
			if flag := flags[actionWords.meaning(word)]; flag != nil {
				*flag = true
			} else if word == "upsert" {
				table.Create, table.Update = true, true
			} else if word != "and" && word != "only" {
				p.fail(r.line, "the action %q is not known; write create, read, update or delete", word)
			}
		}
		if p.spec.Job.Database.Engine == NoDatabase {
			p.fail(r.line, "there are tables but no Database setting; add one")
		}
		p.spec.Tables = append(p.spec.Tables, table)
	}
}

// checkActions reports transitions that need an action which their table does not list.
func (p *parser) checkActions(table *Table) {
	states := p.spec.States
	if states == nil || !strings.EqualFold(table.Name, states.Table) {
		return
	}
	for _, t := range states.Transitions {
		for _, from := range t.From {
			action, allowed := "update", table.Update || from == t.To
			if from == None {
				action, allowed = "create", table.Create || t.To == None
			} else if t.To == None {
				action, allowed = "delete", table.Delete
			}
			if !allowed {
				p.warn(Contradiction, t.Line, wording.T("problem.action", action, table.Name, table.Line))
				break
			}
		}
	}
}
