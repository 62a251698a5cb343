package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/lib/pq"
)

const (
	userSchemas = `nspname NOT LIKE 'pg\_%' AND nspname <> 'information_schema'`

	describePostgres = `
SELECT t.relname, format('%I.%I', nspname, t.relname), c.attname, format_type(coalesce(nullif(y.typbasetype, 0), y.oid), NULL), c.attnotnull,
       c.atthasdef OR c.attidentity <> '',
       EXISTS (SELECT FROM pg_index WHERE indrelid = t.oid AND indisprimary AND c.attnum = ANY (indkey)),
       coalesce((SELECT enumlabel::text FROM pg_enum WHERE enumtypid = y.oid ORDER BY enumsortorder LIMIT 1), '')
FROM pg_class t JOIN pg_namespace n ON n.oid = t.relnamespace JOIN pg_attribute c ON c.attrelid = t.oid
     JOIN pg_type y ON y.oid = c.atttypid
WHERE t.relkind IN ('r', 'p') AND NOT t.relispartition AND c.attnum > 0 AND NOT c.attisdropped AND ` + userSchemas + `
ORDER BY t.oid, c.attnum`

	dropEverything = `
DO $$ DECLARE name text; BEGIN
  FOR name IN SELECT nspname FROM pg_namespace WHERE ` + userSchemas + ` LOOP
    EXECUTE format('DROP SCHEMA %I CASCADE', name);
  END LOOP;
END $$;
CREATE SCHEMA public;`

	countRelations = `SELECT count(*) FROM pg_class t JOIN pg_namespace n ON n.oid = t.relnamespace WHERE ` + userSchemas

	anyoneWrites = `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND backend_xid IS NOT NULL)`

	patience = 30 * time.Second
)

// postgresServer owns one scratch database. The connection to the user's own database serves only
// to create and drop it.
type postgresServer struct {
	admin, scratch    *sql.DB
	name              string
	address, redacted string
	schema            string
	initial           Snapshot
	relations         int
}

// ParseURL accepts a postgres:// URL. Its error never repeats the URL, which may hold a password.
func ParseURL(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Scheme != "postgres" && address.Scheme != "postgresql" || address.Opaque != "" {
		return nil, errors.New("the database URL cannot be read; write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded")
	}
	return address, nil
}

// OpenPostgres creates the scratch database of this name on a server and applies a schema to it.
// One that a killed run has left under the name is replaced.
func OpenPostgres(ctx context.Context, schema string, server *url.URL, name string) (Server, error) {
	scratch, query := *server, server.Query()
	query.Del("dbname")
	query.Del("database")
	scratch.Path, scratch.RawPath, scratch.RawQuery = "/"+name, "", encodeQuery(query)
	s := &postgresServer{name: name, address: scratch.String(), schema: forPostgres(schema)}
	query.Del("password")
	s.redacted = (&url.URL{Scheme: scratch.Scheme, User: scratch.User, Host: scratch.Host, Path: scratch.Path, RawQuery: encodeQuery(query)}).Redacted()
	var err error
	if s.admin, err = connectPostgres(*server); err == nil {
		err = s.drop(ctx)
	}
	if err == nil {
		_, err = s.admin.ExecContext(ctx, "CREATE DATABASE "+quote(name)+" TEMPLATE template0 ENCODING 'UTF8'")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot create the scratch database %s: %w; check that the server runs and that the URL's user may create databases", name, err)
	}
	if s.scratch, err = connectPostgres(scratch); err == nil {
		err = s.prepare(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// encodeQuery writes a space as %20, since libpq takes a plus for itself.
func encodeQuery(query url.Values) string { return strings.ReplaceAll(query.Encode(), "+", "%20") }

func connectPostgres(address url.URL) (*sql.DB, error) {
	query := address.Query()
	if !query.Has("sslmode") && os.Getenv("PGSSLMODE") == "" {
		query.Set("sslmode", "prefer") // as psql does
	}
	if !query.Has("connect_timeout") {
		query.Set("connect_timeout", "10")
	}
	address.RawQuery = encodeQuery(query)
	connector, err := pq.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(1)
	return db, nil
}

func (s *postgresServer) prepare(ctx context.Context) (err error) {
	if _, err = s.scratch.ExecContext(ctx, s.schema); err != nil {
		return SchemaError{err}
	}
	if s.initial, err = describe(ctx, s.scratch, describePostgres); err != nil {
		return err
	}
	if s.initial, err = s.database().Read(ctx); err != nil {
		return err
	}
	return s.scratch.QueryRowContext(ctx, countRelations).Scan(&s.relations)
}

func (s *postgresServer) Fresh(ctx context.Context, _ string) (*Database, error) {
	if s.empty(ctx) {
		return s.database(), nil
	}
	_, err := s.scratch.ExecContext(ctx, "RESET ALL; SET lock_timeout = '30s';"+dropEverything+s.schema)
	if err == nil {
		s.initial, err = s.database().Read(ctx) // a default such as now() gives other values each time
	}
	return s.database(), err
}

// empty deletes the rows of the tables that start without any, which is ten times as fast as making
// the tables again, and reports whether that has left the database as the schema makes it. Sequences run on.
func (s *postgresServer) empty(ctx context.Context) bool {
	deletions := []string{"start AS (SELECT)"}
	for i, table := range s.initial {
		if len(table.Rows) == 0 {
			deletions = append(deletions, fmt.Sprintf("t%d AS (DELETE FROM %s)", i, table.from))
		}
	}
	// One statement, so that foreign keys are checked when all are gone.
	_, err := s.scratch.ExecContext(ctx, "SET synchronous_commit = off; SET lock_timeout = '30s'; WITH "+strings.Join(deletions, ", ")+" SELECT 1")
	var relations int
	if err != nil || s.scratch.QueryRowContext(ctx, countRelations).Scan(&relations) != nil || relations != s.relations {
		return false
	}
	left, err := s.database().Read(ctx) // a trigger may add rows, and the job may have changed the schema's own
	return err == nil && reflect.DeepEqual(left, s.initial)
}

func (s *postgresServer) database() *Database {
	return &Database{
		Address: s.address, Redacted: s.redacted, tables: s.initial,
		dialect: dialect{selectColumn: "%s::text", parameter: "$"},
		connect: func() (*sql.DB, func(), error) {
			_ = s.scratch.Ping() // drops a connection that an interruption has cut, so that the next use opens another
			return s.scratch, func() {}, nil
		},
		written: func(ctx context.Context) func() bool {
			return func() (writing bool) {
				return s.scratch.QueryRowContext(context.WithoutCancel(ctx), anyoneWrites).Scan(&writing) == nil && writing
			}
		},
	}
}

func (s *postgresServer) drop(ctx context.Context) error {
	_, err := s.admin.ExecContext(ctx, "DROP DATABASE IF EXISTS "+quote(s.name)+" WITH (FORCE)")
	return err
}

func (s *postgresServer) Initial() Snapshot { return s.initial }
func (s *postgresServer) Shared() bool      { return true }

// Close drops the scratch database, also after Ctrl-C.
func (s *postgresServer) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	defer s.admin.Close()
	if s.scratch != nil {
		_ = s.scratch.Close() // the drop ends its connections anyway
	}
	_ = s.admin.PingContext(ctx) // as in database
	if err := s.drop(ctx); err != nil {
		return fmt.Errorf("cannot drop the scratch database %s: %w; drop it by hand", s.name, err)
	}
	return nil
}
