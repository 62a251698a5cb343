package batch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/execute"
	"github.com/testvet/testvet/internal/batch/wording"
)

// The files of a run's folder.
const (
	stateFile    = "run.json"
	analysisFile = "1_spec_analysis.md"
	casesFile    = "2_testcases.md"
	dataFile     = "3_testdata.json"
	masterFile   = "3_master.json"
	resultsFile  = "4_execution_results.json"
	logFile      = "4_execution_log.txt"
	finalFile    = "5_final_report.md"
	rawFile      = "5_report_raw.json"
	sarifFile    = "5_report.sarif"
	junitFile    = "5_report.junit.xml"
	casesFolder  = "cases"
)

const (
	stateVersion  = 1
	idLength      = 8
	maxStoredSize = 512 << 20
)

// state is what a later invocation needs to go on. A phase counts as done once it is recorded
// here, after its files, so a run that is killed repeats the phase it was in.
type state struct {
	Version  int              `json:"version"`
	ID       string           `json:"id"`
	Spec     string           `json:"spec"` // from the folder
	Digest   string           `json:"spec_sha256"`
	Seed     uint64           `json:"seed"`
	Language wording.Language `json:"language"`
	Phase    Phase            `json:"phase"`
}

type folder struct {
	state
	path string
	lock *flock.Flock
}

func createFolder(workingDir, id string) (*folder, error) {
	name := "run_" + time.Now().Format("20060102_150405") + "_" + id
	f := &folder{state: state{Version: stateVersion, ID: id}, path: filepath.Join(workingDir, execute.RunsFolder, name)}
	if err := cmp.Or(os.MkdirAll(f.path, 0o777), hideFromGit(filepath.Dir(f.path))); err != nil {
		return nil, fmt.Errorf("cannot create the run's folder: %w; run in a folder that you may write to", err)
	}
	return f, f.acquire()
}

// hideFromGit keeps the jobs' output and messages out of commits. A .gitignore of the user's stays.
func hideFromGit(runs string) error {
	path := filepath.Join(runs, ".gitignore")
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	return atomicfile.Write(path, []byte("*\n"))
}

func openFolder(path, shown string) (*folder, error) {
	f := &folder{path: path}
	if _, err := os.Stat(filepath.Join(path, stateFile)); err != nil {
		return nil, fmt.Errorf("%s is not the folder of a run, since it has no %s; name one under test_runs, or start anew", shown, stateFile)
	}
	if err := f.acquire(); err != nil {
		return nil, err
	}
	if err := f.readJSON(stateFile, &f.state); err != nil {
		return f, err
	}
	_, languageErr := wording.ParseLanguage(string(f.Language))
	isID := len(f.ID) == idLength && strings.Trim(f.ID, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
	if f.Version != stateVersion || !isID || languageErr != nil || f.Phase < 0 || f.Phase > Report {
		return f, fmt.Errorf("%s/%s is damaged or from a later release; upgrade testvet, or start anew", shown, stateFile)
	}
	return f, nil
}

func (f *folder) acquire() error {
	f.lock = flock.New(filepath.Join(f.path, ".lock"))
	// A file system without locks gives an error, which is no reason to refuse the run.
	if locked, err := f.lock.TryLock(); !locked && err == nil {
		return fmt.Errorf("another testvet is working in %s; wait until it has finished", f.path)
	}
	return nil
}

func (f *folder) close() { _ = f.lock.Close() } // the lock ends with the process anyway

func (f *folder) finish(phase Phase) error {
	f.Phase = phase
	return f.writeJSON(stateFile, f.state)
}

func (f *folder) write(name string, produce func(io.Writer) error) error {
	return atomicfile.Stream(filepath.Join(f.path, name), produce)
}

func (f *folder) writeJSON(name string, value any) error {
	return f.write(name, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

func (f *folder) read(name string) (string, error) {
	file, err := source.Read(filepath.Join(f.path, name), name, maxStoredSize)
	if err != nil {
		return "", fmt.Errorf("%s: %w", filepath.Join(f.path, name), err)
	}
	return file.Text, nil
}

func (f *folder) readJSON(name string, value any) error {
	text, err := f.read(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(text), value); err != nil {
		return fmt.Errorf("%s is damaged (%w); start a new run", filepath.Join(f.path, name), err)
	}
	return nil
}

func (f *folder) has(name string) bool {
	_, err := os.Stat(filepath.Join(f.path, name))
	return err == nil
}
