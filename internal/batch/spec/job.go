package spec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/spec/document"
	"github.com/testvet/testvet/internal/batch/tabular"
	"github.com/testvet/testvet/internal/batch/wording"
	"github.com/testvet/testvet/internal/workspace/shell"
)

// The placeholders of a command.
const (
	InputPlaceholder    = "{input}"
	OutputPlaceholder   = "{output}"
	RejectsPlaceholder  = "{rejects}"
	DatabasePlaceholder = "{database}"
)

// Uses reports whether the command holds a placeholder.
func (c Command) Uses(placeholder string) bool {
	return slices.ContainsFunc(slices.Concat(c.Env, c.Args), func(word string) bool { return strings.Contains(word, placeholder) })
}

// readListedSettings takes list items such as "Input: CSV" for rows of the table.
func readListedSettings(section *document.Section) {
	section.Prose = slices.DeleteFunc(section.Prose, func(item document.Paragraph) bool {
		name, value, _ := strings.Cut(strings.NewReplacer("：", ":", ":**", "**:").Replace(item.Text), ":")
		isSetting := settingWords.meaning(name) != "" && value != ""
		if isSetting {
			cells := []document.Cell{{Column: "setting", Text: name}, {Column: "value", Text: strings.TrimSpace(value)}}
			section.Rows = append(section.Rows, document.Row{Line: item.Line, Cells: cells})
		}
		return isSetting
	})
}

func (p *parser) readJob() {
	job := &p.spec.Job
	for _, layout := range []*tabular.Layout{&job.Input.Layout, &job.Output.Layout} {
		layout.Format, layout.Delimiter, layout.Header = tabular.CSV, ",", true
	}
	rows := p.rows("job", "name", "value")
	hasRejects := slices.ContainsFunc(rows, func(r row) bool {
		return settingWords.meaning(r.cells["name"]) == "command" && strings.Contains(normalPlaceholders(r.text), RejectsPlaceholder)
	})
	for _, r := range rows {
		name, value := p.need(r, "name", "Setting"), r.cells["value"]
		setting := settingWords.meaning(name)
		known := []string{"Command", "Input", "Output", "Database", "Invalid record", "Malformed file", "Rerun", "Volume"}
		switch meant := nearest(name, known); {
		case setting == "state":
			states := p.sections["states"]
			states.Prose = append(states.Prose, document.Paragraph{Line: r.line, Text: value})
		case setting == "rejects" && !hasRejects:
			p.warn(Unchecked, r.line, wording.T("problem.no-rejects", RejectsPlaceholder))
			p.prose = append(p.prose, document.Paragraph{Line: r.line, Text: name + ": " + value})
		case setting == "" && meant != "":
			p.fail(r.line, "the setting %q is not known; write %q", name, meant)
		case setting == "":
			p.warn(Unchecked, r.line, wording.T("problem.setting", name))
			p.prose = append(p.prose, document.Paragraph{Line: r.line, Text: name + ": " + value})
		case !isBlank(value):
			p.readSetting(setting, value, p.require("JOB-"+strings.ToUpper(setting), "", r.line, bare(name)+": "+value))
		}
	}
	if len(p.faults) == 0 {
		p.checkJob()
	}
}

func (p *parser) readSetting(setting, value string, at Requirement) {
	job, words := &p.spec.Job, plain(value)
	switch setting {
	case "command":
		job.Command.Requirement, job.Command.Command, job.Command.Shown = at, p.command(at.Line, value), bare(value)
	case "input":
		job.Input.Requirement = at
		p.readFile(&job.Input.Layout, at, words)
	case "rejects":
		p.readRejects(at, words)
	case "output":
		job.Output.Requirement = at
		p.readFile(&job.Output.Layout, at, words)
		job.Output.AnyOrder = strings.Contains(words, "any order") || strings.Contains(words, "順不同")
	case "key":
		job.Key.Requirement = at
		p.readKey(value)
	case "database":
		job.Database.Requirement = at
		p.readDatabase(value)
	case "invalid":
		job.Invalid.Requirement, job.Invalid.Exit = at, p.exitCode(at.Line, words)
		// In "left out, nothing stored", it is of the record that nothing is stored.
		stops, continues := wholeFile().MatchString(words), goesOn().MatchString(words)
		job.Invalid.Aborts = stops || nothing().MatchString(words) && !continues
		if stops && continues || !job.Invalid.Aborts && !leavesOut().MatchString(words) {
			p.fail(at.Line, `what happens to an invalid record is not clear from %q; write "left out, exit N" or "nothing stored, exit N"`, value)
		}
		p.keepSurplus(at, words, isHandling)
	case "malformed":
		job.Malformed.Requirement, job.Malformed.Exit = at, p.exitCode(at.Line, words)
		refused := storesNothing().MatchString(words) || wholeFile().MatchString(words) || leavesOut().MatchString(words) && !someRows().MatchString(words)
		if !refused && fold(exitForm().ReplaceAllString(words, "")) != "" {
			p.fail(at.Line, `what happens to a malformed file is not clear from %q; write "nothing stored, exit N"`, value)
		}
		p.keepSurplus(at, words, isHandling)
	case "rerun":
		job.Rerun.Requirement = at
		job.Rerun.Idempotent = idempotent().MatchString(words) && !notIdempotent().MatchString(words)
		p.keepSurplus(at, words, func(clause string) bool { return job.Rerun.Idempotent && idempotent().MatchString(clause) })
	case "volume":
		job.Volume.Requirement, job.Volume.Records = at, p.volume(at.Line, words)
	}
}

