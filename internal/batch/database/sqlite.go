package database

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver
)

const describeSQLite = `
SELECT t.name, '"' || replace(t.name, '"', '""') || '"', c.name, lower(c.type), c."notnull" OR c.pk > 0,
       c.dflt_value IS NOT NULL OR (c.pk = 1 AND lower(c.type) = 'integer'), c.pk > 0, ''
FROM sqlite_schema t, pragma_table_info(t.name) c
WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite\_%' ESCAPE '\'
ORDER BY t.rowid, c.cid`

// sqliteServer copies one prepared file for each case.
type sqliteServer struct {
	template []byte
	initial  Snapshot
}

// OpenSQLite applies a schema once, in a temporary file.
func OpenSQLite(ctx context.Context, schema string) (Server, error) {
	scratch, err := os.MkdirTemp("", "testvet-schema-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "schema.sqlite")
	s := &sqliteServer{}
	if s.initial, err = applySQLite(ctx, schema, path); err != nil {
		return nil, err
	}
	if s.initial, err = s.at(path).Read(ctx); err != nil {
		return nil, err
	}
	s.template, err = os.ReadFile(path)
	return s, err
}

func applySQLite(ctx context.Context, schema, path string) (Snapshot, error) {
	db, release, err := connectSQLite(path, "rwc")
	if err != nil {
		return nil, err
	}
	defer release()
	if _, err := db.ExecContext(ctx, forSQLite(schema)); err != nil {
		return nil, SchemaError{err}
	}
	return describe(ctx, db, describeSQLite)
}

func connectSQLite(path, mode string) (*sql.DB, func(), error) {
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // a Windows drive
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: "mode=" + mode + "&_pragma=synchronous(off)"}
	db, err := sql.Open("sqlite", address.String())
	return db, func() { _ = db.Close() }, err
}

func (s *sqliteServer) Fresh(_ context.Context, path string) (*Database, error) {
	for _, suffix := range []string{"-journal", "-wal", "-shm"} {
		_ = os.Remove(path + suffix) // left only by an earlier attempt that was killed
	}
	return s.at(path), os.WriteFile(path, s.template, 0o666)
}

func (s *sqliteServer) at(path string) *Database {
	return &Database{
		Address: path, tables: s.initial,
		dialect: dialect{selectColumn: "+%s", parameter: "?"},
		connect: func() (*sql.DB, func(), error) { return connectSQLite(path, "rw") },
		written: func(context.Context) func() bool { return watchFile(path) },
	}
}

func watchFile(path string) func() bool {
	before, err := os.Stat(path)
	return func() bool {
		for _, suffix := range []string{"-journal", "-wal"} {
			if info, err := os.Stat(path + suffix); err == nil && info.Size() > 0 {
				return true
			}
		}
		now, nowErr := os.Stat(path)
		return err != nil || nowErr != nil || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())
	}
}

func (s *sqliteServer) Initial() Snapshot { return s.initial }
func (s *sqliteServer) Shared() bool      { return false }
func (s *sqliteServer) Close() error      { return nil }
