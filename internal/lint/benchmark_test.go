//go:build unix

package lint

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/source"
	"github.com/testvet/testvet/treesitter"
)

// projects returns the folders in $TESTVET_BENCH, which is a list like $PATH.
func projects(b *testing.B) (roots []string) {
	for _, folder := range filepath.SplitList(os.Getenv("TESTVET_BENCH")) {
		root, err := filepath.EvalSymlinks(folder)
		if err != nil {
			b.Fatal(err)
		}
		roots = append(roots, root)
	}
	if len(roots) == 0 {
		b.Skip("needs projects to lint; name their absolute paths in TESTVET_BENCH")
	}
	return roots
}

func lintAll(b *testing.B, roots []string, options Options) (testFiles []string) {
	for _, options.Root = range roots {
		result := run(b, options)
		if err := report.JSON(io.Discard, result.Report, report.Outcome{}); err != nil {
			b.Fatal(err)
		}
		for _, file := range result.Files {
			if file.IsTest && !strings.HasSuffix(file.Path, ".go") {
				testFiles = append(testFiles, filepath.Join(options.Root, file.Path))
			}
		}
	}
	return testFiles
}

func cpuTime(work func()) time.Duration {
	var before, after syscall.Rusage
	runtime.GC()
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &before)
	work()
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &after)
	return time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano())
}

// BenchmarkColdAgainstParsing reports a cold run's CPU time as a multiple of that of reading and
// parsing the test files alone.
func BenchmarkColdAgainstParsing(b *testing.B) {
	roots := projects(b)
	testFiles := lintAll(b, roots, Options{})
	var linting, parsing time.Duration
	for b.Loop() {
		linting += cpuTime(func() { lintAll(b, roots, Options{}) })
		parsing += cpuTime(func() {
			iter.ForEach(testFiles, func(path *string) {
				if file, err := source.Read(*path, *path, source.MaxCodeSize); err == nil {
					_, _ = treesitter.Parse(file.Path, file.Text)
				}
			})
		})
	}
	b.ReportMetric(linting.Seconds()/float64(b.N), "lint-cpu-s")
	b.ReportMetric(parsing.Seconds()/float64(b.N), "parse-cpu-s")
	b.ReportMetric(float64(linting)/float64(parsing), "x-parsing")
}

// BenchmarkCold and BenchmarkWarm are for -cpuprofile, and for -cpu 1,2.
func BenchmarkCold(b *testing.B) {
	roots := projects(b)
	for b.Loop() {
		lintAll(b, roots, Options{Preset: os.Getenv("TESTVET_BENCH_PRESET"), Cache: b.TempDir()})
	}
}

func BenchmarkWarm(b *testing.B) {
	roots, options := projects(b), Options{Preset: os.Getenv("TESTVET_BENCH_PRESET"), Cache: b.TempDir()}
	lintAll(b, roots, options)
	for b.Loop() {
		lintAll(b, roots, options)
	}
}
