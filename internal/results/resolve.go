package results

import (
	"path"
	"strings"

	"github.com/testvet/testvet/internal/reportfile"
)

// resolve makes the paths that a reader copied from the report relative to the project.
func resolve(report *Report, project *reportfile.Project) {
	paths := project.Paths(testFiles(report))
	packages := map[string]string{}
	for i := range report.Attempts {
		attempt := &report.Attempts[i]
		switch {
		case report.Runner == "go":
			if _, known := packages[attempt.Class]; !known {
				packages[attempt.Class] = project.GoPath(attempt.Class)
			}
			attempt.ID.File = packages[attempt.Class]
		case report.Runner == "pytest" && attempt.ID.File == "":
			findPythonModule(attempt, project)
		default:
			attempt.ID.File = paths.File(attempt.ID.File)
		}
		for _, failures := range [][]Failure{attempt.Failures, attempt.Retries} {
			for _, failure := range failures {
				resolveStack(failure.Stack, attempt, report.Runner == "go", paths)
			}
		}
		for j := range attempt.Attachments {
			attempt.Attachments[j].Path = paths.File(attempt.Attachments[j].Path)
		}
	}
	for _, failure := range report.Errors {
		resolveStack(failure.Stack, &Attempt{}, false, paths)
	}
}

func testFiles(report *Report) []string {
	var files []string
	for i := range report.Attempts {
		if file := report.Attempts[i].ID.File; file != "" && (files == nil || file != files[len(files)-1]) {
			files = append(files, file)
		}
	}
	return files
}

func resolveStack(stack []Frame, attempt *Attempt, isGo bool, paths *reportfile.Paths) {
	for _, frame := range stack {
		if !isGo {
			paths.Learn(frame.File, attempt.ID.File)
		} else if strings.HasSuffix(frame.File, "_test.go") {
			paths.Learn(frame.File, path.Join(attempt.ID.File, path.Base(frame.File)))
		}
	}
	for i := range stack {
		switch file := stack[i].File; {
		case file == "":
			stack[i].File = attempt.ID.File
		case isGo && attempt.Phase != Load && !strings.ContainsAny(file, `/\`):
			stack[i].File = path.Join(attempt.ID.File, file)
		default:
			stack[i].File = paths.File(file)
		}
	}
}

// findPythonModule splits a class such as tests.test_cart.TestTotal into a file and what lies in it.
func findPythonModule(attempt *Attempt, project *reportfile.Project) {
	parts := strings.Split(attempt.Class, ".")
	for end := len(parts); end > 0 && end > len(parts)-4; end-- {
		if file, found := project.Find(strings.Join(parts[:end], "/") + ".py"); found {
			attempt.Titles = append(parts[end:], attempt.Titles[len(attempt.Titles)-1])
			attempt.ID.File, attempt.ID.Name = file, strings.Join(attempt.Titles, "::")
			return
		}
	}
}
