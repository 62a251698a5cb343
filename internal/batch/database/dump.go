package database

import (
	"fmt"
	"regexp"
	"strings"
)

// forSQLite drops what `sqlite3 .schema` lists but only SQLite itself may create.
func forSQLite(schema string) string {
	return regexp.MustCompile(`(?im)^CREATE TABLE (?:IF NOT EXISTS )?["']?sqlite_\w+["']? ?\(.*\);`).ReplaceAllString(schema, "")
}

// dumpOnly matches the lines of pg_dump that are meant for psql, or for the roles, the database and
// the version of the server that it came from.
const dumpOnly = `(?m)^(?:\\(?:restrict|unrestrict|connect|encoding)\b.*|` +
	`(?:ALTER [A-Z].* OWNER TO |GRANT |REVOKE |ALTER DEFAULT PRIVILEGES |(?:CREATE|ALTER|DROP|COMMENT ON) DATABASE |COMMENT ON EXTENSION |` +
	`CREATE SCHEMA public\b|SET (?:SESSION AUTHORIZATION|transaction_timeout|default_tablespace|default_with_oids)\b)[^;\n]*;)[ \t\r]*$`

// forPostgres makes the output of pg_dump plain SQL for a scratch database.
func forPostgres(schema string) string {
	copied := regexp.MustCompile(`(?ms)^COPY ([^\n]*) FROM stdin;\r?\n(.*?)^\\\.\r?$`)
	var out strings.Builder
	clean, end := regexp.MustCompile(dumpOnly), 0
	for _, at := range copied.FindAllStringSubmatchIndex(schema, -1) {
		out.WriteString(clean.ReplaceAllString(schema[end:at[0]], ""))
		for line := range strings.Lines(schema[at[4]:at[5]]) {
			cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
			for i, cell := range cells {
				if cells[i] = "E'" + strings.ReplaceAll(cell, "'", "''") + "'"; cell == `\N` { // E'' has the escapes of COPY
					cells[i] = "NULL"
				}
			}
			fmt.Fprintf(&out, "INSERT INTO %s OVERRIDING SYSTEM VALUE VALUES (%s);\n", schema[at[2]:at[3]], strings.Join(cells, ", "))
		}
		end = at[1]
	}
	// A dump empties the search path, which triggers need when rows are stored for a case.
	return out.String() + clean.ReplaceAllString(schema[end:], "") + "\n;RESET ALL"
}