var (
	exitForm      = lazy.Regexp(`(?:exits?|終了コード|終了ステータス|戻り値|\brc|return code)(?: with)?(?: code| status)?[ :=はが]*(\d{1,3})\b`)
	leavesOut     = lazy.Regexp(`left.?out|leave|skip|reject|drop|ignore|omit|exclude|discard|除外|スキップ|読み飛ば|除く|破棄`)
	storesNothing = lazy.Regexp(`nothing|abort|roll(?:ed|s)? ?back|no changes?|unchanged|untouched|(?:whole|entire) (?:file|batch)|何も|保存しない|登録しない|中止|ロールバック`)
	nothing       = lazy.Regexp(`nothing|no changes?|何も`)
	wholeFile     = lazy.Regexp(`abort|(?:whole|entire) (?:file|batch)|(?:reject|refuse|fail)s? the (?:file|batch)|(?:file|batch) is (?:rejected|refused)|roll(?:ed|s)? ?back|中止|全体|全件|ロールバック`)
	goesOn        = lazy.Regexp(`left.?out|skip|continu|goes on|除外|スキップ|読み飛ば|続行|継続`)
	someRows      = lazy.Regexp(`\b(?:row|line|record)s?\b|行を|レコード`)
	notIdempotent = lazy.Regexp(`(?:\bnot|\bnon|n't)\W*(?:be )?idempoten|非(?:冪|べき)等|等[^、。]*な[いし]`)
	idempotent    = lazy.Regexp(`idempoten|冪等|べき等`)
	negated       = lazy.Regexp(`\bnot\b|\bnon|n't|ない|非`)
	volumeForm    = lazy.Regexp(`^(?:up to|at most|about|max(?:imum)?\.?|最大|約|<=|~)? ?(\d{1,3}(?:[,_ ]\d{3})+|\d+) ?(k|m|million|万|千)? ?(?:records?|rows?|lines?|件|行)?(?:まで|程度)?` +
		`(?: ?(?:/|per|an?|each) ?(?:file|run|batch|day|night|ファイル|回|日))?\.?$`)
	engineWords     = lazy.Regexp(`(?i)\b(?:sqlite ?3?|postgres(?:ql)?)\b`)
	schemaPath      = lazy.Regexp(`(?i)[^\s,;、，:：()（）]+\.(?:sql|ddl)\b`)
	placeholder     = lazy.Regexp(`(?i)\{ *(?:input|output|rejects|database|db) *\}`)
	placeholderLike = lazy.Regexp(`'[^']*'|\$?\{ *\pL[\pL\pN_.-]* *\}`)
)

func isHandling(clause string) bool {
	return exitForm().MatchString(clause) || leavesOut().MatchString(clause) || storesNothing().MatchString(clause) || wholeFile().MatchString(clause)
}

func (p *parser) exitCode(line int, words string) int {
	if match := exitForm().FindStringSubmatch(words); match != nil {
		if code, _ := strconv.Atoi(match[1]); code <= 255 {
			return code
		}
	}
	p.fail(line, `there is no exit code from 0 to 255 here; add one, as in "exit 1"`)
	return 0
}

func (p *parser) volume(line int, words string) int {
	if match := volumeForm().FindStringSubmatch(words); match != nil {
		count, err := strconv.ParseInt(fold(match[1]), 10, 32)
		count *= map[string]int64{"": 1, "k": 1e3, "千": 1e3, "万": 1e4, "m": 1e6, "million": 1e6}[match[2]]
		if err == nil && count > 0 && count < 1<<31 {
			return int(count)
		}
	}
	p.fail(line, "the volume %q is not a number of records; write one such as 5000", words)
	return 0
}

