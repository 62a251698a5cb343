package runner

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"time"

	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// journal is a file to which a runner adds lines as tests end. It drives the progress line, and
// stands in for the report that most runners write only at the very end.
type journal struct {
	file     string
	tally    func(line []byte) (done, failed int)
	toReport func(lines [][]byte) []byte // nil if the report survives an interruption
}

// follow reports progress until the returned function is called.
func (j *journal) follow(progress func(done, failed int)) (stop func()) {
	if j == nil || progress == nil {
		return func() {}
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var offset int64
		var done, failed int
		for ticks := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-stopping:
				return
			case <-ticks:
			}
			for _, line := range j.linesFrom(offset) {
				moreDone, moreFailed := j.tally(line)
				offset, done, failed = offset+int64(len(line)), done+moreDone, failed+moreFailed
			}
			progress(done, failed)
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// linesFrom returns the complete lines, with their line breaks.
func (j *journal) linesFrom(offset int64) [][]byte {
	const limit = 256 << 20
	file, err := os.Open(j.file)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, offset, limit)) // what was read is still good
	lines := bytes.SplitAfter(data, []byte("\n"))
	return lines[:len(lines)-1]
}

// salvage returns the tests that had finished.
func (j *journal) salvage(where results.Options) *results.Report {
	if j != nil && j.toReport != nil {
		if report, err := results.Parse(j.toReport(j.linesFrom(0)), where); err == nil {
			return report
		}
	}
	return &results.Report{}
}

// fileJournal reads what journal.cjs writes: for each test file, its entry of a Jest report.
func fileJournal(file string) *journal {
	return &journal{
		file: file,
		tally: func(line []byte) (done, failed int) {
			var entry struct{ AssertionResults []struct{ Status string } }
			_ = json.Unmarshal(line, &entry) // a damaged line counts nothing
			for _, test := range entry.AssertionResults {
				if test.Status == "failed" {
					failed++
				}
			}
			return len(entry.AssertionResults), failed
		},
		toReport: func(lines [][]byte) []byte {
			return []byte(`{"numTotalTests":0,"testResults":[` + string(bytes.Join(lines, []byte(","))) + "]}")
		},
	}
}
