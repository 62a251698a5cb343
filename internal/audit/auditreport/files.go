// Package auditreport writes an audit for people and for tools.
package auditreport

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/report"
)

// The files that people open.
const (
	FindingsFile = "findings.md"
	PlanFile     = "implementation-plan.md"
)

// Save replaces the four files of every run. findings.json comes last, so that a reader who sees
// its run identifier can count on the others.
func Save(r *audit.Report) error {
	for _, file := range []struct {
		name  string
		write func(io.Writer) error
	}{
		{"snapshot.md", asMarkdown(snapshotDocument(r))},
		{FindingsFile, asMarkdown(Document(r, Options{}))},
		{"metadata.json", func(w io.Writer) error { return metadata(w, r) }},
		{"findings.json", func(w io.Writer) error { return JSON(w, r) }},
	} {
		if err := save(r, file.name, file.write); err != nil {
			return err
		}
	}
	return nil
}

func asMarkdown(d report.Document) func(io.Writer) error {
	return func(w io.Writer) error { return report.WriteMarkdown(w, d) }
}

// SavePlan replaces the implementation plan.
func SavePlan(r *audit.Report, chosen []audit.Recommendation) error {
	return save(r, PlanFile, asMarkdown(planDocument(r, chosen)))
}

// Path returns where one of the audit's files is kept.
func Path(r *audit.Report, name string) string {
	return filepath.Join(r.Options.Dir, filepath.FromSlash(audit.Folder), name)
}

func save(r *audit.Report, name string, write func(io.Writer) error) error {
	file := Path(r, name)
	for at := file; at != r.Options.Dir; at = filepath.Dir(at) {
		if info, err := os.Lstat(at); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symbolic link, through which the audit could overwrite another file; remove it", at)
		}
	}
	return atomicfile.Stream(file, write)
}
