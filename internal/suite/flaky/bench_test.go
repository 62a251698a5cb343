package flaky

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/history"
)

const benchTests = 10_000

// benchRun has 100 flaky tests, each of which fails one run in ten.
func benchRun(number int) *history.Run {
	run := &history.Run{Started: time.Unix(int64(1e9+number), 0), Code: history.Code{Commit: fmt.Sprint(number / 5)}}
	for i := range benchTests {
		id := testid.ID{File: fmt.Sprintf("src/part%d/widget.test.ts", i/20), Name: fmt.Sprintf("widget > handles case %d of the usual kind", i)}
		test := history.Test{ID: id, Status: results.Passed}
		if i%100 == 0 && (i/100+number)%10 == 0 {
			test.Status, test.Message = results.Failed, fmt.Sprintf("expected an answer within %d ms", number)
		}
		run.Tests = append(run.Tests, test)
	}
	return run
}

func benchJUnit(run *history.Run) []byte {
	xml := bytes.NewBufferString(`<testsuites name="vitest tests"><testsuite>`)
	for _, test := range run.Tests {
		fmt.Fprintf(xml, "<testcase classname=%q name=%q time=\"0.01\">", test.ID.File, test.ID.Name)
		if test.Status == results.Failed {
			fmt.Fprintf(xml, "<failure message=%q/>", test.Message)
		}
		xml.WriteString("</testcase>\n")
	}
	return append(xml.Bytes(), "</testsuite></testsuites>"...)
}

// benchProject links ten different runs many times, to spare a gigabyte of disk.
func benchProject(b *testing.B, kind string, runs int) Request {
	request := Request{Root: b.TempDir(), Threshold: DefaultThreshold}
	store, files := history.Open(request.Root), make([]string, runs)
	for number := range runs {
		files[number] = store.Path(fmt.Sprint(number))
		if kind == "junit" {
			request.Folders, files[number] = []string{request.Root}, filepath.Join(request.Root, fmt.Sprintf("run-%d.xml", number))
		}
		var err error
		switch {
		case number >= 10:
			err = os.Link(files[number%10], files[number])
		case kind == "junit":
			err = os.WriteFile(files[number], benchJUnit(benchRun(number)), 0o666)
		default:
			run := benchRun(number)
			err = store.Record(run)
			files[number] = store.Path(run.ID)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	return request
}

// BenchmarkHistory reports the time for each result, which is constant if reading is linear, and
// the most memory that the process has held so far.
func BenchmarkHistory(b *testing.B) {
	for _, runs := range []int{100, 1000} {
		for _, kind := range []string{"recorded", "junit"} {
			b.Run(fmt.Sprintf("%s/%d", kind, runs), func(b *testing.B) {
				request := benchProject(b, kind, runs)
				for b.Loop() {
					analysis, err := Examine(b.Context(), request)
					if err != nil || len(analysis.With(Flaky, Suspect)) != 100 {
						b.Fatalf("the flaky tests were not found: %v", err)
					}
				}
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*runs*benchTests), "ns/result")
				b.ReportMetric(float64(memory.Sys>>20), "peak-MB")
				if memory.Sys > 1<<30 {
					b.Errorf("it took %d MB, and must stay under 1 GB", memory.Sys>>20)
				}
			})
		}
	}
}
