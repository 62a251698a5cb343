package batch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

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
}

func relative(base, path string) string {
	if short, err := filepath.Rel(base, path); err == nil {
		path = short
	}
	return filepath.ToSlash(path)
}

func readSubject(options Options) (*subject, error) {
	s := &subject{shownPath: relative(options.WorkingDir, options.Spec), reportedPath: relative(options.Root, options.Spec)}
	file, err := source.Read(options.Spec, s.shownPath, spec.MaxSize)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s: there is no such file; check the path, or write a specification with `testvet batch init`", s.shownPath)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", s.shownPath, err)
	}
	if s.spec, err = spec.Parse(file); err != nil {
		return nil, err
	}
	s.digest = fmt.Sprintf("%x", sha256.Sum256([]byte(file.Text)))
	if database := s.spec.Job.Database; database.Engine != spec.NoDatabase {
		path := database.Schema
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(options.Spec), path)
		}
		schema, err := source.Read(path, database.Schema, maxSchemaSize)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: the schema %s: %w", s.shownPath, database.Line, database.Schema, err)
		}
		s.schema = schema.Text
	}
	return s, nil
}

// atLine names the specification in an error that starts with one of its lines.
func (s *subject) atLine(err error) error { return fmt.Errorf("%s:%w", s.shownPath, err) }

// checkURL refuses a missing or needless database URL before any work is done.
func (s *session) checkURL() error {
	setting := s.spec.Job.Database
	if setting.Engine != spec.PostgreSQL || s.Until < Execution || s.results != nil {
		return nil
	}
	if s.DatabaseURL == "" {
		return s.atLine(fmt.Errorf("%d: the job uses PostgreSQL; name a server with --database-url or TESTVET_DATABASE_URL, on which a scratch database will be created", setting.Line))
	}
	_, err := database.ParseURL(s.DatabaseURL)
	return err
}

// openDatabase applies the schema and ties the specification to it. The server is nil for a job without a database.
func (s *session) openDatabase(ctx context.Context) (database.Server, *compare.Comparer, error) {
	var server database.Server
	var tables database.Snapshot
	var err error
	switch setting := s.spec.Job.Database; setting.Engine {
	case spec.SQLite:
		server, err = database.OpenSQLite(ctx, s.schema)
	case spec.PostgreSQL:
		address, _ := database.ParseURL(s.DatabaseURL) // checkURL has passed it
		server, err = database.OpenPostgres(ctx, s.schema, address, "testvet_"+s.folder.ID)
	}
	if _, refused := errors.AsType[database.SchemaError](err); refused {
		setting := s.spec.Job.Database
		err = s.atLine(fmt.Errorf("%d: %s refuses the schema %s: %w; correct the schema", setting.Line, setting.Engine, setting.Schema, err))
	}
	if err != nil {
		return nil, nil, err
	}
	if server != nil {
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
