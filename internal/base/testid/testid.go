// Package testid identifies one test across runs, runners and report formats.
package testid

import "strings"

// ID comes from a runner's report alone, so that old CI logs can be imported.
type ID struct {
	File    string // relative to the repository; in Go, the package's folder
	Name    string // as the runner spells it, suites and case suffix included
	Variant string // the Playwright project, for example
}

var separators = strings.NewReplacer(" > ", " ", " › ", " ")

// Key is equal for the spellings of one test in a runner's JSON and JUnit reports.
func (id ID) Key() string {
	return id.File + "\x00" + Fold(id.Name) + "\x00" + id.Variant
}

// Fold replaces suite separators and runs of white space with one space.
func Fold(name string) string {
	return strings.Join(strings.Fields(separators.Replace(name)), " ")
}
