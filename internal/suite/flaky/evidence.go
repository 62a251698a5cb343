package flaky

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/sourcegraph/conc/stream"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/history"
)

// qaFolder is where some teams keep their test records, relative to the project root.
const qaFolder = "production/qa"

// maxReaders bounds how many runs are in memory at once.
const maxReaders = 4

// inOrder reads files in parallel, and takes them one by one in the order given.
func inOrder[T any](ctx context.Context, names []string, read func(string) (T, error), take func(string, T, error)) error {
	readers := stream.New().WithMaxGoroutines(min(runtime.GOMAXPROCS(0), maxReaders))
	for _, name := range names {
		if ctx.Err() != nil {
			break
		}
		readers.Go(func() stream.Callback {
			value, err := read(name)
			return func() { take(name, value, err) }
		})
	}
	readers.Wait()
	return ctx.Err()
}

// addRecorded adds the last runs that `run` and hunts recorded in the project at root.
func (t *tally) addRecorded(ctx context.Context, root string, last int) error {
	store, before := history.Open(root), len(t.runs)
	ids, err := store.IDs()
	if err != nil || len(ids) == 0 {
		return err
	}
	err = inOrder(ctx, ids[max(0, len(ids)-last):], store.Load, func(id string, run *history.Run, err error) {
		if err == nil {
			t.startRun(*run)
			t.addTests(run.Tests)
		} else if !errors.Is(err, fs.ErrNotExist) {
			t.lose(root, store.Path(id), err)
		}
	})
	t.evidence = append(t.evidence, Evidence{Recorded, history.Folder + "/history", len(t.runs) - before})
	return err
}

// importer reads folders of other tools' reports.
type importer struct {
	root    string
	secrets *secret.Masker
	reader  *results.Reader
	seen    map[string]bool
}

func newImporter(root string, secrets *secret.Masker) *importer {
	return &importer{root, secrets, results.NewReader(results.Options{Root: root}), map[string]bool{}}
}

// addReports adds a folder of reports, or one report. Each file is a run, except that the files of a
// subfolder are one run as long as they hold different tests, as the shards of a build do.
func (t *tally) addReports(ctx context.Context, reports *importer, folder string) error {
	files, err := reports.list(t, folder)
	if err != nil || files == nil {
		return err
	}
	before, last := len(t.runs), ""
	series := map[string]bool{}
	var foreign []finding.Notice
	err = inOrder(ctx, files, reports.read, func(file string, report imported, err error) {
		for _, warning := range report.warnings {
			t.notice(reports.root, file, warning)
		}
		switch {
		case err == nil:
		case errors.Is(err, results.ErrDamaged):
			t.lose(reports.root, file, err)
			return
		case !reportfile.HasReportName(file) && !isLog(file) && file != folder:
			return // a screenshot, a trace
		case errors.Is(err, results.ErrUnknownFormat) || errors.Is(err, errNoTests):
			t.notice(reports.root, file, leftOut+err.Error())
			foreign = append(foreign, t.notices[len(t.notices)-1])
			return
		default:
			t.lose(reports.root, file, err)
			return
		}
		series[seriesOf(shown(reports.root, file))] = true
		switch sameFolder := last != "" && filepath.Dir(file) == filepath.Dir(last); {
		case sameFolder && stem(file) == stem(last) && !slices.ContainsFunc(report.Tests, t.contradictsLastRun): // one run in two formats
			report.Tests = slices.DeleteFunc(report.Tests, t.inLastRun)
		case sameFolder && filepath.Dir(file) != folder && strings.EqualFold(report.Commit, t.runs[len(t.runs)-1].Commit) &&
			!slices.ContainsFunc(report.Tests, t.inLastRun):
			t.runs[len(t.runs)-1].ID = shown(reports.root, filepath.Dir(file))
		default:
			t.startRun(report.Run)
		}
		t.addTests(report.Tests)
		last = file
	})
	for _, notice := range foreign {
		if len(series) == 0 || series[seriesOf(notice.File)] {
			t.unread = append(t.unread, notice)
		}
	}
	if len(series)+len(t.unread) == 0 {
		t.lose(reports.root, folder, errNoReports)
	}
	t.evidence = append(t.evidence, Evidence{Imported, shown(reports.root, folder), len(t.runs) - before})
	return err
}

