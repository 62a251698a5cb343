package runner

import (
	"bytes"
	"io"
	"os"
	"time"

	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Journal is a file to which a runner adds lines as tests end. It drives the progress line, and
// stands in for the report that most runners write only at the very end.
type Journal struct {
	File     string
	Tally    func(line []byte) (done, failed int)
	ToReport func(lines [][]byte) []byte // nil if the report survives an interruption
}

// Follow reports progress until the returned function is called.
func (j *Journal) Follow(progress func(done, failed int)) (stop func()) {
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
				moreDone, moreFailed := j.Tally(line)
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
func (j *Journal) linesFrom(offset int64) [][]byte {
	const limit = 256 << 20
	file, err := os.Open(j.File)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, offset, limit)) // what was read is still good
	lines := bytes.SplitAfter(data, []byte("\n"))
	return lines[:len(lines)-1]
}

// Salvage returns the tests that had finished.
func (j *Journal) Salvage(where results.Options) *results.Report {
	if j != nil && j.ToReport != nil {
		if report, err := results.Parse(j.ToReport(j.linesFrom(0)), where); err == nil {
			return report
		}
	}
	return &results.Report{}
}
