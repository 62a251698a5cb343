package batch_test

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/csv"
	"fmt"
	"hash/crc32"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"github.com/testvet/testvet/internal/batch"
)

// stockSpec describes stockJob, which this test binary runs when STOCK_JOB is set.
const stockSpec = `# Stock count

## Job

| Setting | Value |
|---|---|
| Command | STOCK_JOB=%s '%s' {input} {output} {database} |
| Key | shelf |
| Database | SQLite, schema.sql |
| Output | CSV |
| Invalid record | left out, exit 1 |
| Malformed file | nothing stored, exit 2 |
| Rerun | idempotent |
| Volume | 300 |

## Input fields

| Field | Type | Required | Constraints |
|---|---|---|---|
| shelf | integer | yes | 1..9999 |
| unit | enum | yes | box, crate |

## Output fields

| Field | Type |
|---|---|
| shelf | integer |
| items | integer |

## Business rules

| ID | When | Then | Level |
|---|---|---|---|
| BR-001 | unit == "box" | items = 12 | |
| BR-002 | unit == "crate" | items = 144 | |

## Tables

| Table | Actions |
|---|---|
| stock | create |
`

const stockSchema = `CREATE TABLE stock (shelf INTEGER NOT NULL, items INTEGER NOT NULL, source TEXT NOT NULL);`

func TestMain(m *testing.M) {
	if fault := os.Getenv("STOCK_JOB"); fault != "" {
		os.Exit(stockJob(fault, os.Args[1], os.Args[2], os.Args[3]))
	}
	if fault := os.Getenv("TOLL_JOB"); fault != "" {
		os.Exit(tollJob(fault, os.Args[1], os.Args[2], os.Args[3], os.Args[4]))
	}
	if folder := os.Getenv("BATCH_IN"); folder != "" {
		os.Exit(batchProcess(folder))
	}
	os.Exit(m.Run())
}

// batchProcess stands for testvet in the tests that kill it or limit it.
func batchProcess(folder string) int {
	options := optionsFor(folder)
	options.Summaries = os.Stdout
	if _, err := batch.Run(context.Background(), options); err != nil {
		fmt.Println(err)
		return 2
	}
	return 0
}

func stockJob(fault, input, output, database string) int {
	text, _ := os.ReadFile(input)
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF")))).ReadAll()
	if err != nil || !utf8.Valid(text) || len(rows) == 0 || !slices.Equal(rows[0], []string{"shelf", "unit"}) {
		return 2
	}
	if fault == "hangs" {
		if lock := os.Getenv("JOB_LOCK"); lock != "" {
			held := flock.New(lock)
			defer held.Close()
			_ = held.Lock()
			_ = os.WriteFile(lock+".held", nil, 0o600)
		}
		reader, writer, _ := os.Pipe()
		defer writer.Close()
		_, _ = reader.Read(make([]byte, 1))
	}
	db, _ := sql.Open("sqlite", database+"?_pragma=synchronous(off)")
	transaction, _ := db.Begin()
	exit, number := 0, regexp.MustCompile(`^[1-9]\d{0,3}$`)
	var lines []string
	refused := map[string]bool{}
	for _, row := range rows[1:] {
		items := map[string]int{"box": 12, "crate": 144}[row[1]]
		wrongly := map[string]bool{
			"no-crates": items == 144, "holds-grudge": refused[row[0]], "picky": crc32.ChecksumIEEE([]byte(row[0]))%3 == 0,
		}[fault]
		if !number.MatchString(row[0]) || items == 0 || wrongly {
			refused[row[0]] = true
			fmt.Fprintf(os.Stderr, "\x1b[31mleft out: %s\n", row)
			if exit = 1; fault == "stops" {
				break
			}
			continue
		}
		if fault == "stray-crates" && crc32.ChecksumIEEE([]byte(row[0]))%3 == 0 {
			items = 144
		}
		stored := items
		if fault == "stores-wrong" {
			stored++
		}
		_, _ = transaction.Exec("INSERT INTO stock SELECT ?1, ?2, 'count' WHERE ?3 OR NOT EXISTS (SELECT 1 FROM stock WHERE shelf = ?1 OR ?4 AND shelf / 10 = ?1 + 0)",
			row[0], stored, fault == "repeats", fault == "prefix")
		lines = append(lines, row[0]+","+strconv.Itoa(items)+"\n")
	}
	if fault == "sorts" {
		slices.Sort(lines)
	}
	_ = os.WriteFile("scratch.txt", nil, 0o600)
	if transaction.Commit() != nil || os.WriteFile(output, []byte("shelf,items\n"+strings.Join(lines, "")), 0o600) != nil {
		return 9
	}
	return exit
}
