package history

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// A run is stored as compressed JSON lines: a header, then one line for each test file.
// Version 2 only adds fields, so one reader serves both.
const version = 2

// maxDecodedSize is room for a million tests.
const maxDecodedSize = 128 << 20

type header struct {
	Version int `json:"version"`
	*Run
}

type storedFile struct {
	File    string       `json:"file"`
	Variant string       `json:"variant,omitempty"`
	Passed  []string     `json:"passed,omitempty"`       // at the first try, as nearly all do
	Micros  []int64      `json:"microseconds,omitempty"` // of each in Passed
	Others  []storedTest `json:"others,omitempty"`
}

type storedTest struct {
	Name        string         `json:"name"`
	Status      results.Status `json:"status"`
	Retries     int            `json:"retries,omitempty"`
	Environment bool           `json:"environment,omitempty"`
	Message     string         `json:"message,omitempty"`
	Micros      int64          `json:"microseconds,omitempty"`
	Trigger     []Condition    `json:"trigger,omitempty"`
}

func encode(w io.Writer, run *Run) error {
	lines := []any{header{version, run}}
	files := map[testid.ID]*storedFile{}
	for _, test := range run.Tests {
		key := testid.ID{File: test.ID.File, Variant: test.ID.Variant}
		file := files[key]
		if file == nil {
			file = &storedFile{File: key.File, Variant: key.Variant}
			files[key], lines = file, append(lines, file)
		}
		if test.Status == results.Passed && test.Retries == 0 && test.Trigger == nil {
			file.Passed, file.Micros = append(file.Passed, test.ID.Name), append(file.Micros, test.Duration.Microseconds())
		} else {
			file.Others = append(file.Others, storedTest{test.ID.Name, test.Status, test.Retries, test.Environment, test.Message, test.Duration.Microseconds(), test.Trigger})
		}
	}
	compressed := gzip.NewWriter(w)
	encoder := json.NewEncoder(compressed)
	encoder.SetEscapeHTML(false)
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return compressed.Close()
}

func decode(r io.Reader, withTests bool) (*Run, error) {
	plain, err := gzip.NewReader(r)
	if err != nil {
		return nil, damaged(err)
	}
	limited := &io.LimitedReader{R: plain, N: maxDecodedSize + 1}
	run, err := decodeLines(json.NewDecoder(limited), withTests)
	if limited.N == 0 {
		return nil, fmt.Errorf("it unpacks to more than %d MB; delete it, and run so large a suite in shards", maxDecodedSize>>20)
	}
	return run, err
}

func decodeLines(decoder *json.Decoder, withTests bool) (*Run, error) {
	head := header{Run: &Run{}}
	err := decoder.Decode(&head)
	switch {
	case head.Version > version:
		return nil, fmt.Errorf("it has format version %d, and this testvet reads up to %d; upgrade testvet", head.Version, version)
	case err != nil:
		return nil, damaged(err)
	case head.Version < 1:
		return nil, damaged(errors.New("no version"))
	}
	for withTests {
		var file storedFile
		if err := decoder.Decode(&file); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, damaged(err)
		}
		head.Tests = file.appendTo(head.Tests)
	}
	return head.Run, nil
}

func (f *storedFile) appendTo(tests []Test) []Test {
	if needed := len(f.Passed) + len(f.Others); cap(tests)-len(tests) < needed {
		tests = slices.Grow(tests, max(needed, len(tests))) // append would grow a long slice by only a quarter
	}
	for i, name := range f.Passed {
		tests = append(tests, Test{ID: testid.ID{File: f.File, Name: name, Variant: f.Variant}, Status: results.Passed})
		if i < len(f.Micros) {
			tests[len(tests)-1].Duration = time.Duration(f.Micros[i]) * time.Microsecond
		}
	}
	for _, t := range f.Others {
		tests = append(tests, Test{
			testid.ID{File: f.File, Name: t.Name, Variant: f.Variant}, t.Status, t.Retries, t.Environment, t.Message,
			time.Duration(t.Micros) * time.Microsecond, t.Trigger,
		})
	}
	return tests
}

func damaged(cause error) error { return fmt.Errorf("it is damaged (%w); delete it", cause) }