func (t *tally) inLastRun(result history.Test) bool {
	test := t.byKey[result.ID.Key()]
	return test != nil && test.cells[len(test.cells)-1].run() == len(t.runs)-1
}

// contradictsLastRun reports whether a test failed that passed in the last run.
func (t *tally) contradictsLastRun(result history.Test) bool {
	if result.Status != results.Failed || !t.inLastRun(result) {
		return false
	}
	cells := t.byKey[result.ID.Key()].cells
	return cells[len(cells)-1].outcome() == passed
}

func stem(file string) string {
	if extension := filepath.Ext(file); strings.Trim(extension, ".0123456789") != "" { // report.xml.1 and report.xml.2 are two runs
		file = strings.TrimSuffix(file, extension)
	}
	return strings.TrimSuffix(file, ".junit")
}

// seriesOf is equal for run-1.xml and run-2.xml: if one is a report, the other was meant to be.
func seriesOf(file string) string {
	return strings.Join(strings.FieldsFunc(file, unicode.IsDigit), "")
}

func isLog(file string) bool {
	return slices.Contains([]string{".log", ".txt"}, strings.ToLower(filepath.Ext(file)))
}

var (
	errNoTests   = errors.New("it lists no test; check that the runner's filter matched")
	errNoReports = errors.New("it holds no report; unpack archives first")
)

// list returns the files that no earlier folder had.
func (i *importer) list(t *tally, folder string) ([]string, error) {
	if _, err := os.Stat(folder); err != nil {
		return nil, fmt.Errorf("cannot read the history in %s: %w; name a folder of JUnit or runner JSON reports", shown(i.root, folder), errors.Unwrap(err))
	}
	before := len(i.seen)
	files := reportfile.List(folder, i.seen, func(file string, err error) { t.lose(i.root, file, err) })
	if files == nil && len(i.seen) > before {
		t.lose(i.root, folder, errNoReports)
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(naturalOrder(a, b), strings.Compare(a, b)) })
	return files, nil
}

type imported struct {
	history.Run
	warnings []string
}

func (i *importer) read(file string) (imported, error) {
	report, err := i.reader.Read(file)
	if err != nil {
		return imported{}, err
	}
	if len(report.Attempts)+len(report.Errors) == 0 {
		return imported{}, errNoTests
	}
	report.Mask(i.secrets)
	return imported{warnings: report.Warnings, Run: history.Run{
		ID: shown(i.root, file), Started: report.Started, Code: history.Code{Commit: report.Commit, Dirty: report.Dirty},
		Tests: append(history.Tests(report, IsEnvironment), history.Errors(report.Errors)...),
	}}, nil
}

const leftOut = "left out: "

// lose notes history that is there and cannot be read.
func (t *tally) lose(root, file string, cause error) {
	t.notice(root, file, leftOut+cause.Error())
	t.unread = append(t.unread, t.notices[len(t.notices)-1])
}

func (t *tally) notice(root, file, message string) {
	t.notices = append(t.notices, finding.Notice{File: shown(root, file), Message: strings.Clone(message)})
}

// shown spells a path relative to the root if it lies there.
func shown(root, file string) string {
	if inside, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(inside) {
		file = inside
	}
	return filepath.ToSlash(file)
}

// naturalOrder puts run-2 before run-10.
func naturalOrder(a, b string) int {
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, "0123456789"), strings.TrimLeft(b, "0123456789")
		x, y := strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
		if restA == a || restB == b {
			x, y, restA, restB = a[:1], b[:1], a[1:], b[1:]
		}
		if order := cmp.Or(len(x)-len(y), strings.Compare(x, y)); order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return len(a) - len(b)
}
