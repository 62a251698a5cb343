package spec

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/wording"
)

func starter(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("../starter/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func parse(text string) (*Spec, error) { return Parse(&source.File{Path: "SPEC", Text: text}, nil) }

// meaning prints what a specification says, without its spelling and its lines.
func meaning(t *testing.T, text string) string {
	t.Helper()
	s, err := parse(text)
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	job := s.Job
	fmt.Fprintln(&out, job.Command.Command, job.Input.Format, job.Output.Format, job.Key.Fields, job.Database.Engine, job.Database.Schema,
		job.Invalid.Exit, job.Invalid.Aborts, job.Malformed.Exit, job.Rerun.Idempotent, job.Volume.Records, len(s.Notes), len(s.Problems))
	for _, f := range s.Inputs {
		fmt.Fprintln(&out, f.Name, f.Shape, f.Required, f.Min, f.Max, f.MinLength, f.MaxLength, f.Pattern, f.Values, f.Prose)
	}
	for _, o := range s.Outputs {
		fmt.Fprintln(&out, o.Name, o.Shape, o.Slot)
	}
	record := []string{"T00001", "refund", "Ann", "65", "300.01", ""}
	show := func(e *formula.Expr) string {
		if e == nil {
			return "none"
		}
		return e.Eval(func(slot int) formula.Value { return s.Inputs[slot].Value(record[slot]) }).String()
	}
	for _, r := range s.Rules {
		fmt.Fprintln(&out, r.ID, r.Level, r.Otherwise, r.Rejects, show(r.Condition), show(append(r.Values, nil)[0]))
	}
	for _, tr := range s.States.Transitions {
		fmt.Fprintln(&out, s.States.Table, s.States.Column, tr.From, show(tr.Condition), tr.To)
	}
	for _, table := range s.Tables {
		fmt.Fprintln(&out, table.Name, table.Create, table.Read, table.Update, table.Delete)
	}
	for _, in := range s.Interruptions {
		fmt.Fprintln(&out, in.ID, in.Level, in.Command, in.SameAfterward)
	}
	return out.String()
}

func TestMeaning(t *testing.T) {
	want := `{[] [./import-tickets {input} {output} {database}]} csv csv [0] SQLite schema.sql 1 false 2 true 1000 1 0
ticket_id string true <nil> <nil> 0 -1 ^(?:T[0-9]{5})$ [] false
event enum true <nil> <nil> 0 -1 <nil> [sell admit refund] false
holder string true <nil> <nil> 1 30 <nil> [] false
age integer true 0/1 120/1 0 -1 <nil> [] false
fare decimal(2) true 1/1 500/1 0 -1 <nil> [] false
valid_on date false 19723/1 21914/1 0 -1 <nil> [] false
ticket_id string 0
holder string 2
price decimal(2) 8
BR-001 1 false false true 150.01
BR-002 1 true false none 300.01
BR-003 1 false true true none
BR-004 2 false false none none
BR-005 3 false false none none
tickets status [] false sold
tickets status [sold] false used
tickets status [sold] true refunded
tickets true true true false
IN-001 1 {[] []} true
`
	for _, name := range []string{"SPEC.en.md", "SPEC.ja.md", "SPEC.json"} {
		if diff := cmp.Diff(want, meaning(t, starter(t, name))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestVariationsMeanTheSame(t *testing.T) {
	clean := starter(t, "SPEC.en.md")
	want := meaning(t, clean)
	for _, edit := range [][2]string{
		{`\n`, "\r\n"}, {`\n`, "\r"}, {`\n`, "  \n"}, {`\n\|`, "\n\n|"}, {`\n\n`, "\n"}, {` \| `, "|"}, {` \| `, "\t|\u00A0"},
		{`(?m)^\| (.*[^ |]) \|$`, "$1"}, {`(?m)^\|`, "   |"}, {`---\|`, ":-:|"}, {`(?m)^\|---.*\n`, ""}, {`\|`, "｜"},
		{`(?m)^## (.*)`, "### 3. $1:"}, {`(?m)^## (.*)`, "$1\n-----"}, {`(?m)^## (.*)`, "##**$1** ##"}, {`^`, "---\nauthor: x\n---\n"},
		{`## Input fields`, "## INPUT FIELDS\n### Columns"}, {`Business rules`, "Rules"}, {`\| Field \| Type`, "| **Name** | type"},
		{`\| yes \|`, "| Y |"}, {`\| yes \|`, "| ✓ |"}, {`\| no \|`, "| - |"}, {`\| string`, "| Text"}, {`\| integer`, "| INT"},
		{`decimal\(2\)`, "Decimal ( 2 )"}, {`fare \| decimal\(2\)`, "fare | numeric(8,2)"}, {`\| (age|fare|holder) \|`, "| `$1` |"}, {`\| ticket_id`, `| ticket\_id`},
		{`(\d)\.\.(\d)`, "$1 .. $2"}, {`(\d)\.\.(\d)`, "$1...$2"}, {`(\d)\.\.(\d)`, "$1…$2"}, {`(\d)\.\.(\d)`, "$1 to $2"}, {`(\d)\.\.(\d)`, "$1–$2"},
		{`(\d)\.\.(\d)`, "$1 - $2"}, {`(\d)\.\.(\d)`, "$1-$2"}, {`(\d)\.\.(\d)`, "$1～$2"},
		{`0\.\.120`, "between 0 and 120"}, {`0\.\.120`, ">= 0, < 121"}, {`0\.\.120`, ">= 0 and <= 120"}, {`0\.\.120`, "min: 0; max: 120"}, {`0\.\.120`, "`0..120`"},
		{`length 1\.\.30`, "1-30 characters"}, {`length 1\.\.30`, "Length: 1..30"}, {`length 1\.\.30`, "min length 1<br>max length 30"},
		{"pattern `(.*)`", "regex: $1"}, {"pattern `", "Pattern: `"}, {"pattern `", "`"},
		{`sell, admit, refund`, "one of `sell`, `admit` or `refund`"}, {`sell, admit, refund`, `sell \| admit \| refund`}, {`sell, admit, refund`, `"sell" / "admit" / "refund"`},
		{`enum \| yes \| sell, admit, refund`, "enum(sell, admit, refund) | yes | "},
		{`== "(\w+)"`, "= '$1'"}, {`"(sell|refund)"`, "“$1”"}, {` or age`, " || age"}, {` or age`, "` OR `age"}, {`>= 65`, "≥ 65"}, {"`", ""},
		{`\| 2 \|`, "| Level 2 |"}, {`\| \|\n`, "|\n"}, {`\(none\) \|`, "— |"}, {`create, read, update`, "CRU"},
		{`left out, exit 1`, "Skipped; exit code 1"}, {`nothing stored, exit 2`, "rolled back (exits with 2)"}, {`\| 1000`, "| 1,000 records"},
		{`SQLite, `, "sqlite3: "}, {`\| CSV`, "| csv (UTF-8, with header)"}, {`\{input\} \{`, "{ INPUT } {"}, {`\| kill`, "| `KILL`"},
		{`\| (Command|Key|Volume) \| (.*) \|\n((?:\|.*\n)*)`, "$3\n- **$1:** $2\n"}, {`\| Constraints`, "| Allowed values"},
		{`0\.\.120`, "0 <= age < 121"}, {`0\.\.120`, "0以上121未満"}, {`0\.\.120`, "0 to 120 years"}, {`1\.00\.\.`, "$$1.00..$$"}, {`1\.00\.\.500\.00`, "0.99より大きく500円以下"},
		{`2024-01-01\.\.2029-12-31`, "YYYY-MM-DD, on or after 2024-01-01, before 2030-01-01"}, {`length 1\.\.30`, "not empty, min. 1, no more than 30 characters"},
		{`sell, admit, refund`, "sell, admit and refund."}, {`sell, admit, refund`, "sell (new), admit (gate), refund (desk)"}, {`sell, admit, refund`, "sell:販売、admit:入場、refund:返金"},
		{"`price = fare`", "set `price = fare * 100%`"}, {"`price = fare`", "`price = fare + 1,000 - 1000`"}, {`\| invalid`, "| エラーとする"}, {"> 300`", "$0 の場合"},
		{`0\.\.120`, "non-negative, max 120"}, {`left out, exit 1`, "left out, nothing stored, exit 1"}, {`idempotent`, "Idempotent."},
		{`0\.\.120`, "min=0, max=120"}, {`0\.\.120`, "greater than or equal to 0, less than or equal to 120"},
		{`## Job`, "## シ\u3099ョフ\u3099"}, {`## Job`, "## Overview"}, {`## Job`, "## ジョブ概要"}, {`## (Input|Output) fields`, "## $1 file layout"}, {`Business rules`, "Pricing rules"},
		{`## States`, "## Life of a ticket"}, {`## Tables`, "## Tables used"}, {`## Interruptions`, "## Failure scenarios"},
		{`\| CSV`, "| CSV (RFC 4180), first row is the header, optional BOM"}, {`\| CSV`, "| CSV（見出し行あり）"}, {`\| 1000`, "| about 1,000 records per night"},
		{`\| Invalid record`, "| On invalid record"}, {`nothing stored, exit 2`, "exit 2, database untouched"}, {`\| kill`, "| プロセスを強制終了"},
		{"`tickets.status`", "the `status` column of `tickets`"}, {"`tickets.status`", "tickets テーブルの status 列"},
		{"\\| `event == \"(\\w+)\"` \\|", "| $1 |"}, {"`price = fare`", "`price` = fare"}, {`\| invalid`, "| left out, exit 1"},
	} {
		varied := regexp.MustCompile(edit[0]).ReplaceAllString(clean, edit[1])
		if diff := cmp.Diff(want, meaning(t, varied)); varied == clean || diff != "" {
			t.Errorf("%q → %q:\n%s", edit[0], edit[1], diff)
		}
	}
}

func lineOf(text, part string) int { return 1 + strings.Count(text[:strings.Index(text, part)], "\n") }

func TestFaultsNameTheirLine(t *testing.T) {
	clean := starter(t, "SPEC.en.md")
	for _, edit := range [][3]string{
		{"0..120", "120..0", "contradiction"},
		{"length 1..30", "length 30..1", "contradiction"},
		{"1.00..500.00", "1,00..500,00", "cannot be read"},
		{"0..120", "0..1.200", "cannot be read"},
		{"2024-01-01..", "01/02/2024..", "cannot be read"},
		{"| date", "| date (MM.YYYY)", "not that of a date"},
		{"{output} {database}`", "{outptu} {database}`", "placeholder {outptu} is not known"},
		{"{output} {database}`", "{rejects} {database}`", "no Rejects setting"},
		{"| integer", "| float", "type \"float\" is not known"},
		{"fare | decimal(2)", "fare | decimal", "number of decimals"},
		{"| no |", "| maybe |", "yes or no"},
		{"T[0-9]{5}", "(?=T)x", "RE2"},
		{"| age | integer", "| holder | integer", "already defined"},
		{"| BR-002", "| BR-001 | always | invalid | |\n| BR-002", "already used"},
		{"and fare >", "and fares >", `write "fare"`},
		{"price = fare`", "price = price + 1`", "depends on itself"},
		{"{database}`", "{database} > log`", "no shell"},
		{" {database}`", " db.sqlite`", "no {database}"},
		{"| Input | CSV", "| Input | CSV, Klingon", "not supported"},
		{"left out, exit 1", "left out, error", "no exit code"},
		{"left out, exit 1", "not stored, exit 1", "not clear"},
		{"nothing stored, exit 2", "bad rows are skipped, exit 2", "not clear"},
		{"sell, admit, refund", "sell, admit, refund (case-insensitive)", "case-sensitive"},
		{"| Volume", "| Volme", `write "Volume"`},
		{"## Business rules", "## Business ruls", `write "Business rules"`},
		{"| Key | ticket_id", "| Key | id", "not an input field"},
		{"sell, admit", "sell | admit", "cells"},
		{"`event == \"admit\"`", "the gate opens", "cannot be computed"},
		{"What the holder", "Caf\xe9", "save the file as UTF-8"},
	} {
		text := strings.Replace(clean, edit[0], edit[1], 1)
		_, err := parse(text)
		if at := fmt.Sprintf("SPEC:%d: ", lineOf(clean, edit[0])); err == nil || !strings.HasPrefix(err.Error(), at) || !strings.Contains(err.Error(), edit[2]) {
			t.Errorf("%q: got %v, want %s…%s", edit[1], err, at, edit[2])
		}
	}
}

func TestProseIsKept(t *testing.T) {
	text := strings.NewReplacer(
		"length 1..30", "length 1..30, a real person", "| Volume", "| Owner | Night shift |\n| Volume",
		"is invalid.\n", "is invalid. Refunds are final.\n", "| otherwise | `price = fare`", "| A member buys | `price = fare`",
	).Replace(starter(t, "SPEC.en.md")) + "\n## Operations\n\n- Runs at night\n- Mails a summary\n"
	s, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	var notes []string
	for _, note := range s.Notes {
		notes = append(notes, note.Text)
	}
	if diff := cmp.Diff([]string{"holder: a real person", "price: What the holder pays", "Owner: Night shift", "Refunds are final.", "Runs at night", "Mails a summary"}, notes); diff != "" {
		t.Error(diff)
	}
	if s.Rules[1].Level != Judged || !s.Inputs[2].Prose {
		t.Errorf("prose is treated as checkable: level %d, %+v", s.Rules[1].Level, s.Inputs[2])
	}
}

func TestATableThatOnlyLooksKnownIsProse(t *testing.T) {
	s, err := parse(starter(t, "SPEC.en.md") + "\n## Rules of thumb\n|When|Then|\n|-|-|\n|`age > 99`|invalid|\n")
	if err != nil || len(s.Rules) != 5 || len(s.Notes) != 2 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestARejectionWithAReasonIsLeftToAPerson(t *testing.T) {
	for _, then := range []string{"reject (too dear)", "error: ask the desk", "不正（高額）", "left out, exit 9"} {
		s, err := parse(strings.Replace(starter(t, "SPEC.en.md"), "| invalid", "| "+then, 1))
		if err != nil || !s.Rules[2].Rejects || s.Rules[2].Level != Judged {
			t.Errorf("%s: got %+v, %v", then, s, err)
		}
	}
}

func TestWordsThatAreNoValues(t *testing.T) {
	s, err := parse("## Job\n- Command: j {input}\n## Inputs\n|Field|Type|Required|Constraints|\n|-|-|-|-|\n|tier|enum|no|gold, basic, (blank)|\n" +
		"## Outputs\n|Field|Type|\n|-|-|\n|discount|integer|\n## Rules\n|When|Then|\n|-|-|\n|always|discount = 15%, rate = 15%|")
	if err != nil {
		t.Fatal(err)
	}
	values := s.Rules[0].Values
	if got := fmt.Sprint(s.Inputs[0].Values, values[0].Eval(nil), values[1].Eval(nil)); got != "[gold basic] 15 0.15" {
		t.Errorf("got %s", got)
	}
}

func TestColumnsThatHoldConstraints(t *testing.T) {
	s, err := parse("## Job\n- Command: j {input}\n## Outputs\n|Field|Type|\n|-|-|\n|a|string|\n## Inputs\n" +
		"|Field|Type|Nullable|Length|Min|Max|Pattern|\n|-|-|-|-|-|-|-|\n|a|string|no|8|||[a-z]+|\n|b|integer|yes||1|9||")
	if err != nil {
		t.Fatal(err)
	}
	a, b := s.Inputs[0], s.Inputs[1]
	if got := fmt.Sprint(a.Required, a.MinLength, a.MaxLength, a.Pattern, b.Required, b.Min, b.Max); got != "true 0 8 ^(?:[a-z]+)$ false 1/1 9/1" {
		t.Errorf("got %s", got)
	}
}

func TestConstraintsInWords(t *testing.T) {
	for cell, want := range map[string]string{
		"string|6 digits":                         "^(?:[0-9]{6})$ -1 [] 0",
		"string|半角英数字1〜10文字":                      "^(?:[A-Za-z0-9]{1,10})$ -1 [] 0",
		"string|up to 3 uppercase letters":        "^(?:[A-Z]{1,3})$ -1 [] 0",
		"string|pattern /^[A-Z]+$/, max length 3": "^(?:^[A-Z]+$)$ 3 [] 0",
		"string|40 bytes":                         "<nil> -1 [] 1",
		"enum|a, b; default a":                    "<nil> -1 [a b] 1",
		"enum|a, b (case-sensitive)":              "<nil> -1 [a b] 1",
		"enum|10:30, 11:00":                       "<nil> -1 [10:30 11:00] 0",
		"enum|read:user, write:user":              "<nil> -1 [read:user write:user] 0",
		"enum|Tea (green), Tea (black)":           "<nil> -1 [Tea (green) Tea (black)] 0",
		"enum|Inc., Ltd.":                         "<nil> -1 [Inc. Ltd.] 0",
	} {
		s, err := parse("## Job\n- Command: j {input}\n## Outputs\n|Field|Type|\n|-|-|\n|a|string|\n## Inputs\n|Field|Type|Constraints|\n|-|-|-|\n|a|" + cell + "|")
		if err != nil {
			t.Fatal(err)
		}
		if f := s.Inputs[0]; fmt.Sprint(f.Pattern, f.MaxLength, f.Values, len(s.Notes)) != want {
			t.Errorf("%s: got %v %v %v and %d notes, want %s", cell, f.Pattern, f.MaxLength, f.Values, len(s.Notes), want)
		}
	}
}

func TestSurplusWordsAreKept(t *testing.T) {
	for _, edit := range [][3]string{
		{"left out, exit 1", "left out and mailed to the shop, exit 1", "JOB-INVALID"},
		{"| idempotent", "| idempotent; does not mail again", "JOB-RERUN"},
		{"`price = fare`", "`price = fare` and a receipt is printed", "BR-002"},
	} {
		s, err := parse(strings.Replace(starter(t, "SPEC.en.md"), edit[0], edit[1], 1))
		if err != nil {
			t.Fatal(err)
		}
		kept := slices.ContainsFunc(s.Notes, func(note *Note) bool { return note.ID == edit[2] })
		if !kept || s.Job.Invalid.Aborts || !s.Job.Rerun.Idempotent || s.Rules[1].Level != Automatic {
			t.Errorf("%s: kept %v, job %+v, rule %+v", edit[1], kept, s.Job, s.Rules[1])
		}
	}
}

func TestLanguageFollowsTheText(t *testing.T) {
	english := strings.Replace(starter(t, "SPEC.en.md"), "admit, refund", "admit, refund, キャンセル", 1)
	if LanguageOf(english) != wording.English || LanguageOf(starter(t, "SPEC.ja.md")) != wording.Japanese {
		t.Error("the language is not that of the text")
	}
}

func TestJSONForm(t *testing.T) {
	text := starter(t, "SPEC.json")
	schema, err := jsonschema.NewCompiler().Compile("../starter/batch-spec.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	value, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err := schema.Validate(value); err != nil {
		t.Error(err)
	}
	if floats := strings.NewReplacer(": 1,", ": 1.0,", ": 1000", ": 1000.0").Replace(text); meaning(t, floats) != meaning(t, text) {
		t.Errorf("whole numbers with a point: %s", meaning(t, floats))
	}
	for _, edit := range [][3]string{{`"0..120"`, `"9..1"`, "contradiction"}, {`"version": 1`, `"version": 2`, "upgrade"}, {`1000`, `10 00`, "not valid JSON"}} {
		_, err := parse(strings.Replace(text, edit[0], edit[1], 1))
		if at := fmt.Sprintf("SPEC:%d: ", lineOf(text, edit[0])); err == nil || !strings.HasPrefix(err.Error(), at) || !strings.Contains(err.Error(), edit[2]) {
			t.Errorf("%s: got %v, want %s…%s", edit[1], err, at, edit[2])
		}
	}
}

func TestLimits(t *testing.T) {
	withRows := func(before, row string, count int) string {
		var rows strings.Builder
		for i := range count {
			fmt.Fprintf(&rows, row+"\n", i)
		}
		return strings.Replace(starter(t, "SPEC.en.md"), before, rows.String()+before, 1)
	}
	for text, want := range map[string]string{
		withRows("| age", "| f%d | date | no | |", maxFields):                  "the limit is 200",
		withRows("| (none)", "| sold | `age == %d` | s%[1]d |", 40):            "more than 1000 pairs",
		starter(t, "SPEC.en.md") + strings.Repeat("| | kill | x |\n", maxRows): "the limit is 500",
		`{"job":` + strings.Repeat("[", 100_000):                               "nested deeper",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(starter(f, "SPEC.json"))
	for _, cell := range []string{"enum|1:a (b), `c` and d.; default c", "string|半角数字6桁, pattern /^a$/", "decimal(2)|$0 < x <= 1,000", "date|from 2020-01-01"} {
		f.Add("#Job\n- Command: j {input}\n#Outputs\n|Field|Type\n|b|int\n#Inputs\n|Field|Type|Constraints\n|a|" + cell +
			"\n#Rules\n|When|Then\n|if `a.startswith('x')`|`b = 5% if (a // 2 > 1,000) else 1`")
	}
	located := regexp.MustCompile(`^SPEC:[1-9]\d*: `)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text); err != nil && !located.MatchString(err.Error()) {
			t.Errorf("no line in %v", err)
		}
	})
}
