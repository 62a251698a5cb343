package runreport

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/run"
)

// Save writes the Markdown report as NN-slug/NN-slug.md in a folder, renews the folder's
// index.md, and returns the report's path.
func Save(folder, root string, result *run.Result) (string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(folder, ".lock")) // two runs at once must not take one number
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	names, err := numbered(folder)
	if err != nil {
		return "", err
	}
	next := 1
	if len(names) > 0 {
		next = numberOf(names[0]) + 1
	}
	name := fmt.Sprintf("%02d-%s", next, slug(result))
	file := filepath.Join(folder, name, name+".md")
	d := Document(result, root, "")
	d.Contents = true
	d.Title = append(report.Line{report.Plain(result.Started.Format("2006-01-02 15:04, "))}, d.Title...) // the index quotes it
	if err := atomicfile.Stream(file, func(w io.Writer) error { return report.WriteMarkdown(w, d) }); err != nil {
		return "", err
	}
	return file, writeIndex(folder, append([]string{name}, names...))
}

func slug(result *run.Result) string {
	var words []string
	for _, tier := range result.Tiers {
		words = append(words, string(tier.Tier))
	}
	return strings.ToLower(strings.Join(append(words, string(result.Status)), "-"))
}

// numbered returns the reports' folders, newest first.
func numbered(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && numberOf(entry.Name()) > 0 {
			names = append(names, entry.Name())
		}
	}
	slices.SortFunc(names, func(a, b string) int { return numberOf(b) - numberOf(a) })
	return names, err
}

func numberOf(name string) int {
	digits, _, _ := strings.Cut(name, "-")
	number, _ := strconv.Atoi(digits) // 0 for any other name
	return number
}

const indexTitle = "# Test runs\n\n"

func writeIndex(folder string, names []string) error {
	file := filepath.Join(folder, "index.md")
	if old, err := os.ReadFile(file); err == nil && !strings.HasPrefix(string(old), strings.TrimSpace(indexTitle)) {
		return fmt.Errorf("%s is not testvet's, so it was left as it is; give run.report-dir a folder of its own", file)
	}
	index := []byte(indexTitle)
	for _, name := range names {
		if title := titleOf(filepath.Join(folder, name, name+".md")); title != "" {
			index = fmt.Appendf(index, "- [%s](%[1]s/%[1]s.md): %s\n", name, title)
		}
	}
	return atomicfile.Write(file, index)
}

func titleOf(file string) string {
	opened, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer opened.Close()
	lines := bufio.NewScanner(opened)
	lines.Scan()
	return strings.TrimPrefix(lines.Text(), "# ")
}
