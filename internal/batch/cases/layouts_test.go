package cases_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/cases"
	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/verify"
	"github.com/testvet/testvet/internal/batch/wording"
)

const shopSchema = `CREATE TABLE items (code TEXT PRIMARY KEY, price NUMERIC, sold BOOLEAN, until DATE, day INT);
CREATE TABLE banned (prefix TEXT PRIMARY KEY);
CREATE TABLE takings (day TEXT PRIMARY KEY, sum NUMERIC, least NUMERIC);
CREATE TABLE nothing_yet (id INT PRIMARY KEY);
INSERT INTO items VALUES ('tea', 3.5, 1, '2026-03-31', 1), ('jam', 12, 1, '2027-01-01', 2), ('ale', 7, 0, '2030-01-01', 3);
INSERT INTO banned VALUES ('13'), ('66');`

func shop(t *testing.T, input, rules string) *cases.Plan {
	t.Helper()
	s, err := spec.Parse(&source.File{Path: "SPEC.md", Text: "## Job\n- Command: j {input} {rejects} {database}\n- Database: schema.sql\n- Rejects: as read\n- Volume: 20\n" +
		"- Invalid record: left out, exit 1\n- Malformed file: exit 2\n- Input: " + input + "\n## Inputs\n|Field|Type|Required|Bytes|Constraints|\n" +
		"|item|string|yes|8||\n|card|string|yes|4|4 digits|\n|price|decimal(2)|yes|7||\n|day|date|yes|10|DD.MM.YY, 01.01.24..31.12.29|\n" +
		"## Rules\n|When|Then|\n" + rules}, func(spec.Database) (database.Snapshot, error) {
		server, err := database.OpenSQLite(t.Context(), shopSchema)
		if err != nil {
			return nil, err
		}
		return server.Initial(), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := cases.Generate(t.Context(), s, 1, wording.English)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := verify.Check(s, plan.Data); err != nil {
		t.Errorf("%s, %s: %v", input, rules, err)
	}
	checkCoverage(t, plan)
	return plan
}

// hasRecord reports whether an automatic case has a record that matches, written as its values and what it breaks.
func hasRecord(plan *cases.Plan, pattern string) bool {
	wanted := regexp.MustCompile(pattern)
	return slices.ContainsFunc(plan.Data.Cases, func(c *dataset.Case) bool {
		return c.Level == spec.Automatic && slices.ContainsFunc(c.Runs[0].Records, func(r dataset.Record) bool {
			return wanted.MatchString(fmt.Sprint(strings.Join(r.Values, "|"), r.Breaks, r.Damage))
		})
	})
}

func TestEdgesOfLayouts(t *testing.T) {
	for input, wanted := range map[string][]string{
		"fixed width, Shift_JIS":             {`^表表表表\|.*\[\]$`, `^髙①\|`, `\|9999\.99\|.*\[\]$`, `29\.02\.28\[\]$`, `31\.12\.23\[IF-004:range\]`, `short-record`, `bad-bytes`},
		"固定長、EUC-JP":                         {`^x表表表x\|.*\[\]$`, `long-record`},
		"semicolon, no header, Windows-1252": {`^éééééééé\|.*\[\]$`, `^€œ’\|.*\[\]$`, `^a;b\|c\|`, `bad-bytes`},
		"CSV, pipe":                          {`^xx表表\|.*\[\]$`, `^表表表\|.*\[IF-001:length\]`},
		"fixed width, IBM037":                {`^Müßé\|.*\[\]$`},
	} {
		plan := shop(t, input, "|always|`takings.sum = sum(price) by day`|")
		for _, pattern := range wanted {
			if !hasRecord(plan, pattern) {
				t.Errorf("%s: no record matches %s", input, pattern)
			}
		}
	}
}

func TestMasterDataDecidesTheRecords(t *testing.T) {
	const known = "|`item not in items`|invalid|\n"
	for rules, wanted := range map[string][]string{
		known + "|`not items[item].sold`|invalid|":               {`^tea\|.*\[\]$`, `^jam\|.*\[\]$`, `^ale\|.*\[BR-002\]`, `^TEA\|.*\[BR-001\]`},
		known + "|`price != items[item].price`|invalid|":         {`^tea\|\d+\|3\.50\|.*\[\]$`, `^jam\|\d+\|12\.01\|.*\[BR-002\]`, `^ale\|\d+\|6\.99\|.*\[BR-002\]`},
		known + "|`day > items[item].until`|invalid|":            {`^tea\|.*31\.03\.26\[\]$`, `^tea\|.*01\.04\.26\[BR-002\]`, `^jam\|.*02\.01\.27\[BR-002\]`},
		known + "|`items[item].day == 2`|invalid|":               {`^jam\|.*\[BR-002\]`, `^ale\|.*\[\]$`},
		"|`left(card, 2) in banned`|invalid|":                    {`\|13\d\d\|.*\[BR-001\]`, `\|66\d\d\|.*\[BR-001\]`},
		"|always|`takings.sum = sum(items[item].price) by day`|": {`^jam\|.*\[\]$`},
	} {
		plan := shop(t, "CSV", rules)
		for _, pattern := range wanted {
			if !hasRecord(plan, pattern) {
				t.Errorf("%s: no record matches %s", rules, pattern)
			}
		}
		if !strings.Contains(rules, "banned") && hasRecord(plan, `^[A-Z]\w*\|.*\[\]$`) {
			t.Errorf("%s: a record without a master row is taken for valid", rules)
		}
	}
}

func TestWhatIsNoMasterDataIsLeftToAPerson(t *testing.T) {
	for rule, want := range map[string]string{
		"|`card not in nothing_yet`|invalid|":            "has no rows",
		"|`items[item].colour == 1`|invalid|":            "has no column colour",
		"|always|`takings.most = max(price) by day`|":    "has no column takings.most",
		"|always|`takings.sum = sum(price) by day + 1`|": "is not one field",
	} {
		plan := shop(t, "CSV", rule)
		if plan.Spec.Rules[0].Level != spec.Judged || !strings.Contains(wording.English.Of(plan.Problems[0].Text), want) {
			t.Errorf("%s: level %d, problems %v", rule, plan.Spec.Rules[0].Level, plan.Problems)
		}
	}
}