func (p *parser) readKey(value string) {
	key := &p.spec.Job.Key
	for _, name := range split(strings.ReplaceAll(strings.Trim(bare(value), "()"), " and ", ","), commas+"+") {
		switch index := p.inputNamed(bare(name)); {
		case index < 0:
			p.fail(key.Line, "the key %q is not an input field; name one of them", bare(name))
		case !p.spec.Inputs[index].Required:
			p.fail(key.Line, "the key %q is an optional field; make it required", bare(name))
		default:
			key.Fields = append(key.Fields, index)
		}
	}
}

func (p *parser) readDatabase(value string) {
	database := &p.spec.Job.Database
	database.Schema = schemaPath().FindString(value)
	if spans, _ := codeSpans(value); len(spans) > 0 && len(split(spans[len(spans)-1], commas)) == 1 {
		database.Schema = spans[len(spans)-1]
	}
	rest := strings.Replace(value, database.Schema, "", 1)
	switch engine := strings.ToLower(engineWords().FindString(strings.Map(formula.Narrow, rest))); {
	case strings.HasPrefix(engine, "postgres"):
		database.Engine = PostgreSQL
	case engine != "" || fold(rest) == "":
		database.Engine = SQLite
	default:
		p.fail(database.Line, "the database %q is not supported; write SQLite or PostgreSQL, then the schema's file", value)
	}
	if database.Schema = strings.ReplaceAll(bare(database.Schema), `\`, "/"); database.Schema == "" {
		p.fail(database.Line, "the database has no schema; name the file that creates its tables, as in \"SQLite, `schema.sql`\"")
	}
}

func normalPlaceholders(text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(found string) string {
		return "{" + strings.Replace(fold(found), "db", "database", 1) + "}"
	})
}

// unknownPlaceholder passes over ${name}, and over a program in single quotes such as awk's '{print}'.
func unknownPlaceholder(text string) string {
	for _, found := range placeholderLike().FindAllString(text, -1) {
		switch known := placeholder().MatchString(found); {
		case found[0] == '{' && !known:
			return found
		case found[0] == '\'' && known:
			if inner := unknownPlaceholder(strings.Trim(found, "'")); inner != "" {
				return inner
			}
		}
	}
	return ""
}

// command splits a command as a shell would, but expands nothing.
func (p *parser) command(line int, text string) Command {
	if spans, _ := codeSpans(text); len(spans) == 1 {
		text = spans[0]
	}
	text = strings.NewReplacer("\u00A0", " ", "\u3000", " ", "“", `"`, "”", `"`).Replace(normalPlaceholders(text))
	if unknown := unknownPlaceholder(text); unknown != "" {
		p.fail(line, "the placeholder %s is not known; write {input}, {output}, {rejects} or {database}, or put it in single quotes to pass it as it is", unknown)
	}
	split, err := shell.Split(text)
	if err != nil {
		p.fail(line, "%v", err)
	}
	return Command{Env: split.Env, Args: split.Words}
}

func (p *parser) checkJob() {
	job := &p.spec.Job
	line := cmp.Or(job.Command.Line, p.sections["job"].Line)
	switch stores := job.Database.Engine != NoDatabase; {
	case !job.Command.Stated():
		p.fail(line, "there is no Command setting; add one, as in `./job {input} {output} {database}`")
	case !job.Command.Uses(InputPlaceholder):
		p.fail(line, "the command has no {input}; put it where the job takes its input file")
	case stores && !job.Command.Uses(DatabasePlaceholder):
		p.fail(line, "the command has no {database}, so the job would use a database of its own; pass it as an argument, or as in `DB={database} ./job`")
	case !stores && job.Command.Uses(DatabasePlaceholder):
		p.fail(line, "the command has {database} but there is no Database setting; add one, as in \"SQLite, `schema.sql`\"")
	case !job.Rejects.Stated() && job.Command.Uses(RejectsPlaceholder):
		p.fail(line, `the command has {rejects} but there is no Rejects setting; add one, as in "each invalid record as read"`)
	case !stores && len(p.spec.Outputs) == 0:
		p.fail(line, "the job has neither output fields nor a database, so nothing can be checked; add one of them")
	}
	if !job.Invalid.Stated() {
		p.warn(Gap, p.sections["job"].Line, wording.T("problem.no-invalid"))
	}
	if !job.Malformed.Stated() {
		p.warn(Gap, p.sections["job"].Line, wording.T("problem.no-malformed"))
	}
}
