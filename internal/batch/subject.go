package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/compare"
	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/spec"
)

const maxSchemaSize = 16 << 20

// subject is the specification under test, with its schema.
type subject struct {
	spec                    *spec.Spec
	shownPath, reportedPath string
	digest                  string
	schema                  string
	master                  database.Snapshot // nil unless a rule names a table
}

func relative(base, path string) string {
	if short, err := filepath.Rel(base, path); err == nil {
		path = short
	}
	return filepath.ToSlash(path)
}

func (s *session) readSubject(ctx context.Context) error {
	s.subject = &subject{shownPath: relative(s.WorkingDir, s.Spec), reportedPath: relative(s.Root, s.Spec)}
	file, err := source.Read(s.Spec, s.shownPath, spec.MaxSize)
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s: there is no such file; check the path, or write a specification with `testvet batch init`", s.shownPath)
	} else if err != nil {
		return fmt.Errorf("%s: %w", s.shownPath, err)
	}
	s.spec, err = spec.Parse(file, func(setting spec.Database) (tables database.Snapshot, err error) {
		s.master, err = s.readMaster(ctx, setting)
		return s.master, err
	})
	if err != nil {
		return err
	}
	for _, command := range s.spec.Commands() {
		s.secrets = s.secrets.With(slices.Concat(command.Env, command.Args)...)
	}
	s.spec.Mask(s.secrets.Mask)
	if s.schema, err = s.readSchema(s.spec.Job.Database); s.master != nil {
		file.Text += s.schema // the cases rest on its rows
	}
	s.digest = fmt.Sprintf("%x", sha256.Sum256([]byte(file.Text)))
	return err
}

func (s *session) readSchema(setting spec.Database) (string, error) {
	if setting.Engine == spec.NoDatabase {
		return "", nil
	}
	path := setting.Schema
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(s.Spec), path)
	}
	schema, err := source.Read(path, setting.Schema, maxSchemaSize)
	if err != nil {
		return "", s.atLine(fmt.Errorf("%d: the schema %s: %w", setting.Line, setting.Schema, err))
	}
	return schema.Text, nil
}

// readMaster returns the schema's tables. A run whose data is stored keeps those that the data was
// generated from, and so needs no server until it runs the cases.
func (s *session) readMaster(ctx context.Context, setting spec.Database) (database.Snapshot, error) {
	if f := s.folder; f != nil && f.Phase >= Data && f.has(dataFile) {
		var stored storedMaster
		if !f.has(masterFile) {
			return nil, nil
		}
		err := f.readJSON(masterFile, &stored)
		if err == nil && (stored.Version != stateVersion || !stored.Tables.WellFormed()) {
			err = fmt.Errorf("%s is damaged or from a later release; upgrade testvet, or start a new run", masterFile)
		}
		return stored.Tables, err
	}
	schema, err := s.readSchema(setting)
	if err = cmp.Or(err, spec.CheckEncoding(&source.File{Path: setting.Schema, Text: schema})); err != nil {
		return nil, err
	}
	server, err := s.openServer(ctx, setting, schema)
	if err != nil {
		return nil, err
	}
	return server.Initial(), server.Close()
}

type storedMaster struct {
	Version int               `json:"version"`
	Tables  database.Snapshot `json:"tables"`
}

// atLine names the specification in an error that starts with one of its lines.
func (s *subject) atLine(err error) error { return fmt.Errorf("%s:%w", s.shownPath, err) }

// serverURL is that of the PostgreSQL server.
func (s *session) serverURL(setting spec.Database) (*url.URL, error) {
	if s.DatabaseURL == "" {
		return nil, s.atLine(fmt.Errorf("%d: the job uses PostgreSQL; name a server with --database-url or TESTVET_DATABASE_URL, on which a scratch database will be created", setting.Line))
	}
	return database.ParseURL(s.DatabaseURL)
}

func (s *session) openServer(ctx context.Context, setting spec.Database, schema string) (server database.Server, err error) {
	if setting.Engine == spec.SQLite {
		server, err = database.OpenSQLite(ctx, schema)
	} else if address, urlErr := s.serverURL(setting); urlErr != nil {
		return nil, urlErr
	} else {
		server, err = database.OpenPostgres(ctx, schema, address, "testvet_"+s.id)
	}
	if _, refused := errors.AsType[database.SchemaError](err); refused {
		err = s.atLine(fmt.Errorf("%d: %s refuses the schema %s: %w; correct the schema", setting.Line, setting.Engine, setting.Schema, err))
	}
	return server, err
}

// openDatabase applies the schema and ties the specification to it. The server is nil for a job without a database.
func (s *session) openDatabase(ctx context.Context) (server database.Server, _ *compare.Comparer, err error) {
	var tables database.Snapshot
	if setting := s.spec.Job.Database; setting.Engine != spec.NoDatabase {
		if server, err = s.openServer(ctx, setting, s.schema); err != nil {
			return nil, nil, err
		}
		tables = server.Initial()
	}
	comparer, err := compare.New(s.spec, s.plan.Language, tables)
	if err != nil {
		return nil, nil, errors.Join(s.atLine(err), closeServer(server))
	}
	return server, comparer, nil
}

func closeServer(server database.Server) error {
	if server == nil {
		return nil
	}
	return server.Close()
}
