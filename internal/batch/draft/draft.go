// Package draft writes a first specification from the tables of a team's own design document. It
// reads more loosely than package spec may, and so lists each guess for a person to check.
package draft

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/spec/document"
	"github.com/testvet/testvet/internal/batch/wording"
)

const todo = "TODO"

type drafter struct {
	language   wording.Language
	path       string // of the document
	statements []statement
	fields     map[subject]fieldTable

	rules, transitions, actions [][]string
	invalid, malformed          string
	hasRejects                  bool
	unused                      []*table

	lines    []string
	standIns map[int]string // for the lines with a TODO, so that the rest can be tried
	left     []leftover
}

type leftover struct {
	line int
	text string
}

// From returns the draft, and a line for each thing that is left to do, naming the draft by its path.
func From(design *source.File, path string, language wording.Language) (text string, left []string, err error) {
	parsed, err := document.Markdown(norm.NFC.String(design.Text))
	if fault, ok := errors.AsType[*document.Error](err); ok && parsed == nil {
		return "", nil, fmt.Errorf("%s:%d: %w", design.Path, fault.Line, err)
	}
	d := &drafter{language: language, fields: map[subject]fieldTable{}, standIns: map[int]string{}}
	var tables []*table
	tables, d.statements = split(parsed)
	for _, t := range tables {
		d.read(t)
	}
	if len(tables) == 0 {
		return "", nil, fmt.Errorf("%s has no table in Markdown; convert the document, as pandoc -t gfm does, or start from the example of `testvet batch init`", design.Path)
	}
	d.path = design.Path
	title := design.Path
	if i := slices.IndexFunc(parsed.Sections, func(s *document.Section) bool { return s.Heading != "" }); i >= 0 {
		title = plain(parsed.Sections[i].Heading)
	}
	d.write(title)
	left = d.try(path)
	slices.SortFunc(d.unused, func(a, b *table) int { return a.line - b.line })
	for _, t := range d.unused {
		left = append(left, fmt.Sprintf("%s:%d: %s", design.Path, t.line, language.Say("draft.unused", append(t.captions, strings.Join(t.columns, ", "))[0])))
	}
	left = append(left, design.Path+": "+language.Say("draft.prose"))
	text = strings.Join(d.lines, "\n") + "\n"
	secrets := secret.New(nil).With(design.Text)
	for i := range left {
		left[i] = "  " + secrets.Mask(left[i])
	}
	return secrets.Mask(text), left, nil
}

var (
	idColumn     = lazy.Regexp(`^(?:(?:rule |ルール|チェック)?id|ref|rule|#|no\.?|項番|番号)$`)
	whenColumn   = lazy.Regexp(`^(?:when|if|event|trigger)$|condition|条件|イベント|契機`)
	thenColumn   = lazy.Regexp(`^then$|action|result|outcome|behaviou?r|calculation|formula|処理|結果|動作|計算式`)
	fromColumn   = lazy.Regexp(`^from|current|before|遷移元|遷移前|現在`)
	toColumn     = lazy.Regexp(`^to\b|next|^new|after|遷移先|遷移後|次の?状態`)
	tableColumn  = lazy.Regexp(`physical|物理|table|テーブル`)
	accessColumn = lazy.Regexp(`crud|access|operation|action|usage|操作|アクセス|用途`)
	rulesCaption = lazy.Regexp(`(?i)rule|validation|check|calculation|logic|ルール|チェック|計算|編集|判定`)
	actionWords  = [][2]string{{"create", `c|create|insert|登録|作成|追加`}, {"read", `r|read|select|参照|読込`}, {"update", `u|update|更新`}, {"delete", `d|delete|削除`}}
)

func (d *drafter) read(t *table) {
	from, when, to := t.column(fromColumn), t.column(whenColumn), t.column(toColumn)
	fields, isFields := asFields(t)
	about := cmp.Or(subjectOf(t.captions...), input)
	rival, taken := d.fields[about]
	switch {
	case isFields && (about == input || about == output) && (!taken || fields.likeness() > rival.likeness()):
		if d.fields[about] = fields; taken {
			d.unused = append(d.unused, rival.table)
		}
	case isFields:
		d.hasRejects, d.unused = d.hasRejects || about == rejects, append(d.unused, t)
	case min(from, when, to) >= 0:
		for _, row := range t.rows {
			d.transitions = append(d.transitions, []string{cmp.Or(cell(row, from), "(none)"), raw(row, when), cmp.Or(cell(row, to), "(none)")})
		}
	case d.readExitCodes(t), d.readActions(t):
	case when >= 0 && t.column(thenColumn) >= 0 || len(t.captions) > 0 && rulesCaption().MatchString(t.captions[0]):
		d.readRules(t, when)
	default:
		for _, row := range t.rows {
			d.statements = append(d.statements, statement{row.Line, joined(row), t.captions})
		}
		if !slices.ContainsFunc(t.rows, func(row document.Row) bool { return saysSetting(plain(joined(row))) }) {
			d.unused = append(d.unused, t)
		}
	}
}

func saysSetting(text string) bool {
	for _, entry := range aspects[0] {
		if entry.phrase().MatchString(text) {
			return true
		}
	}
	return encodingName().MatchString(text) || volumeIs().MatchString(text) || commandIs().MatchString(text)
}

func (d *drafter) readRules(t *table, when int) {
	id, then := t.column(idColumn), t.column(thenColumn)
	for _, row := range t.rows {
		name, result := cell(row, id), raw(row, then)
		if when < 0 || then == when || plain(result) == "" {
			result = joined(row, id, when)
		}
		if len(numbers(name)) == 0 || strings.Trim(name, "0123456789.") == "" || strings.Contains(name, " ") ||
			slices.ContainsFunc(d.rules, func(rule []string) bool { return rule[0] == name }) {
			name = "" // it gets the next free one
		}
		if result = cmp.Or(result, cell(row, id)); result != "" {
			d.rules = append(d.rules, []string{name, cmp.Or(raw(row, when), "always"), result})
		}
	}
}

// readActions reads a CRUD matrix, or a table that says in words what is done to each table.
func (d *drafter) readActions(t *table) bool {
	name, access, before := t.column(physicalColumn, tableColumn), t.column(accessColumn), len(d.actions)
	for _, row := range t.rows {
		var listed []string
		said := strings.ToLower(cell(row, access))
		if strings.Trim(said, "crud/, ") == "" {
			said = strings.Join(strings.Split(said, ""), " ")
		}
		for _, action := range actionWords {
			marked := slices.IndexFunc(t.columns, regexp.MustCompile(`^(?:`+action[1]+`)$`).MatchString)
			if !no().MatchString(cell(row, marked)) || regexp.MustCompile(`(?:^|[^a-z])(?:`+action[1]+`)s?(?:$|[^a-z])`).MatchString(said) {
				listed = append(listed, action[0])
			}
		}
		if cell(row, name) != "" && len(listed) > 0 {
			d.actions = append(d.actions, []string{cell(row, name), strings.Join(listed, ", ")})
		}
	}
	return len(d.actions) > before
}
