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
)

// The files that people open.
const (
	FindingsFile = "findings.md"
	PlanFile     = "implementation-plan.md"
)

// Save replaces the four files of every run. findings.json comes last, so that a reader who sees
// its run identifier can count on the others.
func Save(report *audit.Report) error {
	for _, file := range []struct {
		name  string
		write func(io.Writer, *audit.Report) error
	}{{"snapshot.md", snapshotPage}, {FindingsFile, findingsPage}, {"metadata.json", metadata}, {"findings.json", JSON}} {
		if err := save(report, file.name, func(w io.Writer) error { return file.write(w, report) }); err != nil {
			return err
		}
	}
	return nil
}

// SavePlan replaces the implementation plan.
func SavePlan(report *audit.Report, chosen []audit.Recommendation) error {
	return save(report, PlanFile, func(w io.Writer) error { return planPage(w, report, chosen) })
}

// Path returns where one of the audit's files is kept.
func Path(report *audit.Report, name string) string {
	return filepath.Join(report.Options.Dir, filepath.FromSlash(audit.Folder), name)
}

func save(report *audit.Report, name string, write func(io.Writer) error) error {
	file := Path(report, name)
	for at := file; at != report.Options.Dir; at = filepath.Dir(at) {
		if info, err := os.Lstat(at); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symbolic link, through which the audit could overwrite another file; remove it", at)
		}
	}
	return atomicfile.Stream(file, write)
}
