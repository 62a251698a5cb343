package batch_test

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/batch"
	"github.com/testvet/testvet/internal/batch/outcome"
)

// tollSpec describes tollJob, which this test binary runs when TOLL_JOB is set.
const tollSpec = `## Job
- Command: TOLL_JOB=%s '%s' {input} {output} {rejects} {database}
- Input: fixed width, Shift_JIS
- Output: pipe, no header
- Rejects: each invalid record as read
- Database: SQLite, schema.sql
- Invalid record: left out, exit 1
- Malformed file: nothing stored, exit 2
- Rerun: idempotent
- Volume: 60
## Input fields
| Field | Type | Required | Bytes | Constraints |
| gate | string | yes | 6 | |
| tag | integer | yes | 3 | 100..999 |
| axles | integer | yes | 1 | 2..9 |
## Output fields
| Field | Type |
| gate | string |
| toll | integer |
## Business rules
| ID | When | Then |
| BR-001 | tag not in tags | invalid |
| BR-002 | axles > classes[tags[tag].class].axles | invalid |
| BR-003 | always | toll = axles * classes[tags[tag].class].rate |
| BR-004 | always | bills.due = sum(toll) by tag |
`

const tollSchema = `CREATE TABLE classes (name TEXT PRIMARY KEY, axles INT, rate INT);
CREATE TABLE tags (id INTEGER PRIMARY KEY AUTOINCREMENT, class TEXT, owner TEXT);
CREATE TABLE sqlite_sequence(name,seq);
CREATE TABLE bills (tag INT PRIMARY KEY, due INT);
INSERT INTO classes VALUES ('car', 3, 150), ('lorry', 6, 420);
INSERT INTO tags VALUES (120, 'car', 'Abe'), (355, 'lorry', 'Baba'), (870, 'car', 'Chiba');`

func tollJob(fault, input, output, rejects, database string) int {
	data, _ := os.ReadFile(input)
	db, _ := sql.Open("sqlite", database+"?_pragma=synchronous(off)")
	var written, refused bytes.Buffer
	writer, dues := csv.NewWriter(&written), map[string]int{}
	writer.Comma = '|'
	for _, line := range bytes.FieldsFunc(data, func(r rune) bool { return r == '\r' || r == '\n' }) {
		text, _ := japanese.ShiftJIS.NewDecoder().String(string(line))
		if len(line) != 10 || strings.ContainsRune(text, utf8.RuneError) || fault == "counts-characters" && len([]rune(text)) != 10 {
			return 2
		}
		gate, _ := japanese.ShiftJIS.NewDecoder().String(string(line[:6]))
		tag, axles, most, rate := string(line[6:9]), int(line[9])-'0', 0, 0
		_ = db.QueryRow("SELECT axles, rate FROM tags JOIN classes ON name = class WHERE id || '' = ?", tag).Scan(&most, &rate)
		if fault == "lorry-limit" && most == 6 {
			most++
		}
		if strings.TrimSpace(gate) == "" || axles < 2 || axles > most {
			refused.WriteString(string(line) + "\n")
			continue
		}
		dues[tag] += axles * rate
		_ = writer.Write([]string{strings.TrimRight(gate, " "), strconv.Itoa(axles * rate)})
	}
	carried := 0
	for i, tag := range slices.Sorted(maps.Keys(dues)) {
		if fault != "drops-last-group" || i == 0 || i < len(dues)-1 {
			_, _ = db.Exec("REPLACE INTO bills VALUES (?, ?)", tag, dues[tag]+carried)
		}
		if fault == "carries-over" {
			carried += dues[tag]
		}
	}
	exit := min(refused.Len(), 1)
	if writer.Flush(); fault == "empty-rejects" {
		refused.Reset()
	}
	if os.WriteFile(output, written.Bytes(), 0o600) != nil || os.WriteFile(rejects, refused.Bytes(), 0o600) != nil {
		return 9
	}
	return exit
}

func tolls(t *testing.T, fault string) batch.Options {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	testenv.WriteFile(t, folder, "SPEC.md", fmt.Sprintf(tollSpec, fault, filepath.ToSlash(program)))
	testenv.WriteFile(t, folder, "schema.sql", tollSchema)
	return optionsFor(folder)
}

func TestLayoutsMasterDataTotalsAndRejects(t *testing.T) {
	t.Parallel()
	for fault, want := range map[string][]string{
		"none":              nil,
		"counts-characters": {"IF-001 file-refused"},
		"lorry-limit":       {"BR-002 invalid-accepted"},
		"drops-last-group":  {"BR-004 wrong-total"},
		"carries-over":      {"BR-004 wrong-total"},
		"empty-rejects":     {"JOB-REJECTS wrong-rejects"},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			report := run(t, tolls(t, fault))
			if got := causes(report); len(report.Problems) > 0 || !slices.Equal(got[:min(len(got), 1)], want) {
				t.Errorf("got %v and the problems %v, want %v first", got, report.Problems, want)
			}
			checkCoverage(t, report)
		})
	}
}

// checkCoverage holds each requirement's row to the cases that it lists.
func checkCoverage(t *testing.T, report *outcome.Report) {
	t.Helper()
	for _, row := range report.Requirements {
		var totals outcome.Totals
		for _, c := range report.Cases {
			if slices.Contains(row.Cases, c.ID) {
				totals.Count(c.Status)
			}
		}
		if totals.Passed != row.Totals.Passed || totals.Failed != row.Totals.Failed || row.Broken && totals.Failed == 0 {
			t.Errorf("%s says %+v and broken %v, but its cases %+v", row.ID, row.Totals, row.Broken, totals)
		}
	}
}

func TestARunKeepsOnlyTheMasterDataThatItRestsOn(t *testing.T) {
	t.Parallel()
	options := tolls(t, "none")
	options.Until = batch.Data
	options = resumed(options, run(t, options))
	if stored := readFile(t, options.Resume, "3_master.json"); !strings.Contains(stored, "lorry") || strings.Contains(stored, "Chiba") {
		t.Errorf("stored %s", stored)
	}
	testenv.WriteFile(t, options.Root, "schema.sql", strings.Replace(tollSchema, "420", "430", 1))
	if _, err := batch.Run(t.Context(), options); err == nil || !strings.Contains(err.Error(), "master data has changed") {
		t.Errorf("got %v", err)
	}
}
