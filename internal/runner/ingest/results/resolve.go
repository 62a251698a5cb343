package results

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// resolve makes the paths that a reader copied from the report relative to the project.
func resolve(report *Report, project *reportfile.Project) {
	paths := project.Paths(testFiles(report))
	packages := map[string]string{}
	for i := range report.Attempts {
		attempt := &report.Attempts[i]
		attempt.Repeatable = report.dialect.repeatable
		switch {
		case report.dialect.byPackage:
			if _, known := packages[attempt.Class]; !known {
				packages[attempt.Class] = project.GoPath(attempt.Class)
			}
			attempt.ID.File = packages[attempt.Class]
		case report.dialect.findFile != nil && (!isSourceFile(attempt.ID.File)):
			attempt.ID.File = report.dialect.findFile(attempt, project)
		default:
			attempt.ID.File = paths.File(attempt.ID.File)
		}
		if attempt.Guessed && skipsItself().MatchString(project.Text(attempt.ID.File)) {
			attempt.Status, attempt.Failures, attempt.Phase = Skipped, nil, ""
		}
		for _, failure := range slices.Concat(attempt.Failures, attempt.Retries) {
			if !report.dialect.byPackage {
				resolveStack(failure.Stack, attempt.ID.File, paths)
				continue
			}
			for _, entry := range append(slices.Clip(failure.Logged), failure) {
				resolveGoStack(entry.Stack, attempt, project, paths)
			}
		}
		for j := range attempt.Attachments {
			attempt.Attachments[j].Path = paths.File(attempt.Attachments[j].Path)
		}
	}
	for _, failure := range report.Errors {
		resolveStack(failure.Stack, "", paths)
	}
	if report.dialect.inBrowser != "" && slices.ContainsFunc(report.Attempts, isCypress) {
		report.Runner = report.dialect.inBrowser
	}
}

var skipsItself = lazy.Regexp(`markTestSkipped|#\[[\w\\]*Requires|@requires`)

func isCypress(attempt Attempt) bool {
	return strings.Contains(attempt.ID.File, ".cy.") || strings.Contains("/"+attempt.ID.File, "/cypress/")
}

func testFiles(report *Report) []string {
	var files []string
	for i := range report.Attempts {
		if file := report.Attempts[i].ID.File; file != "" && (files == nil || file != files[len(files)-1]) {
			files = append(files, file)
		} else if file == "" && len(report.Attempts[i].Failures) > 0 { // only its stack can tell where the project was
			for _, frame := range report.Attempts[i].Failures[0].Stack {
				if testFileName().MatchString(frame.File) {
					files = append(files, frame.File)
				}
			}
		}
	}
	return files
}

func resolveStack(stack []Frame, file string, paths *reportfile.Paths) {
	for _, frame := range stack {
		paths.Learn(frame.File, file)
	}
	for i, frame := range stack {
		stack[i].File = cmp.Or(paths.File(frame.File), file)
	}
}

// resolveGoStack knows a log entry's bare name, a compiler's relative path, an absolute path,
// and the import path that -trimpath makes of it.
func resolveGoStack(stack []Frame, attempt *Attempt, project *reportfile.Project, paths *reportfile.Paths) {
	folder := attempt.ID.File
	for _, frame := range stack {
		if strings.HasSuffix(frame.File, "_test.go") {
			paths.Learn(frame.File, path.Join(folder, path.Base(frame.File)))
		}
	}
	for i, frame := range stack {
		switch file := strings.ReplaceAll(frame.File, `\`, "/"); {
		case reportfile.IsAbsolute(file), attempt.Phase == Load && frame.Function == "":
			stack[i].File = paths.File(file)
		case !strings.Contains(file, "/"):
			stack[i].File = path.Join(folder, file)
		case project.GoPath(file) != file || path.Dir(file) == folder:
			stack[i].File = project.GoPath(file)
		default:
			stack[i].File = "go:" + file // the standard library or another module
		}
	}
}

// findPythonModule splits a class such as tests.test_cart.TestTotal into a file and what lies in it.
func findPythonModule(attempt *Attempt, project *reportfile.Project) string {
	if len(attempt.Titles) == 0 {
		return ""
	}
	parts := strings.Split(attempt.Class, ".")
	for end := len(parts); end > 0 && end > len(parts)-4; end-- {
		if file, found := project.Find(strings.Join(parts[:end], "/") + ".py"); found {
			attempt.Titles = append(parts[end:], attempt.Titles[len(attempt.Titles)-1])
			attempt.ID.Name = strings.Join(attempt.Titles, "::")
			return file
		}
	}
	return ""
}

// findPHPClass serves a PHPUnit class that Pest ran: in place of its file, Pest gives its name in prose.
func findPHPClass(attempt *Attempt, project *reportfile.Project) string {
	for file := strings.ReplaceAll(attempt.Class, `\`, "/") + ".php"; file != ""; _, file, _ = strings.Cut(file, "/") {
		if found, exists := project.Find(file); exists {
			return found
		}
	}
	return ""
}
