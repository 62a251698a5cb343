//go:build unix

package lint

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
	"github.com/sourcegraph/conc/iter"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/workspace"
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
	b.Cleanup(CollectLessOften())
	return roots
}

func lintAll(b *testing.B, roots []string, options Options) (testFiles []string) {
	var restore func()
	options.Workers, restore = SpareProcessor()
	defer restore()
	for _, options.Root = range roots {
		result := run(b, options)
		if err := report.JSON(io.Discard, result.Report, report.Outcome{}); err != nil {
			b.Fatal(err)
		}
		for _, file := range result.Files {
			if file.IsTest && slices.Contains(workspace.ScriptExtensions, filepath.Ext(file.Path)) {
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

// BenchmarkColdAgainstParsing reports a cold run's CPU time as a multiple of that of reading and parsing
// its JavaScript and TypeScript test files alone: with tree-sitter as it comes, and with our faster path.
func BenchmarkColdAgainstParsing(b *testing.B) {
	roots := projects(b)
	testFiles := lintAll(b, roots, Options{})
	parseAll := func(parse func(*source.File)) time.Duration {
		return cpuTime(func() {
			iter.ForEach(testFiles, func(path *string) {
				if file, err := source.Read(*path, *path, source.MaxCodeSize); err == nil {
					parse(file)
				}
			})
		})
	}
	var linting, stock, own time.Duration
	for b.Loop() {
		linting += cpuTime(func() { lintAll(b, roots, Options{}) })
		stock += parseAll(parseWithStockTreeSitter)
		own += parseAll(func(file *source.File) { _, _ = treesitter.Parse(file.Path, file.Text) })
	}
	b.ReportMetric(linting.Seconds()/float64(b.N), "cpu-s")
	b.ReportMetric(float64(linting)/float64(stock), "x-stock-parse")
	b.ReportMetric(float64(linting)/float64(own), "x-own-parse")
}

func parseWithStockTreeSitter(file *source.File) {
	parser := sitter.NewParser()
	defer parser.Close()
	if parser.SetLanguage(tsx.GetLanguage()); strings.HasSuffix(file.Path, "ts") {
		parser.SetLanguage(typescript.GetLanguage())
	}
	if tree, err := parser.ParseCtx(context.Background(), nil, []byte(file.Text)); err == nil {
		tree.Close()
	}
}

// BenchmarkTwoCoresAgainstOne reports how many times faster a cold run is on two cores, and the peak memory.
func BenchmarkTwoCoresAgainstOne(b *testing.B) {
	roots := projects(b)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var elapsed [3]time.Duration
	for b.Loop() {
		for _, root := range roots {
			for cores := 1; cores <= 2; cores++ {
				runtime.GOMAXPROCS(cores)
				runtime.GC()
				start := time.Now()
				lintAll(b, []string{root}, Options{})
				elapsed[cores] += time.Since(start)
			}
		}
	}
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	b.ReportMetric(float64(elapsed[1])/float64(elapsed[2]), "x-one-core")
	b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MB") // Linux counts in KB
}

// BenchmarkCold and BenchmarkWarm are for -cpuprofile.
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
