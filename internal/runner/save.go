package runner

import (
	"encoding/xml"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// save keeps the reports, without secrets, for a later merge with those of other shards.
func save(secrets *secret.Masker, prefix string, globs []string, stale map[string]time.Time) error {
	for _, glob := range globs {
		for _, file := range writtenSince(stale, glob) {
			data, err := os.ReadFile(file)
			if err == nil {
				err = atomicfile.Write(prefix+filepath.Base(file), []byte(secrets.MaskReport(string(data))))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// saveDoubts keeps what only the exit code or the console told, or the merged shards would pass.
func saveDoubts(prefix string, outcome *Outcome, doubts []results.Failure) error {
	var suite struct {
		XMLName xml.Name `xml:"testsuite"`
		Errors  []string `xml:"error"`
	}
	for _, doubt := range doubts {
		suite.Errors = append(suite.Errors, doubt.Message)
	}
	if outcome.Unreported && len(doubts) == 0 {
		suite.Errors = []string{"the runner wrote no report; see the log of its job"}
	}
	file := prefix + "runner.xml"
	if len(suite.Errors) == 0 || outcome.Empty { // another job's tests excuse an empty one
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, _ := xml.Marshal(suite) // strings always marshal
	return atomicfile.Write(file, data)
}
