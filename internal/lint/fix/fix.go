// Package fix applies the fixes that findings carry, and saves or shows the result.
//
// Its errors name the cause and the next step, but not the file: callers turn them into notices.
package fix

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// maxRounds stops two rules that undo each other's fixes.
const maxRounds = 10

var (
	errSyntax    = errors.New("part of it cannot be parsed; fix the syntax and run again")
	errBroken    = errors.New("the result would not parse; fix it by hand, and report this as a testvet bug")
	errUnsettled = errors.New("its fixes never settle; turn off one of the rules that disagree")
)

// Analyze lints one version of a file. It returns the findings that may be fixed, so none that
// is suppressed, and whether the whole file parsed.
type Analyze func(*source.File) (findings []finding.Finding, parsed bool)

// Result is a file before and after its fixes.
type Result struct {
	Before, After *source.File
	Fixed         int               // fixes applied
	Remaining     []finding.Finding // the findings of After
}

// Settle applies safe fixes, and unsafe ones if asked, and analyses the text again until no
// fix is left. It writes nothing. With an error, the result is the unchanged file and its findings.
func Settle(file *source.File, analyze Analyze, unsafe bool) (Result, error) {
	findings, parsed := analyze(file)
	unchanged := Result{Before: file, After: file, Remaining: findings}
	result := unchanged
	for round := 0; ; round++ {
		text, applied := apply(result.After, wanted(result.Remaining, unsafe))
		switch {
		case applied == 0:
			return result, nil
		case !parsed:
			return unchanged, errSyntax
		case round == maxRounds:
			return unchanged, errUnsettled
		}
		result.After = &source.File{Path: file.Path, Text: text, Encoding: file.Encoding}
		result.Fixed += applied
		if result.Remaining, parsed = analyze(result.After); !parsed {
			return unchanged, errBroken
		}
	}
}

func wanted(findings []finding.Finding, unsafe bool) []*finding.Fix {
	var fixes []*finding.Fix
	for _, found := range findings {
		if found.Fix != nil && (found.Fix.Safe || unsafe) {
			fixes = append(fixes, found.Fix)
		}
	}
	return fixes
}

// Changed reports whether there is anything to save.
func (r Result) Changed() bool { return r.Before.Text != r.After.Text }

// Diff returns the change as a unified diff, which `git apply` accepts for a UTF-8 file.
func (r Result) Diff() string {
	utf8 := source.Encoding{BOM: r.Before.Encoding.BOM && r.Before.Encoding.UTF16 == nil}
	from, to := quoted("a/"+r.Before.Path), quoted("b/"+r.Before.Path)
	// Git's own header makes the paths count from the root, wherever the patch is applied.
	return "diff --git " + from + " " + to + "\n" +
		udiff.Unified(from, to, string(utf8.Encode(r.Before.Text)), string(utf8.Encode(r.After.Text)))
}

// quoted spells a path as git does if it could break the header's line.
func quoted(path string) string {
	var out strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	if out.Len() == len(path) && !strings.Contains(path, " ") {
		return path
	}
	return `"` + out.String() + `"`
}
